#include "engine/rename.h"

static void check(Context *cx) {
  VEC_EACH (const CudaName, name, &cx->names) {
    const Mapping *row = name->row;
    if (row->fit != FIT_SIGNATURE || row->kind != MAPPING_TYPE || is_claimed(cx, name->token))
      continue;
    report_name(cx, name, SEVERITY_HINT,
                str_format(cx->arena, "%.*s has other fields. %.*s", STR_ARG(row->hip),
                           STR_ARG(row->note)));
  }
}

const Rule rule_struct_field = {
    .code = "struct-field",
    .summary = "The HIP twin of a struct lacks a field.",
    .explanation = "The message names the difference.",
    .check = check,
};
