#include "rules/rename_fix.h"

static Str difference(RuleContext *cx, const Mapping *row) {
  return str_format(cx->arena, "%.*s acts differently on AMD. %.*s", STR_ARG(row->hip),
                    STR_ARG(row->note));
}

/* A hint, as code that was written for HIP has these names too. */
static void check_ported(RuleContext *cx) {
  const Source *source = cx->source;
  TwinVec twins = mapping_behaviour_twins(cx->arena, cx->options->mappings);
  Map seen = {0};
  VEC_EACH (const Twin, twin, &twins) {
    if (!source_first_use(source, twin->hip)) continue;
    const Mapping *row = find_row(cx->arena, cx->options, twin->cuda);
    if (!row || row->fit != FIT_BEHAVIOUR || !row_renames(row) || !str_eq(row->hip, twin->hip) ||
        !map_add(cx->arena, &seen, twin->hip))
      continue;
    EACH_USE (use, source, twin->hip)
      if (is_toolkit_use(cx, use) && !is_in_condition(cx, use) && !is_declaration(cx->file, use))
        report_text(cx, SEVERITY_HINT, token_range(source, use), difference(cx, row))->subject =
            row->cuda;
  }
}

static void check(RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (name->row->fit == FIT_BEHAVIOUR && !is_claimed(cx, name->token) &&
        !is_in_condition(cx, name->token))
      report_name(cx, name, SEVERITY_WARNING, difference(cx, name->row));
  check_ported(cx);
}

const Rule rule_api_behaviour = {
    .code = "api-behaviour",
    .check = check,
};
