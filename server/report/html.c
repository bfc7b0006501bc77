#include "report/html.h"

#include "base/utf8.h"

static const char *escape_of(char c) {
  switch (c) {
  case '&': return "&amp;";
  case '<': return "&lt;";
  case '>': return "&gt;";
  case '"': return "&quot;";
  case '\t': return NULL;
  default: return (unsigned char)c < ' ' || c == 0x7F ? " " : NULL;
  }
}

void html_text(StrBuf *out, Str text) {
  text = utf8_repair(out->arena, text);
  size_t done = 0;
  for (size_t i = 0; i < text.len; i++) {
    const char *escape = escape_of(text.ptr[i]);
    if (!escape) continue;
    strbuf_add(out, str_slice(text, done, i));
    strbuf_add(out, str_from(escape));
    done = i + 1;
  }
  strbuf_add(out, str_skip(text, done));
}

void html_fill(StrBuf *out, const char *pattern, const Str *texts) {
  Str rest = {pattern, strlen(pattern)};
  for (size_t at; (at = str_find_char(rest, '$')) != STR_NPOS; rest = str_skip(rest, at + 1)) {
    strbuf_add(out, str_slice(rest, 0, at));
    html_text(out, *texts++);
  }
  strbuf_add(out, rest);
}
