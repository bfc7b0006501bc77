#include "buildfiles/script/quoting.h"

#include <assert.h>

Str word_unescape(const Script *script, const Word *word, Str text) {
  if (word->literal == LITERAL_VERBATIM || str_find_char(text, '\\') == STR_NPOS) return text;
  StrBuf out = {script->arena};
  for (size_t at = 0; at < text.len; at++) {
    /* Python keeps the backslash of an escape that it does not know, and nvcc reads `\,`. */
    bool is_escape = is_escape_at(text, at) && text.ptr[at + 1] != ',' &&
                     (word->literal != LITERAL_PYTHON || text.ptr[at + 1] == '\\' ||
                      is_quote(text.ptr[at + 1]) || is_line_end(text.ptr[at + 1]));
    at += is_escape;
    if (!is_escape || !is_line_end(text.ptr[at])) strbuf_add_char(&out, text.ptr[at]);
  }
  return strbuf_str(&out);
}

static Str with_backslashes(Arena *arena, Str text, Str special) {
  StrBuf out = {arena};
  for (size_t at = 0; at < text.len; at++) {
    if (str_find_char(special, text.ptr[at]) != STR_NPOS) strbuf_add_char(&out, '\\');
    strbuf_add_char(&out, text.ptr[at]);
  }
  return strbuf_str(&out);
}

Str word_escape(const Script *script, const Word *word, Str text) {
  Arena *arena = script->arena;
  switch (word->literal) {
  case LITERAL_CMAKE_QUOTED: return with_backslashes(arena, text, STR("\\\""));
  case LITERAL_CMAKE_UNQUOTED: return with_backslashes(arena, text, STR("\\\" \t()#"));
  case LITERAL_PYTHON: {
    assert(word->range.start > 0);
    const char special[] = {'\\', script->text.ptr[word->range.start - 1]};
    return with_backslashes(arena, text, (Str){special, sizeof special});
  }
  case LITERAL_VERBATIM: break;
  }
  return text;
}

size_t shell_closing_quote(Str text, size_t open) {
  assert(open < text.len && is_quote(text.ptr[open]));
  size_t at = open + 1;
  while (at < text.len && text.ptr[at] != text.ptr[open])
    at += text.ptr[open] == '"' && is_escape_at(text, at) ? 2 : 1;
  return at;
}

Str shell_unquote(Arena *arena, Str word) {
  StrBuf out = {arena};
  char quote = 0;
  for (size_t at = 0; at < word.len; at++) {
    char c = word.ptr[at];
    if (quote ? c == quote : is_quote(c)) {
      quote = (char)(quote ? 0 : c);
      continue;
    }
    at += is_escape_at(word, at) &&
          (!quote || (quote == '"' && str_find_char(STR("\"\\$`"), word.ptr[at + 1]) != STR_NPOS));
    strbuf_add_char(&out, word.ptr[at]);
  }
  return strbuf_str(&out);
}
