#include "cli/hipify/statistics.h"

#include "base/strbuf.h"

static void add_count(Arena *arena, Statistics *self, Str rename, size_t count) {
  size_t *total = map_get(&self->counts, rename);
  if (!total)
    map_put(arena, &self->counts, str_copy(arena, rename), total = ARENA_NEW(arena, size_t));
  *total += count;
}

void statistics_count(Arena *arena, Statistics *self, const Analysis *analysis,
                      const Patch *patch) {
  Str text = analysis->source->text;
  for (size_t i = 0; i < text.len; i++) self->lines += text.ptr[i] == '\n';
  VEC_EACH (const Choice, choice, &patch->applied) {
    self->converted += choice->fix->edits.len > 0;
    const NameUse *use = analysis_name_at(analysis, choice->finding->range.start);
    if (use && use->row->hip.len && str_eq(use->row->cuda, choice->finding->subject))
      add_count(arena, self,
                str_format(arena, "%.*s => %.*s", STR_ARG(use->row->cuda), STR_ARG(use->row->hip)),
                1);
  }
}

void statistics_add(Arena *arena, Statistics *self, const Statistics *more) {
  self->converted += more->converted;
  self->lines += more->lines;
  self->warnings += more->warnings;
  VEC_EACH (const MapEntry, entry, &more->counts)
    add_count(arena, self, entry->key, *(const size_t *)entry->value);
}

Str statistics_text(Arena *arena, const Statistics *self, Str file) {
  StrBuf out = {arena};
  strbuf_format(&out,
                "\n[HIPIFY] info: file '%.*s' statistics:\n  CONVERTED refs count: %zu\n"
                "  TOTAL lines of code: %zu\n  WARNINGS: %zu\n"
                "[HIPIFY] info: CONVERTED refs by names:\n",
                STR_ARG(file), self->converted, self->lines, self->warnings);
  StrVec renames = {0};
  VEC_EACH (const MapEntry, entry, &self->counts) VEC_PUSH(arena, &renames, entry->key);
  VEC_SORT(&renames, compare_strs);
  VEC_EACH (const Str, rename, &renames)
    strbuf_format(&out, "  %s: %zu\n", rename->ptr,
                  *(const size_t *)map_get(&self->counts, *rename));
  return strbuf_str(&out);
}
