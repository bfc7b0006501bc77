/* Carries offsets between a text and its port. */
#include "edits/patch.h"

PositionMap position_map(Arena *arena, const Patch *patch) {
  PositionMap self = {patch, ARENA_ARRAY(arena, uint32_t, patch->edits.len)};
  uint32_t shift = 0; /* wraps when the text shrinks */
  for (size_t i = 0; i < patch->edits.len; i++) {
    const TextEdit *edit = &patch->edits.items[i];
    self.ported_starts[i] = edit->range.start + shift;
    shift += (uint32_t)edit->text.len - (edit->range.end - edit->range.start);
  }
  return self;
}

static Range edit_range(const PositionMap *self, size_t index, bool in_port) {
  const TextEdit *edit = &self->patch->edits.items[index];
  uint32_t start = self->ported_starts[index];
  return in_port ? (Range){start, start + (uint32_t)edit->text.len} : edit->range;
}

static uint32_t carry(const PositionMap *self, uint32_t offset, bool from_port) {
  size_t low = 0, high = self->patch->edits.len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (edit_range(self, middle, from_port).start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0) return offset;
  Range from = edit_range(self, low - 1, from_port), to = edit_range(self, low - 1, !from_port);
  if (offset >= from.end) return to.end + (offset - from.end);
  if (from_port) return to.start;

  /* Lines that were added before a name must not take the name's place. */
  Str text = self->patch->edits.items[low - 1].text;
  size_t kept = text.len;
  while (kept > 0 && !is_line_end(text.ptr[kept - 1])) kept--;
  return to.start + (uint32_t)(kept < text.len ? kept : 0);
}

uint32_t position_to_ported(const PositionMap *self, uint32_t original) {
  return carry(self, original, false);
}

uint32_t position_to_original(const PositionMap *self, uint32_t ported) {
  return carry(self, ported, true);
}
