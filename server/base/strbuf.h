/* Builds text in an arena. Start with `StrBuf out = {arena}`. */
#pragma once

#include "base/arena.h"

typedef struct {
  Arena *arena;
  char *ptr;
  size_t len, cap;
} StrBuf;

/* Makes room for `extra` more bytes. */
void strbuf_reserve(StrBuf *self, size_t extra);

static inline void strbuf_add(StrBuf *self, Str text) {
  if (text.len == 0) return;
  if (self->len + text.len >= self->cap) strbuf_reserve(self, text.len);
  memcpy(self->ptr + self->len, text.ptr, text.len);
  self->len += text.len;
}

static inline void strbuf_add_char(StrBuf *self, char c) {
  if (self->len + 1 >= self->cap) strbuf_reserve(self, 1);
  self->ptr[self->len++] = c;
}

void strbuf_add_number(StrBuf *self, size_t number);
void strbuf_format(StrBuf *self, const char *format, ...) PRINTF_LIKE(2);

/* The text so far, with a NUL after it. */
Str strbuf_str(StrBuf *self);

/* "1 file", "2 files". */
Str str_count(Arena *arena, size_t count, const char *one, const char *many);

Str str_replace_all(Arena *arena, Str text, Str from, Str to);
