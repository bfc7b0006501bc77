/* Pairs brackets. */
#include "syntax/passes.h"

/* Returns the innermost open bracket after the token, given the one before it. */
static inline TokenId link_bracket(Token *tokens, TokenId id, TokenId open) {
  enum { MOST_UNCLOSED = 8 };
  Token *token = &tokens[id];
  token->parent = open;
  if (token->kind < TOK_LPAREN || token->kind > TOK_RBRACE) return open;
  if (kind_opens(token->kind)) return id;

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

static TokenId link_span(Token *tokens, Span span, TokenId open) {
  for (TokenId id = span.first; id < span.end; id++) open = link_bracket(tokens, id, open);
  return open;
}

static bool is_if_zero(const Source *source, const Directive *directive) {
  return directive->operands.end == directive->operands.first + 1 &&
         token_is(source, directive->operands.first, "0");
}

/* Each branch of an #if starts from the brackets that were open before it; the last branch's carry
 * on. */
static void link_code(Arena *arena, Source *source) {
  TokenId *open_before = ARENA_ARRAY(arena, TokenId, source->branches.len);
  Token *tokens = source->tokens;
  TokenId open = 0, id = 1;
  uint32_t branch = 0;
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind < DIRECTIVE_IF) continue;
    open = link_span(tokens, (Span){id, directive->next_code}, open);
    id = directive->next_code;
    const Branch *ended = &source->branches.items[branch];
    if (directive->kind == DIRECTIVE_IF)
      open_before[directive->branch] = open;
    else if (directive->kind != DIRECTIVE_ENDIF ||
             is_if_zero(source, &source->directives.items[ended->directive]))
      open = open_before[ended->first_branch];
    branch = directive->branch;
  }
  link_span(tokens, (Span){id, source->code_end}, open);
}

void pass_links(Arena *arena, Source *source) {
  link_code(arena, source);
  VEC_EACH (const Directive, directive, &source->directives)
    link_span(source->tokens, (Span){directive->keyword - 1, directive->operands.end}, 0);
}
