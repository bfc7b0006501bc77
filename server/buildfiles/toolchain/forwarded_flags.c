#include "buildfiles/toolchain/forwarded_flags.h"

#include "buildfiles/script/quoting.h"

static bool has_any_of(Str text, Str characters) {
  for (size_t i = 0; i < characters.len; i++)
    if (str_find_char(text, characters.ptr[i]) != STR_NPOS) return true;
  return false;
}

bool has_quote_or_escape(Str text) { return has_any_of(text, STR("\"'\\")); }

/* The length of the $(…), ${…} or $<…> that starts `text`, which the build tool expands; else 0. */
static size_t reference_length(Str text) {
  if (text.len < 2 || text.ptr[0] != '$' || !has_any_of(str_slice(text, 1, 2), STR("({<")))
    return 0;
  char opener = text.ptr[1], closer = (char)(opener == '(' ? ')' : opener == '{' ? '}' : '>');
  for (size_t at = 1, depth = 0; at < text.len; at++) {
    depth += text.ptr[at] == opener;
    if (text.ptr[at] == closer && --depth == 0) return at + 1;
  }
  return text.len;
}

/* Quotes in the middle of a flag, as in -I"my dir", are meant for that flag. */
static bool quotes_part_of_flag(Str before, Str quoted) {
  bool starts_flag =
      before.len == 0 || (str_ends_with(before, STR(",")) && str_starts_with(quoted, STR("-")));
  return !starts_flag && !has_quote_or_escape(quoted);
}

/* Whether the shell removes the backslash before `c`. nvcc reads `\,`, and `\ ` is the flag's. */
static bool shell_unescapes(char quote, char c) {
  if (is_line_end(c)) return true;
  return quote == '"' ? c == '"' || c == '\\' || c == '$' || c == '`'
                      : !quote && c != ',' && !is_blank(c);
}

static Str without_outer_quoting(Arena *arena, Str text, bool keeps_dollars) {
  StrBuf out = {arena};
  char quote = 0;
  bool has_inner_quotes = false;
  for (size_t at = 0, length; at < text.len; at += length) {
    char c = text.ptr[at];
    length = reference_length(str_skip(text, at));
    if (!quote && !has_inner_quotes && is_quote(c)) {
      size_t close = shell_closing_quote(text, at);
      if (close < text.len && quotes_part_of_flag(strbuf_str(&out), str_slice(text, at + 1, close)))
        length = close + 1 - at;
    }
    if (length) {
      strbuf_add(&out, str_slice(text, at, at + length));
      continue;
    }
    bool is_escape = is_escape_at(text, at) && shell_unescapes(quote, text.ptr[at + 1]);
    length = 1 + is_escape;
    if (quote ? c == quote : is_quote(c)) {
      quote = (char)(quote ? 0 : c);
      continue;
    }
    c = text.ptr[at + is_escape];
    has_inner_quotes |= is_quote(c);
    bool is_first_dollar = c == '$' && !str_ends_with(strbuf_str(&out), STR("$"));
    if (keeps_dollars && is_first_dollar && (is_escape || quote == '\''))
      strbuf_add_char(&out, '\\');
    strbuf_add_char(&out, (char)(is_line_end(c) ? ' ' : c));
  }
  return strbuf_str(&out);
}

Str forwarded_value(const Script *script, const Word *word, Str written, bool keeps_dollars) {
  Str text = word_unescape(script, word, written);
  return word->is_shell_text ? without_outer_quoting(script->arena, text, keeps_dollars) : text;
}

/* As in "-Wall -O2", where a variable or a shell that hipls cannot see removes the quotes. */
static bool is_list_of_flags(Str text) {
  if (has_quote_or_escape(text)) return false;
  for (size_t at = 0; at + 1 < text.len; at++) {
    at += reference_length(str_skip(text, at));
    if (at + 1 < text.len && (is_space(text.ptr[at]) || text.ptr[at] == ',') &&
        !has_any_of(str_slice(text, at + 1, at + 2), STR("-$/ ")))
      return false;
  }
  return true;
}

static void split_into(Arena *arena, Str value, StrVec *flags);

static void add_flag(Arena *arena, Str flag, StrVec *flags) {
  while (flag.len > 1 && is_quote(flag.ptr[0]) && shell_closing_quote(flag, 0) == flag.len - 1) {
    Str inner = str_slice(flag, 1, flag.len - 1);
    bool needs_quotes = has_any_of(str_skip(inner, reference_length(inner)), STR("$;<>()&|*#"));
    if (!needs_quotes && is_list_of_flags(inner)) {
      split_into(arena, inner, flags);
      return;
    }
    bool is_quoted_again =
        inner.len > 1 && is_quote(inner.ptr[0]) && shell_closing_quote(inner, 0) == inner.len - 1;
    if (!is_quoted_again && (needs_quotes || has_any_of(inner, STR(" \t\"'\\")))) break;
    flag = inner;
  }
  if (flag.len && !str_is(flag, "\\")) VEC_PUSH(arena, flags, flag);
}

static bool ends_flag(Str flag, char c) {
  /* nvcc would split -Wl,a,b as well, but nobody means that. */
  if (c == ',') return !str_in(str_cut(&flag, ','), "-Wl -Wa -Wp");
  return is_space(c) || c == ';';
}

static void split_into(Arena *arena, Str value, StrVec *flags) {
  StrBuf flag = {arena};
  char quote = 0;
  for (size_t at = 0, length; at < value.len; at += length) {
    length = reference_length(str_skip(value, at));
    if (length) {
      strbuf_add(&flag, str_slice(value, at, at + length));
      continue;
    }
    bool is_escape = is_escape_at(value, at);
    length = 1 + is_escape;
    char c = value.ptr[at + is_escape];
    if (is_escape && c != ',' && c != '\\' && !is_quote(c)) strbuf_add_char(&flag, '\\');
    if (quote ? c == quote : is_quote(c)) quote = (char)(quote ? 0 : c);
    if (quote || is_escape || !ends_flag(strbuf_str(&flag), c)) {
      strbuf_add_char(&flag, c);
    } else {
      add_flag(arena, strbuf_str(&flag), flags);
      flag = (StrBuf){arena};
    }
  }
  add_flag(arena, strbuf_str(&flag), flags);
}

StrVec forwarded_flags(Arena *arena, Str value) {
  StrVec flags = {0};
  split_into(arena, value, &flags);
  return flags;
}

bool forwarded_value_is_cut(Arena *arena, Str value) {
  StrVec flags = forwarded_flags(arena, value);
  Str last = flags.len ? *VEC_LAST(&flags) : STR("");
  for (size_t at = 0; at < last.len; at++) {
    if (is_escape_at(last, at))
      at++;
    else if (is_quote(last.ptr[at]) && (at = shell_closing_quote(last, at)) == last.len)
      return true;
  }
  return false;
}

Str forwarded_flag_spelling(const Script *script, const Word *word, Str flag) {
  if (!has_quote_or_escape(flag)) return flag;
  return word_escape(script, word, word->is_shell_text ? flag : shell_unquote(script->arena, flag));
}
