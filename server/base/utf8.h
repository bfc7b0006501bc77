/* UTF-8, for text that may not be. */
#pragma once

#include "base/arena.h"

#define UTF8_BOM "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

/* The length of the well-formed character that starts `text`, or 0. `code_point` may be NULL. */
size_t utf8_decode(Str text, uint32_t *code_point);

/* `text`, or a copy in which each stray byte is U+FFFD. JSON takes nothing else. */
Str utf8_repair(Arena *arena, Str text);

/* `text`, or a copy of the same length with blanks for the bytes of Unicode's other spaces. */
Str utf8_plain_spaces(Arena *arena, Str text);

static inline size_t utf8_bom_length(Str text) {
  return str_starts_with(text, STR(UTF8_BOM)) ? 3 : 0;
}
