/* Adds edits to a patch. */
#include "base/strbuf.h"
#include "edits/patch.h"

void patch_add_edit(Arena *arena, Patch *self, Range range, Str text) {
  TextEdit *last = self->edits.len ? VEC_LAST(&self->edits) : NULL;
  if (last && last->range.end == range.start)
    *last = (TextEdit){{last->range.start, range.end}, str_concat(arena, last->text, text)};
  else
    VEC_PUSH(arena, &self->edits, (TextEdit){range, text});
}

void patch_append(Arena *arena, Patch *self, Str ported, const Patch *second) {
  if (second->edits.len == 0) return;
  const TextEdit *firsts = self->edits.items, *seconds = second->edits.items;
  size_t first_count = self->edits.len, i = 0, j = 0;
  int64_t shift = 0; /* from the original to `ported`, after the edits taken so far */
  Patch merged = {0};
  while (i < first_count || j < second->edits.len) {
    /* Takes a run of edits of either patch that touch in `ported`. */
    int64_t start = j < second->edits.len ? seconds[j].range.start : INT64_MAX;
    if (i < first_count && firsts[i].range.start + shift < start)
      start = firsts[i].range.start + shift;
    int64_t end = start, done = start, original_start = start - shift;
    StrBuf text = {arena};
    for (;;) {
      int64_t reach;
      if (i < first_count && firsts[i].range.start + shift <= end) {
        shift += (int64_t)firsts[i].text.len - (firsts[i].range.end - firsts[i].range.start);
        reach = firsts[i++].range.end + shift;
      } else if (j < second->edits.len && seconds[j].range.start <= end) {
        strbuf_add(&text, str_slice(ported, (size_t)done, seconds[j].range.start));
        strbuf_add(&text, seconds[j].text);
        reach = done = seconds[j++].range.end;
      } else {
        break;
      }
      if (reach > end) end = reach;
    }
    strbuf_add(&text, str_slice(ported, (size_t)done, (size_t)end));
    VEC_PUSH(arena, &merged.edits,
             (TextEdit){{(uint32_t)original_start, (uint32_t)(end - shift)}, strbuf_str(&text)});
  }
  self->edits = merged.edits;
}
