#include "compiler/check/map_differences.h"

#include "base/strbuf.h"

static void propose(ErrorMapper *self, const Difference *difference, Str place) {
  const Finding *finding = difference->finding;
  const Fix *fix = finding->fixes.items[0];
  const StrVec *only = &difference->file->analysis->options->only_rules;
  if (only->len && !strvec_contains(only, str_from(finding->rule->code))) return;
  const PortedFile **files = ARENA_ARRAY(self->unit->arena, const PortedFile *, fix->edits.len);
  for (size_t i = 0; i < fix->edits.len; i++) files[i] = difference->file;
  VEC_PUSH(
      self->unit->arena, &self->repairs,
      (ProposedRepair){{place, place}, difference->file, finding, finding->message, fix, files});
}

void map_differences(ErrorMapper *self, const DifferenceVec *differences) {
  Arena *arena = self->unit->arena;
  VEC_EACH (const Difference, each, differences) {
    Str place = str_format(arena, "%s:%u:%s", each->file->path.ptr, each->finding->range.start,
                           each->finding->rule->code);
    size_t before = self->findings.len;
    if (map_add(arena, &self->reported, place)) map_finding(self, each->file, each->finding);
    if (self->findings.len == before) continue;
    if (each->at_use) VEC_LAST(&self->findings)->here = each->at_use;
    if (each->finding->fixes.len) propose(self, each, place);
  }
}
