#include "edits/insertion_points.h"
#include "rules/rename_fix.h"

static void ask_for(RuleContext *cx, StrVec *asked, Str macro, Range range, Str user) {
  if (strvec_contains(asked, macro) ||
      placement_has(cx->placement, &(Requirement){REQUIRES_MACRO, macro}))
    return;
  macro = str_copy(cx->arena, macro);
  VEC_PUSH(cx->arena, asked, macro);
  Finding *finding =
      report(cx, SEVERITY_INFORMATION, range,
             "%.*s needs %s to be defined before the first HIP header", STR_ARG(user), macro.ptr);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Define "), macro));
  fix_require(cx->arena, fix, REQUIRES_MACRO, macro, range.start);
}

static bool is_defined_by_project(RuleContext *cx, Str macro) {
  return lookup_declared(cx->file, macro).len > 0;
}

static void check(RuleContext *cx) {
  StrVec asked = {0};
  /* A rename brings its own macro along. */
  VEC_EACH (const CudaName, name, &cx->file->names) {
    if (!name->row->macro.len || is_claimed(cx, name->token) || rename_changes(cx, name)) continue;
    Str macro = row_needed_macro(name->row, cx->options);
    if (macro.len && !is_defined_by_project(cx, macro) && !why_unavailable(cx, name->row).len)
      ask_for(cx, &asked, macro, token_range(cx->source, name->token), name->row->cuda);
  }
  if (cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_HOST_UNIT) return;
  VEC_EACH (const Included, file, &cx->file->included)
    VEC_EACH (const Str, macro, &file->summary->needed_macros)
      ask_for(cx, &asked, *macro,
              token_range(cx->source, include_directive(cx->file, file->through)->operands.first),
              STR("Code that this header includes"));
}

const Rule rule_header_macro = {
    .code = "header-macro",
    .check = check,
};
