#include "lsp/documents/tally.h"

Standing standing_of(const Analysis *analysis) {
  Standing self = {analysis_tally(analysis)};
  VEC_EACH (Finding *const, finding, &analysis->findings)
    self.blockers += (*finding)->severity == SEVERITY_ERROR && !finding_bulk_fix(*finding);
  return self;
}

Standing standing_after(Arena *arena, const Patch *patch, const Analysis *analysis) {
  return standing_of(&(Analysis){.findings = patch_remaining(arena, patch, analysis)});
}

void standing_add(Standing *self, const Standing *other) {
  self->tally.findings += other->tally.findings;
  self->tally.automatic += other->tally.automatic;
  self->tally.review += other->tally.review;
  self->tally.manual += other->tally.manual;
  self->blockers += other->blockers;
}

void standing_add_findings(Standing *self, const FindingVec *findings) {
  Standing more = standing_of(&(Analysis){.findings = *findings});
  standing_add(self, &more);
}

bool finding_needs_person(const Finding *finding) {
  const Fix *fix = finding_bulk_fix(finding);
  if (fix) return fix->kind == FIX_REVIEW;
  return finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_WARNING;
}

static void add_part(StrBuf *text, size_t count, const char *words) {
  if (count) strbuf_format(text, "%s%zu %s", text->len ? ", " : "", count, words);
}

Str standing_text(Arena *arena, const Standing *self) {
  StrBuf text = {arena};
  add_part(&text, self->tally.automatic, "automatic");
  add_part(&text, self->tally.review, "to review");
  add_part(&text, self->tally.manual, "by hand");
  return text.len ? strbuf_str(&text) : STR("nothing to port");
}

void put_tally(JsonWriter *out, const char *key, const Standing *self) {
  begin_object(out, key);
  put_int(out, "findings", (int64_t)self->tally.findings);
  put_int(out, "automatic", (int64_t)self->tally.automatic);
  put_int(out, "review", (int64_t)self->tally.review);
  put_int(out, "manual", (int64_t)self->tally.manual);
  put_int(out, "blockers", (int64_t)self->blockers);
  end_object(out);
}
