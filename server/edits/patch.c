#include "edits/patch.h"

#include "base/strbuf.h"

#include <assert.h>

Str patch_apply(Arena *arena, const Patch *self, Str text) {
  if (self->edits.len == 0) return text;
  StrBuf out = {arena};
  strbuf_reserve(&out, text.len + text.len / 8);
  size_t done = 0;
  VEC_EACH (const TextEdit, edit, &self->edits) {
    assert(done <= edit->range.start && edit->range.start <= edit->range.end &&
           edit->range.end <= text.len);
    strbuf_add(&out, str_slice(text, done, edit->range.start));
    strbuf_add(&out, edit->text);
    done = edit->range.end;
  }
  strbuf_add(&out, str_skip(text, done));
  return strbuf_str(&out);
}

FindingVec patch_remaining(Arena *arena, const Patch *self, const Analysis *analysis) {
  FindingVec remaining = {0};
  size_t next = 0; /* both lists are in the order of the findings */
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    size_t before = next;
    while (next < self->applied.len && self->applied.items[next].finding == *finding) next++;
    if (next == before) VEC_PUSH(arena, &remaining, *finding);
  }
  return remaining;
}
