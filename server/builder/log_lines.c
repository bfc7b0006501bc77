#include "builder/log_lines.h"

#include "base/path.h"
#include "base/strbuf.h"

Str log_plain_text(Arena *arena, Str output) {
  StrBuf text = {arena};
  for (size_t at = 0; at < output.len; at++) {
    char c = output.ptr[at];
    if (c == '\033' && at + 1 < output.len && output.ptr[at + 1] == '[')
      for (at += 2; at < output.len && (is_digit(output.ptr[at]) || output.ptr[at] == ';');) at++;
    else if (c != '\r' && c != '\0')
      strbuf_add_char(&text, c);
  }
  return strbuf_str(&text);
}

/* Takes ":12". Returns 0 if it is not there. */
static uint32_t take_number(Str *rest) {
  enum { MOST_DIGITS = 9 };
  if (!str_starts_with(*rest, STR(":"))) return 0;
  uint32_t number = 0;
  size_t end = 1;
  for (; end < rest->len && end <= MOST_DIGITS && is_digit(rest->ptr[end]); end++)
    number = number * 10 + (uint32_t)(rest->ptr[end] - '0');
  if (end > 1) *rest = str_skip(*rest, end);
  return number;
}

bool log_take_place(Arena *arena, Str *rest, Str folder, BuildPlace *place) {
  size_t colon = str_find_char(*rest, ':');
  if (colon == STR_NPOS || colon == 0 || is_blank(rest->ptr[0])) return false;
  Str after = str_skip(*rest, colon);
  uint32_t line = take_number(&after), column = line ? take_number(&after) : 0;
  if (line == 0 || (after.len && !strchr(":, ", after.ptr[0]))) return false;
  *place = (BuildPlace){path_resolve(arena, folder, str_slice(*rest, 0, colon)), line, column};
  *rest = after;
  return true;
}

Str log_quoted(Str text) {
  for (size_t at = 0; at < text.len; at++) {
    char quote = text.ptr[at];
    if (quote != '`' && quote != '\'' && quote != '"') continue;
    Str rest = str_skip(text, at + 1);
    return str_cut(&rest, (char)(quote == '`' ? '\'' : quote));
  }
  return STR("");
}

Str log_after(Str text, const char *marker) {
  Str wanted = str_from(marker);
  return str_contains(text, wanted) ? str_skip(text, str_find(text, wanted) + wanted.len)
                                    : (Str){0};
}

bool log_follow_folder(Arena *arena, Str line, StrVec *folders) {
  Str program = str_cut(&line, ':');
  if (!str_contains(program, STR("make"))) return false;
  Str entering = STR(" Entering directory '");
  if (str_starts_with(line, entering)) {
    Str folder =
        path_resolve(arena, folders->items[0], str_slice(line, entering.len, line.len - 1));
    VEC_PUSH(arena, folders, folder);
    return true;
  }
  if (!str_starts_with(line, STR(" Leaving directory '"))) return false;
  folders->len -= folders->len > 1;
  return true;
}
