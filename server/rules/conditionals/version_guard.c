#include "edits/rule.h"

/* Found by check_guards(). */
const Rule rule_version_guard = {.code = "version-guard"};
