#include "model/base_classes.h"

#include "syntax/match.h"

enum { LONGEST_HEAD = 256 };

Str base_classes_key(Arena *arena, Str name) { return str_concat(arena, STR("bases of "), name); }

/* Whether one of the names in `arguments` is a parameter of the template head before `keyword`. */
static bool is_dependent(const Source *source, TokenId keyword, Span arguments) {
  TokenId less = template_start(source, keyword - 1);
  for (TokenId parameter = less; less && parameter < keyword; parameter++) {
    if (!token_is_identifier(source, parameter) || is_followed_by(source, parameter, TOK_NAME))
      continue;
    for (TokenId at = arguments.first; at < arguments.end; at++)
      if (source->tokens[at].symbol == source->tokens[parameter].symbol &&
          token_kind(source, at) == TOK_NAME)
        return true;
  }
  return false;
}

TokenVec base_classes(Arena *arena, const Source *source, const Scope *record) {
  TokenVec names = {0};
  TokenId open = record->tokens.first, colon = 0, keyword = open - 1;
  for (; token_keyword(source, keyword) != KW_RECORD; keyword = token_skip_back(source, keyword)) {
    if (token_kind(source, keyword) == TOK_END || open - keyword > LONGEST_HEAD) return names;
    if (token_kind(source, keyword) == TOK_COLON) colon = keyword;
  }
  if (!colon) return names;
  SpanVec bases = split_without_comparisons(arena, source, (Span){colon + 1, open});
  VEC_EACH (const Span, base, &bases) {
    TokenId name = 0;
    for (TokenId at = base->first; at < base->end && token_kind(source, at) != TOK_LT; at++)
      if (token_is_identifier(source, at)) name = at;
    if (name && !is_dependent(source, keyword, *base)) VEC_PUSH(arena, &names, name);
  }
  return names;
}
