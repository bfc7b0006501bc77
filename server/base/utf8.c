#include "base/utf8.h"

#include "base/strbuf.h"

size_t utf8_decode(Str text, uint32_t *code_point) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (text.len == 0) return 0;
  const unsigned char *bytes = (const unsigned char *)text.ptr;
  uint32_t value = bytes[0];
  size_t len = value < 0x80 ? 1 : value < 0xC0 ? 0 : value < 0xE0 ? 2 : value < 0xF0 ? 3 : 4;
  if (len == 0 || len > text.len || value > 0xF4) return 0;
  if (len > 1) value &= 0x7FU >> len;
  for (size_t i = 1; i < len; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    value = value << 6 | (bytes[i] & 0x3F);
  }
  if (value < least[len] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return 0;
  if (code_point) *code_point = value;
  return len;
}

Str utf8_repair(Arena *arena, Str text) {
  StrBuf out = {arena};
  size_t copied = 0;
  for (size_t at = 0; at < text.len;) {
    size_t len = (unsigned char)text.ptr[at] < 0x80 ? 1 : utf8_decode(str_skip(text, at), NULL);
    if (len == 0) {
      strbuf_add(&out, str_slice(text, copied, at));
      strbuf_add(&out, STR("\xEF\xBF\xBD"));
      copied = at + 1;
    }
    at += len ? len : 1;
  }
  if (copied == 0) return text;
  strbuf_add(&out, str_skip(text, copied));
  return strbuf_str(&out);
}

static bool is_ascii(Str text) {
  unsigned char bits = 0;
  for (size_t at = 0; at < text.len; at++) bits |= (unsigned char)text.ptr[at];
  return bits < 0x80;
}

static bool is_other_space(uint32_t c) {
  return c == 0xA0 || (c >= 0x2000 && c <= 0x200B) || c == 0x202F || c == 0x3000 || c == 0xFEFF;
}

Str utf8_plain_spaces(Arena *arena, Str text) {
  if (is_ascii(text)) return text;
  char *copy = NULL;
  for (size_t at = utf8_bom_length(text); at < text.len; at++) {
    uint32_t code_point;
    size_t length =
        (unsigned char)text.ptr[at] < 0xC2 ? 0 : utf8_decode(str_skip(text, at), &code_point);
    if (length == 0 || !is_other_space(code_point)) continue;
    if (!copy) copy = (char *)str_copy(arena, text).ptr;
    memset(copy + at, ' ', length);
  }
  return copy ? (Str){copy, text.len} : text;
}
