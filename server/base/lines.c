#include "base/lines.h"

#include "base/utf8.h"

#include <assert.h>

Lines lines_index(Arena *arena, Str text) {
  Lines self = {text};
  VEC_PUSH(arena, &self.starts, 0);
  if (str_find_char(text, '\r') == STR_NPOS) {
    for (size_t at = 0, gap; (gap = str_find_char(str_skip(text, at), '\n')) != STR_NPOS;) {
      at += gap + 1;
      VEC_PUSH(arena, &self.starts, (uint32_t)at);
    }
    return self;
  }
  for (uint32_t at = line_end(text, 0); at < text.len; at = line_end(text, at)) {
    at = next_line_start(text, at);
    VEC_PUSH(arena, &self.starts, at);
  }
  return self;
}

uint32_t lines_find(const Lines *self, uint32_t offset) {
  size_t low = 0, high = self->starts.len;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (self->starts.items[middle] <= offset)
      low = middle;
    else
      high = middle;
  }
  return (uint32_t)low;
}

Range lines_range(const Lines *self, uint32_t line) {
  assert(line < self->starts.len);
  uint32_t start = self->starts.items[line];
  if (line + 1 == self->starts.len) return (Range){start, (uint32_t)self->text.len};
  uint32_t end = self->starts.items[line + 1];
  while (end > start && is_line_end(self->text.ptr[end - 1])) end--;
  return (Range){start, end};
}

uint32_t line_start(Str text, uint32_t offset) {
  assert(offset <= text.len);
  size_t first = utf8_bom_length(text);
  while (offset > first && !is_line_end(text.ptr[offset - 1])) offset--;
  return offset;
}

uint32_t line_end(Str text, uint32_t offset) {
  Str rest = str_skip(text, offset);
  size_t gap = str_find_line_end(rest);
  return offset + (uint32_t)(gap == STR_NPOS ? rest.len : gap);
}

uint32_t next_line_start(Str text, uint32_t offset) {
  uint32_t end = line_end(text, offset);
  if (end == text.len) return end;
  return end + (str_starts_with(str_skip(text, end), STR("\r\n")) ? 2 : 1);
}

Str line_indent(Str text, uint32_t offset) {
  uint32_t start = line_start(text, offset), end = start;
  while (end < text.len && is_blank(text.ptr[end])) end++;
  return str_slice(text, start, end);
}

Str line_ending_at(Str text, uint32_t offset) {
  uint32_t end = line_end(text, offset);
  if (end < text.len) return str_slice(text, end, next_line_start(text, end));
  Str before = str_slice(text, 0, line_start(text, offset));
  if (str_ends_with(before, STR("\r\n"))) return STR("\r\n");
  return str_ends_with(before, STR("\r")) ? STR("\r") : STR("\n");
}
