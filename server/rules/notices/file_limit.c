#include "rules/context.h"

/* engine/file_limits.c reports it. */
const Rule rule_file_limit = {.code = "file-limit"};
