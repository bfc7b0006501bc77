#include "engine/choose_fixes.h"

#include "edits/header_style/style.h"
#include "edits/hipls_comments.h"
#include "edits/nested_edits.h"
#include "edits/requirements.h"
#include "edits/rule.h"

typedef VEC(Choice) ChoiceVec;

static size_t group_limit(const Analysis *analysis) {
  size_t limit = 1;
  VEC_EACH (Finding *const, finding, &analysis->findings)
    VEC_EACH (Fix *const, fix, &(*finding)->fixes)
      if ((*fix)->group >= limit) limit = (*fix)->group + 1;
  return limit;
}

static OwnedEditVec edits_of(Arena *arena, const Choice *choices, size_t count,
                             size_t first_owner) {
  OwnedEditVec edits = {0};
  for (size_t i = 0; i < count; i++)
    VEC_EACH (const Edit, edit, &choices[i].fix->edits)
      if (edit->path.len == 0) VEC_PUSH(arena, &edits, (OwnedEdit){edit, first_owner + i});
  return edits;
}

static void drop_conflicts(Arena *arena, const Analysis *analysis, const ChoiceVec *chosen,
                           Patch *patch) {
  OwnedEditVec edits = edits_of(arena, chosen->items, chosen->len, 0);
  bool *lost = ARENA_ARRAY(arena, bool, chosen->len);
  bool *group_is_lost = ARENA_ARRAY(arena, bool, group_limit(analysis));
  edits_sort(&edits);
  edits_find_conflicts(arena, &edits, lost);
  for (size_t i = 0; i < chosen->len; i++)
    if (lost[i] && chosen->items[i].fix->group) group_is_lost[chosen->items[i].fix->group] = true;
  for (size_t i = 0; i < chosen->len; i++)
    if (!lost[i] && !group_is_lost[chosen->items[i].fix->group])
      VEC_PUSH(arena, &patch->applied, chosen->items[i]);
}

static void add_review_marks(Arena *arena, const Analysis *analysis, const Patch *patch,
                             EditVec *additions) {
  const Source *source = analysis->source;
  Map written = {0};
  uint32_t previous = UINT32_MAX, line = 0;
  VEC_EACH (const Choice, choice, &patch->applied) {
    if (choice->fix->kind != FIX_REVIEW || !choice->finding) continue;
    Str text = str_format(arena, REVIEW_MARK ": %s %.*s", choice->finding->rule->code,
                          STR_ARG(choice->fix->check));
    /* Many fixes on one long line must not each search for its start. */
    uint32_t offset = choice->finding->range.start;
    if (previous > offset ||
        str_find_line_end(str_slice(source->text, previous, offset)) != STR_NPOS)
      line = comment_line_for(source, offset);
    previous = offset;
    if (map_add(arena, &written, str_format(arena, "%u %s", line, text.ptr)))
      VEC_PUSH(arena, additions, comment_above(arena, source, line, text));
  }
}

static Patch build(Arena *arena, const Analysis *analysis, const ChoiceVec *chosen,
                   const PortRequest *request) {
  Patch patch = {0};
  if (chosen->len == 0) return patch;
  drop_conflicts(arena, analysis, chosen, &patch);
  EditVec additions = requirements_write(arena, analysis, &patch, request->support_header);
  EditVec marks = {0};
  if (request->mark_reviews)
    add_review_marks(arena, analysis, &patch, analysis->header_style ? &marks : &additions);

  OwnedEditVec edits = edits_of(arena, patch.applied.items, patch.applied.len, additions.len);
  for (size_t i = 0; i < additions.len && !analysis->header_style; i++)
    VEC_PUSH(arena, &edits, (OwnedEdit){&additions.items[i], i});
  edits_sort(&edits);
  edits_compose(arena, &edits, analysis->source->text, &patch);
  if (analysis->header_style)
    header_style_guard(arena, analysis, request, &additions, &marks, &patch);
  VEC_EACH (const Choice, choice, &patch.applied)
    VEC_EACH (const Edit, edit, &choice->fix->edits)
      if (edit->path.len) VEC_PUSH(arena, &patch.elsewhere, *edit);
  return patch;
}

static bool is_asked_for(const Finding *finding, const PortRequest *request) {
  if (request->subject.len && !str_eq(finding->subject, request->subject)) return false;
  return !request->within || range_touches(*request->within, finding->range);
}

static bool is_allowed(const Fix *fix, const PortRequest *request) {
  return fix->kind == FIX_SAFE || request->with_review;
}

Patch patch_port(Arena *arena, const Analysis *analysis, const PortRequest *request) {
  size_t groups = group_limit(analysis);
  bool *is_wanted = ARENA_ARRAY(arena, bool, groups), *is_barred = ARENA_ARRAY(arena, bool, groups);
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    const Fix *fix = finding_bulk_fix(*finding);
    if (!fix || !fix->group) continue;
    is_wanted[fix->group] |= is_asked_for(*finding, request);
    is_barred[fix->group] |= !is_allowed(fix, request);
  }
  ChoiceVec chosen = {0};
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    const Fix *fix = finding_bulk_fix(*finding);
    if (fix && (fix->group ? is_wanted[fix->group] && !is_barred[fix->group]
                           : is_asked_for(*finding, request) && is_allowed(fix, request)))
      VEC_PUSH(arena, &chosen, (Choice){*finding, fix});
  }
  return build(arena, analysis, &chosen, request);
}

Patch patch_fix(Arena *arena, const Analysis *analysis, const Fix *fix) {
  ChoiceVec chosen = {0};
  VEC_EACH (Finding *const, finding, &analysis->findings)
    VEC_EACH (Fix *const, other, &(*finding)->fixes)
      if (*other == fix || (fix->group && (*other)->group == fix->group))
        VEC_PUSH(arena, &chosen, (Choice){*finding, *other});
  if (chosen.len == 0) VEC_PUSH(arena, &chosen, (Choice){NULL, fix});
  return build(arena, analysis, &chosen, &(PortRequest){0});
}
