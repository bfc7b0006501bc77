#include "report/colour.h"

static const char *const CODES[] = {"\033[0m",    "\033[1m",    "\033[2m", "\033[1;31m",
                                    "\033[1;32m", "\033[1;33m", "\033[36m"};

Colour severity_colour(Severity severity) {
  static const Colour COLOURS[] = {FAINT, RED, YELLOW, CYAN, FAINT};
  return COLOURS[severity];
}

void add_coloured(StrBuf *out, Colour colour, Str text) {
  if (colour != PLAIN) strbuf_add(out, str_from(CODES[colour]));
  size_t start = out->len;
  strbuf_add(out, text);
  char *bytes = out->ptr;
  for (size_t i = start, end = out->len; i < end; i++)
    bytes[i] = (char)((unsigned char)bytes[i] < ' ' ? ' ' : bytes[i]);
  if (colour != PLAIN) strbuf_add(out, str_from(CODES[PLAIN]));
}

Str diff_in_colour(Arena *arena, Str diff) {
  StrBuf out = {arena};
  while (diff.len) {
    Str line = str_cut(&diff, '\n');
    const char *code = str_starts_with(line, STR("+++ ")) || str_starts_with(line, STR("--- "))
                           ? CODES[BOLD]
                       : str_starts_with(line, STR("+")) ? "\033[32m"
                       : str_starts_with(line, STR("-")) ? "\033[31m"
                       : str_starts_with(line, STR("@")) ? CODES[CYAN]
                                                         : NULL;
    strbuf_add(&out, str_from(code));
    strbuf_add(&out, line);
    strbuf_add(&out, str_from(code ? CODES[PLAIN] : NULL));
    strbuf_add_char(&out, '\n');
  }
  return strbuf_str(&out);
}
