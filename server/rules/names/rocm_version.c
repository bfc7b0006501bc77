#include "rules/rename_fix.h"

static void check(RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    Str reason = is_claimed(cx, name->token) ? STR("") : why_unavailable(cx, row);
    if (reason.len == 0) continue;
    claim(cx, name->token);
    bool renames = rename_changes(cx, name);
    if (!renames && (is_in_condition(cx, name->token) || is_declaration(cx->file, name->token)))
      continue;

    Availability availability = mapping_availability(row, cx->options->rocm);
    bool is_unconfirmed = availability == AVAILABILITY_UNCONFIRMED;
    const char *advice = availability == AVAILABLE_LATER
                             ? " Avoid it, or choose a newer ROCm with the setting \"rocmVersion\"."
                             : "";
    Finding *finding = report_name(
        cx, name, is_unconfirmed ? SEVERITY_HINT : SEVERITY_ERROR,
        str_format(cx->arena, "%.*s%s %.*s", STR_ARG(reason), advice, STR_ARG(row->note)));
    if (!renames) continue;
    Fix *fix =
        add_review_fix(cx, finding, rename_title(cx, row),
                       str_format(cx->arena, "check that your ROCm has %.*s", STR_ARG(row->hip)));
    fix_rename(cx, fix, name);
    fix->bulk = is_unconfirmed;
  }
}

const Rule rule_rocm_version = {
    .code = "rocm-version",
    .check = check,
};
