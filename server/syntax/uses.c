/* Lists the tokens that later steps start from, so that none of them need go through all. */
#include "syntax/passes.h"
#include "syntax/symbols.h"

static bool is_chevron(const Token *token) {
  return token->kind == TOK_LT || token->kind == TOK_SHL;
}

static void note_rare_token(Arena *arena, Source *source, TokenId id) {
  const Token *token = &source->tokens[id];
  if (token->kind == TOK_STRING)
    VEC_PUSH(arena, &source->strings, id);
  else if (token->kind == TOK_SCOPE)
    VEC_PUSH(arena, &source->scope_operators, id);
  else if (is_chevron(token + 1))
    VEC_PUSH(arena, &source->chevrons, id);
}

void pass_uses(Arena *arena, Source *source) {
  enum { CHUNK = 512 };
  static const bool IS_RARE[TOK_OTHER + 1] = {
      [TOK_STRING] = true, [TOK_SCOPE] = true, [TOK_LT] = true, [TOK_SHL] = true};
  const Token *tokens = source->tokens;
  for (TokenId id = 1; id < source->token_count;) {
    TokenId names[CHUNK], end = source->token_count - id < CHUNK ? source->token_count : id + CHUNK;
    size_t count = 0;
    for (; id < end; id++) {
      /* Gathering the names first spares a branch that no processor could foresee. */
      names[count] = id;
      count += tokens[id].kind == TOK_NAME;
      if (IS_RARE[tokens[id].kind]) note_rare_token(arena, source, id);
    }
    symbols_note_uses(arena, source, names, count);
  }
}
