#include "rules/rename_fix.h"

static void check(RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    bool in_hip = row->hip_deprecated != 0;
    /* A name that stays, such as __shfl, is HIP's own from here on. */
    bool in_cuda = (row->cuda_deprecated || row->cuda_removed) && row_renames(row);
    if (!(in_hip || in_cuda) || is_claimed(cx, name->token)) continue;
    Str state = in_hip ? str_format(cx->arena, "%.*s is deprecated since ROCm %d.%d",
                                    STR_ARG(row->hip), VERSION_ARG(row->hip_deprecated))
                : row->cuda_removed
                    ? str_format(cx->arena, "%.*s was removed in CUDA %d.%d", STR_ARG(row->cuda),
                                 VERSION_ARG(row->cuda_removed))
                    : str_format(cx->arena, "%.*s is deprecated since CUDA %d.%d",
                                 STR_ARG(row->cuda), VERSION_ARG(row->cuda_deprecated));
    Str advice = (in_hip || mapping_removal_is_announced(row)) && row->note.len
                     ? row->note
                     : str_format(cx->arena,
                                  in_hip ? "%.*s still works, but plan to replace it."
                                         : "%.*s is not deprecated.",
                                  STR_ARG(row->hip));
    report_name(cx, name, SEVERITY_HINT,
                str_format(cx->arena, "%s. %.*s", state.ptr, STR_ARG(advice)))
        ->is_deprecated = true;
  }
}

const Rule rule_deprecated_api = {
    .code = "deprecated-api",
    .check = check,
};
