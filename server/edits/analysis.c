#include "edits/analysis.h"

static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
  if (a->range.start != b->range.start) return compare_sizes(a->range.start, b->range.start);
  int order = strcmp(a->rule->code, b->rule->code);
  return order ? order : str_compare(a->message, b->message);
}

/* By position first, which leaves little for the full comparison to move. */
void sort_findings(Arena *arena, FindingVec *findings) {
  typedef struct {
    uint32_t start;
    Finding *finding;
  } Place;
  VEC(Place) places = {arena_alloc_raw(arena, findings->len * sizeof(Place))};
  VEC_EACH (Finding *const, finding, findings)
    places.items[places.len++] = (Place){(*finding)->range.start, *finding};
  VEC_SORT_BY(&places, Place, start);
  for (size_t i = 0; i < places.len; i++) findings->items[i] = places.items[i].finding;
  VEC_SORT(findings, compare_findings);
}

/* A rule has only named the error, and one of `more` fixes it. */
static bool is_superseded(const Finding *finding, const FindingVec *more) {
  if (finding->fixes.len || finding->severity != SEVERITY_ERROR) return false;
  VEC_EACH (Finding *const, other, more)
    if ((*other)->rule == finding->rule && (*other)->fixes.len &&
        range_contains(finding->range, (*other)->range))
      return true;
  return false;
}

const Analysis *analysis_with(Arena *arena, const Analysis *self, const FindingVec *more) {
  if (more->len == 0) return self;
  FindingVec all = {0};
  VEC_EACH (Finding *const, finding, &self->findings)
    if (!is_superseded(*finding, more)) VEC_PUSH(arena, &all, *finding);
  VEC_EACH (Finding *const, finding, more) VEC_PUSH(arena, &all, *finding);
  VEC_SORT(&all, compare_findings);
  Analysis *merged = ARENA_NEW(arena, Analysis);
  *merged = *self;
  merged->findings = all;
  return merged;
}

const NameUse *analysis_name_at(const Analysis *self, uint32_t offset) {
  size_t low = 0, high = self->names.len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (self->names.items[middle].range.start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low && offset <= self->names.items[low - 1].range.end ? &self->names.items[low - 1] : NULL;
}

Tally analysis_tally(const Analysis *self) {
  Tally tally = {self->findings.len};
  VEC_EACH (Finding *const, finding, &self->findings) {
    Severity severity = (*finding)->severity;
    if (finding_has_safe_fix(*finding))
      tally.automatic++;
    else if (finding_bulk_fix(*finding))
      tally.review++;
    else
      tally.manual += severity == SEVERITY_ERROR || severity == SEVERITY_WARNING;
    tally.blockers += severity == SEVERITY_ERROR && !finding_bulk_fix(*finding);
  }
  return tally;
}
