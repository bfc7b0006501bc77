#include "edits/rule.h"

/* Found by check_guards(). */
const Rule rule_compiler_guard = {.code = "compiler-guard"};
