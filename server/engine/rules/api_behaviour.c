#include "engine/rename.h"

static void check(Context *cx) {
  VEC_EACH (const CudaName, name, &cx->names) {
    const Mapping *row = name->row;
    if (row->fit != FIT_BEHAVIOUR || is_claimed(cx, name->token) ||
        is_in_condition(cx, name->token))
      continue;
    report_name(cx, name, SEVERITY_WARNING,
                str_format(cx->arena, "%.*s acts differently on AMD. %.*s", STR_ARG(row->hip),
                           STR_ARG(row->note)));
  }
}

const Rule rule_api_behaviour = {
    .code = "api-behaviour",
    .summary = "The HIP twin compiles, but does not do quite the same.",
    .explanation = "The message names the difference. The name is still renamed, by `cuda-api`.",
    .check = check,
};
