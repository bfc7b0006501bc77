/* Pairs brackets, and chains the uses of each name. */
#include "syntax/passes.h"

/* Returns the innermost open bracket after the token, given the one before it. */
static inline TokenId link_bracket(Token *tokens, TokenId id, TokenId open) {
  enum { MOST_UNCLOSED = 8 };
  Token *token = &tokens[id];
  token->parent = open;
  if (kind_opens(token->kind)) return id;
  if (!kind_closes(token->kind)) return open;

  /* While someone types, a closer may end brackets that were left open, but never a brace. */
  unsigned wanted = token->kind - TOK_RPAREN + TOK_LPAREN;
  TokenId opener = open;
  for (int i = 0; i < MOST_UNCLOSED && opener; i++, opener = tokens[opener].parent) {
    if (tokens[opener].kind == wanted) {
      tokens[opener].link = id;
      token->link = opener;
      return token->parent = tokens[opener].parent;
    }
    if (tokens[opener].kind == TOK_LBRACE) break;
  }
  return open;
}

static bool is_if_zero(const Source *source, const Directive *directive) {
  return directive->operands.end == directive->operands.first + 1 &&
         token_is(source, directive->operands.first, "0");
}

/* Each arm of an #if starts from the brackets that were open before it; the last arm's carry on. */
static void link_code(Arena *arena, Source *source) {
  TokenId *open_before = ARENA_ARRAY(arena, TokenId, source->branches.len);
  TokenId open = 0, id = 1;
  uint32_t branch = 0;
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind < DIRECTIVE_IF) continue;
    for (; id < directive->next_code; id++) open = link_bracket(source->tokens, id, open);
    const Branch *ended = &source->branches.items[branch];
    if (directive->kind == DIRECTIVE_IF)
      open_before[directive->branch] = open;
    else if (directive->kind != DIRECTIVE_ENDIF ||
             is_if_zero(source, &source->directives.items[ended->directive]))
      open = open_before[ended->first_arm];
    branch = directive->branch;
  }
  for (; id < source->code_end; id++) open = link_bracket(source->tokens, id, open);
}

void pass_links(Arena *arena, Source *source) {
  link_code(arena, source);
  TokenId open = 0;
  for (TokenId id = source->code_end + 1; id < source->token_count; id++)
    open = token_kind(source, id) == TOK_END ? 0 : link_bracket(source->tokens, id, open);

  for (TokenId id = source->token_count; --id > 0;) {
    Token *token = &source->tokens[id];
    if (token->kind != TOK_NAME) continue;
    Symbol *symbol = &source->symbols.items[token->symbol];
    token->link = symbol->first_use;
    symbol->first_use = id;
  }
}
