#include "strings/device_text.h"

#include "syntax/match.h"

static bool is_plain_word(const Source *source, TokenId id) {
  Str text = token_text(source, id);
  return token_is_identifier(source, id) && !is_all_capitals(text) &&
         str_find_char(text, '_') == STR_NPOS;
}

/* Outside brackets, C++ has no sentences, no full stops, and a colon only after `struct` and such.
 */
static bool has_prose(const Source *source) {
  size_t words = 0;
  bool may_have_colon = false;
  for (TokenId id = 1; id < source->code_end; id = token_skip(source, id)) {
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_END || kind_closes(kind) || (kind_opens(kind) && !token_partner(source, id)))
      return true;
    words = is_plain_word(source, id) ? words + 1 : 0;
    may_have_colon |= kind == TOK_ASSIGN || kind == TOK_LPAREN ||
                      str_in(token_text(source, id), "struct class enum");
    if (words > 2 || token_is(source, id, "`") ||
        (!may_have_colon && (kind == TOK_COLON || kind == TOK_DOT)))
      return true;
    may_have_colon &= kind != TOK_SEMICOLON && kind != TOK_LBRACE;
  }
  return words > 0;
}

bool is_device_code(const Source *source) {
  VEC_EACH (const Function, function, &source->functions)
    if ((function->flags & (FUNCTION_KERNEL | FUNCTION_DEVICE)) && function->body)
      return !has_prose(source);
  return false;
}

bool looks_like_template(const Source *source) {
  for (TokenId id = 1; id + 1 < source->token_count; id++) {
    Str text = token_text(source, id);
    if (str_starts_with(text, STR("$"))) return true;
    if (source->tokens[id].end != source->tokens[id + 1].start) continue;
    if (str_is(text, "%") && str_in(token_text(source, id + 1), "s d i u f g }")) return true;
    if (str_is(text, ")") && str_in(token_text(source, id + 1), "s d f")) return true;
    if (str_is(text, "{") && is_followed_by(source, id, TOK_LBRACE) &&
        !is_followed_by(source, id + 1, TOK_NUMBER) && !is_preceded_by(source, id, TOK_ASSIGN))
      return true;
  }
  return false;
}
