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
void strbuf_add(StrBuf *self, Str text);
void strbuf_add_char(StrBuf *self, char c);
void strbuf_add_number(StrBuf *self, size_t number);
void strbuf_format(StrBuf *self, const char *format, ...) PRINTF_LIKE(2);

/* The text so far, with a NUL after it. */
Str strbuf_str(StrBuf *self);

/* "1 file", "2 files". */
Str str_count(Arena *arena, size_t count, const char *one, const char *many);

Str str_replace_all(Arena *arena, Str text, Str from, Str to);
