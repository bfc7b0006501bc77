#include "base/strbuf.h"

void strbuf_reserve(StrBuf *self, size_t extra) {
  size_t needed = self->len + extra + 1;
  if (self->ptr && needed <= self->cap) return;
  size_t cap = self->cap ? self->cap * 2 : 32;
  if (cap < needed) cap = needed;
  self->ptr = arena_grow(self->arena, self->ptr, self->cap, cap);
  self->cap = cap;
}

void strbuf_add_number(StrBuf *self, size_t number) {
  char digits[20];
  size_t at = sizeof digits;
  do digits[--at] = (char)('0' + number % 10);
  while (number /= 10);
  strbuf_add(self, (Str){digits + at, sizeof digits - at});
}

Str strbuf_str(StrBuf *self) {
  strbuf_reserve(self, 0);
  self->ptr[self->len] = '\0';
  return (Str){self->ptr, self->len};
}

Str str_replace_all(Arena *arena, Str text, Str from, Str to) {
  StrBuf out = {arena};
  for (size_t at; from.len && (at = str_find(text, from)) != STR_NPOS;) {
    strbuf_add(&out, str_slice(text, 0, at));
    strbuf_add(&out, to);
    text = str_skip(text, at + from.len);
  }
  strbuf_add(&out, text);
  return strbuf_str(&out);
}

Str str_count(Arena *arena, size_t count, const char *one, const char *many) {
  return str_format(arena, "%zu %s", count, count == 1 ? one : many);
}
