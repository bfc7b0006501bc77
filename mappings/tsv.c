#include "mappings/tsv.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "base/utf8.h"

TsvReader tsv_open(Arena *arena, Str text) {
  return (TsvReader){arena, text, (uint32_t)utf8_bom_length(text)};
}

static bool ends_cell(Str text, size_t at) {
  return at >= text.len || text.ptr[at] == '\t' || is_line_end(text.ptr[at]);
}

/* The quote that closes the one at `open`, or STR_NPOS. */
static size_t closing_quote(Str text, size_t open) {
  for (size_t at = open + 1; at < text.len; at++) {
    if (text.ptr[at] != '"') continue;
    if (at + 1 == text.len || text.ptr[at + 1] != '"') return at;
    at++;
  }
  return STR_NPOS;
}

/* A cell is shown on one line, so the line breaks and tabs inside quotes become spaces. */
static Str unquote(Arena *arena, Str inner) {
  StrBuf out = {arena};
  for (size_t at = 0; at < inner.len; at++) {
    char c = inner.ptr[at];
    if (c == '"' || str_starts_with(str_skip(inner, at), STR("\r\n"))) at++;
    strbuf_add_char(&out, (char)(c == '\t' || is_line_end(c) ? ' ' : c));
  }
  return strbuf_str(&out);
}

static TsvCell read_cell(TsvReader *self, bool *unclosed_quote) {
  Str text = self->text;
  uint32_t start = self->offset, end = start;
  if (start < text.len && text.ptr[start] == '"') {
    size_t close = closing_quote(text, start);
    if (close != STR_NPOS && ends_cell(text, close + 1)) {
      self->offset = (uint32_t)close + 1;
      Str inner = unquote(self->arena, str_slice(text, start + 1, close));
      return (TsvCell){str_trim(inner), {start, self->offset}};
    }
    /* A pair of quotes within the line, as in `"fast" mode`, is plain text. */
    *unclosed_quote = close >= line_end(text, start);
    if (*unclosed_quote) end = line_end(text, start);
  }
  while (!ends_cell(text, end)) end++;
  self->offset = end;
  return (TsvCell){str_trim(str_slice(text, start, end)), {start, end}};
}

bool tsv_next(TsvReader *self, TsvRecord *record) {
  while (self->offset < self->text.len) {
    record->cells.len = 0;
    record->unclosed_quote = false;
    bool has_text = false;
    for (;;) {
      TsvCell cell = read_cell(self, &record->unclosed_quote);
      has_text |= cell.text.len > 0;
      VEC_PUSH(self->arena, &record->cells, cell);
      if (self->offset >= self->text.len || self->text.ptr[self->offset] != '\t') break;
      self->offset++;
    }
    self->offset = next_line_start(self->text, self->offset);
    if (has_text) return true;
  }
  return false;
}
