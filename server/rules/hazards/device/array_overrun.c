#include "rules/context.h"

const Rule rule_array_overrun = {.code = "array-overrun"};
