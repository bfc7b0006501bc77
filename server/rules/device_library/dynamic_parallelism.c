#include "rules/context.h"

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Launch, launch, &source->launches)
    if (runs_only_on_device(flags_around(cx->file, launch->opener.first)))
      report(cx, SEVERITY_ERROR,
             (Range){span_range(source, launch->kernel).start, launch->close.end},
             "HIP cannot launch a kernel from device code. Launch it from the host, or do its work "
             "in a loop here");
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    bool is_runtime_call = row->kind == MAPPING_FUNCTION &&
                           str_starts_with(row->cuda, STR("cuda")) &&
                           str_starts_with(row->hip, STR("hip"));
    if (!is_runtime_call || !runs_only_on_device(flags_around(cx->file, name->token)) ||
        !call_open(source, name->token))
      continue;
    claim(cx, name->token); /* a rename would hide this finding */
    report(cx, SEVERITY_ERROR, token_range(source, name->token),
           "HIP has no runtime API in device code. Call %.*s from the host", STR_ARG(row->hip));
  }
}

const Rule rule_dynamic_parallelism = {
    .code = "dynamic-parallelism",
    .check = check,
};
