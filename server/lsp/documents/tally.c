#include "lsp/documents/tally.h"

Tally tally_after(Arena *arena, const Patch *patch, const Analysis *analysis) {
  return analysis_tally(&(Analysis){.findings = patch_remaining(arena, patch, analysis)});
}

void tally_add(Tally *self, const Tally *other) {
  self->findings += other->findings;
  self->automatic += other->automatic;
  self->review += other->review;
  self->manual += other->manual;
  self->blockers += other->blockers;
}

void tally_add_findings(Tally *self, const FindingVec *findings) {
  Tally more = analysis_tally(&(Analysis){.findings = *findings});
  tally_add(self, &more);
}

bool finding_needs_person(const Finding *finding) {
  const Fix *fix = finding_bulk_fix(finding);
  if (fix) return fix->kind == FIX_REVIEW;
  return finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_WARNING;
}

static void add_part(StrBuf *text, size_t count, const char *words) {
  if (count) strbuf_format(text, "%s%zu %s", text->len ? ", " : "", count, words);
}

Str tally_text(Arena *arena, const Tally *self) {
  StrBuf text = {arena};
  add_part(&text, self->automatic, "automatic");
  add_part(&text, self->review, "to review");
  add_part(&text, self->manual, "by hand");
  return text.len ? strbuf_str(&text) : STR("no findings");
}

void put_tally(JsonWriter *out, const char *key, const Tally *self) {
  begin_object(out, key);
  put_int(out, "findings", (int64_t)self->findings);
  put_int(out, "automatic", (int64_t)self->automatic);
  put_int(out, "review", (int64_t)self->review);
  put_int(out, "manual", (int64_t)self->manual);
  put_int(out, "blockers", (int64_t)self->blockers);
  end_object(out);
}
