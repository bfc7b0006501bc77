#include "rules/support_use.h"

#include "edits/insertion_points.h"
#include "support/pieces.h"

static bool is_included_by(const RuleContext *cx, size_t include, uint32_t offset) {
  const Directive *directive = include_directive(cx->file, include);
  return directive->range.start <= offset &&
         source_branch_within(cx->source, source_branch_at(cx->source, offset), directive->branch);
}

bool has_support(RuleContext *cx, Str piece, uint32_t offset) {
  if (placement_has(cx->placement, &(Requirement){REQUIRES_SUPPORT, piece, offset})) return true;
  Str guard = support_guard(cx->arena, piece);
  VEC_EACH (const Included, included, &cx->file->included) {
    if (!map_get(&included->summary->declarations, guard)) continue;
    /* `through` is just one of the ways there, and a port adds a direct one. */
    for (size_t i = 0; i < cx->file->summary->includes.len; i++)
      if ((cx->file->resolved[i] == included->summary ||
           (i == included->through && !included->is_conditional)) &&
          is_included_by(cx, i, offset))
        return true;
  }
  return false;
}

Fix *add_support_fix(RuleContext *cx, Finding *finding, Str title, Str piece, uint32_t offset) {
  Fix *fix = add_safe_fix(cx, finding, title);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, piece, offset);
  return fix;
}
