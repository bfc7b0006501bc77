/* Formatted text. Every finding has a message, and the C library takes long over each. */
#include "base/strbuf.h"

#include <stdio.h>

typedef struct {
  char bytes[512];
  size_t len;
} Usual;

static bool add(Usual *self, const char *text, size_t length) {
  if (length > sizeof self->bytes - self->len) return false;
  memcpy(self->bytes + self->len, text, length);
  self->len += length;
  return true;
}

/* False if the text is long, or has a conversion other than %s, %.*s and %c. */
static bool format_usual(Usual *self, const char *format, va_list arguments) {
  for (const char *percent; (percent = strchr(format, '%'));) {
    if (!add(self, format, (size_t)(percent - format))) return false;
    bool has_length = percent[1] == '.' && percent[2] == '*' && percent[3] == 's';
    format = percent + (has_length ? 4 : 2);
    if (percent[1] == 'c') {
      if (!add(self, &(char){(char)va_arg(arguments, int)}, 1)) return false;
    } else if (has_length || percent[1] == 's') {
      int most = has_length ? va_arg(arguments, int) : -1;
      const char *text = va_arg(arguments, const char *);
      if (!text || !add(self, text, most < 0 ? strlen(text) : strnlen(text, (size_t)most)))
        return false;
    } else {
      return false;
    }
  }
  return add(self, format, strlen(format));
}

static void strbuf_vformat(StrBuf *self, const char *format, va_list arguments) {
  Usual usual;
  usual.len = 0;
  va_list copy;
  va_copy(copy, arguments);
  bool is_usual = format_usual(&usual, format, copy);
  va_end(copy);
  if (!is_usual) {
    va_copy(copy, arguments);
    int length = vsnprintf(usual.bytes, sizeof usual.bytes, format, copy);
    va_end(copy);
    usual.len = length < 0 ? 0 : (size_t)length;
  }
  strbuf_reserve(self, usual.len);
  if (is_usual || usual.len < sizeof usual.bytes)
    memcpy(self->ptr + self->len, usual.bytes, usual.len);
  else
    (void)vsnprintf(self->ptr + self->len, usual.len + 1, format, arguments);
  self->len += usual.len;
}

void strbuf_format(StrBuf *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strbuf_vformat(self, format, arguments);
  va_end(arguments);
}

Str str_vformat(Arena *arena, const char *format, va_list arguments) {
  StrBuf out = {arena};
  strbuf_vformat(&out, format, arguments);
  return strbuf_str(&out);
}

Str str_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str text = str_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}
