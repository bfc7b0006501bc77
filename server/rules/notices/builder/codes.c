/* The codes of the findings that come from a real build. server/builder reports them. */
#include "edits/rule.h"

const Rule rule_failed_build = {.code = "failed-build"};
const Rule rule_missing_kernel = {.code = "missing-kernel"};
const Rule rule_empty_kernel = {.code = "empty-kernel"};
const Rule rule_kernel_resources = {.code = "kernel-resources"};
