#include "engine/rename.h"

static void check(Context *cx) {
  VEC_EACH (const CudaName, name, &cx->names) {
    const Mapping *row = name->row;
    if (row->fit != FIT_SIGNATURE || row->kind != MAPPING_FUNCTION || is_claimed(cx, name->token))
      continue;
    report_name(cx, name, SEVERITY_HINT,
                str_format(cx->arena, "%.*s takes other arguments. %.*s", STR_ARG(row->hip),
                           STR_ARG(row->note)));
  }
}

const Rule rule_api_signature = {
    .code = "api-signature",
    .summary = "The HIP twin takes other arguments.",
    .explanation = "The message names the difference.",
    .check = check,
};
