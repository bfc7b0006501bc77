#include "rules/conditionals/choose_branch.h"
#include "rules/conditionals/execution_space_macros.h"

const Rule rule_arch_guard = {
    .code = "arch-guard",
    .check = check_guards,
    .add_to_summary = record_execution_space_macros,
};
