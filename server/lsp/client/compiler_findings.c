#include "lsp/client/compiler_findings.h"

/* False if the edit touches the range. */
static bool follow(Range *range, Range replaced, size_t new_len) {
  if (range_touches(*range, replaced)) return false;
  if (range->start < replaced.start) return true;
  uint32_t shift = (uint32_t)new_len - (replaced.end - replaced.start); /* may wrap */
  *range = (Range){range->start + shift, range->end + shift};
  return true;
}

void compiler_findings_follow_edit(CompilerFindings *self, Range replaced, size_t new_len) {
  size_t kept = 0;
  VEC_EACH (Range, name, &self->own_names)
    if (follow(name, replaced, new_len)) self->own_names.items[kept++] = *name;
  self->own_names.len = kept;

  kept = 0;
  VEC_EACH (Finding *const, finding, &self->findings) {
    (*finding)->fixes.len = (*finding)->related.len = 0;
    if (follow(&(*finding)->range, replaced, new_len)) self->findings.items[kept++] = *finding;
  }
  self->findings.len = kept;
}

static int compare_starts(const void *a, const void *b) {
  return compare_sizes((*(Finding *const *)a)->range.start, (*(Finding *const *)b)->range.start);
}

const Analysis *compiler_findings_merge(Arena *arena, const CompilerFindings *self,
                                        const Analysis *analysis) {
  if (self->findings.len == 0) return analysis;
  FindingVec added = {0}, all = {0};
  VEC_EACH (Finding *const, finding, &self->findings) VEC_PUSH(arena, &added, *finding);
  VEC_SORT(&added, compare_starts);
  size_t next = 0;
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    for (; next < added.len && compare_starts(&added.items[next], finding) < 0; next++)
      VEC_PUSH(arena, &all, added.items[next]);
    VEC_PUSH(arena, &all, *finding);
  }
  for (; next < added.len; next++) VEC_PUSH(arena, &all, added.items[next]);

  Analysis *merged = ARENA_NEW(arena, Analysis);
  *merged = *analysis;
  merged->findings = all;
  return merged;
}
