#include "report/leftovers.h"

#include "port/planner.h"
#include "report/listing.h"

Str leftovers_text(Arena *arena, const FileResult *ported, LeftoverStyle style) {
  if (!ported->analysis) return STR("");
  const Change *change = &ported->change;
  FindingVec listed = {0}, remaining = patch_remaining(arena, &change->patch, ported->analysis);
  VEC_EACH (Finding *const, finding, &remaining)
    if (is_left_to_do(*finding)) VEC_PUSH(arena, &listed, *finding);
  VEC_EACH (const Choice, choice, &change->patch.applied) {
    if (choice->fix->kind != FIX_REVIEW) continue;
    Finding *note = ARENA_NEW(arena, Finding);
    *note = (Finding){choice->finding->range, choice->finding->rule, SEVERITY_HINT,
                      str_concat(arena, STR("Fixed, for review: "), choice->fix->check)};
    VEC_PUSH(arena, &listed, note);
  }
  if (listed.len == 0) return STR("");

  Lines lines = lines_index(arena, style.in_ported_text ? change->after : change->before);
  PositionMap map = position_map(arena, &change->patch);
  StrBuf out = {arena};
  VEC_EACH (Finding *const, finding, &listed) {
    uint32_t offset = (*finding)->range.start;
    if (style.in_ported_text) offset = position_to_ported(&map, offset);
    (style.in_colour ? list_in_colour : list_as_text)(&out, style.name, place_of(&lines, offset),
                                                      *finding);
  }
  return strbuf_str(&out);
}
