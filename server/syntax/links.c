/* Pairs brackets, and chains the uses of each name. */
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

static bool is_if_zero(const Source *source, const Directive *directive) {
  return directive->operands.end == directive->operands.first + 1 &&
         token_is(source, directive->operands.first, "0");
}

/* Each arm of an #if starts from the brackets that were open before it; the last arm's carry on. */
static void link_code(Arena *arena, Source *source) {
  TokenId *open_before = ARENA_ARRAY(arena, TokenId, source->branches.len);
  Token *tokens = source->tokens;
  TokenId open = 0, id = 1;
  uint32_t branch = 0;
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind < DIRECTIVE_IF) continue;
    for (TokenId end = directive->next_code; id < end; id++) open = link_bracket(tokens, id, open);
    const Branch *ended = &source->branches.items[branch];
    if (directive->kind == DIRECTIVE_IF)
      open_before[directive->branch] = open;
    else if (directive->kind != DIRECTIVE_ENDIF ||
             is_if_zero(source, &source->directives.items[ended->directive]))
      open = open_before[ended->first_arm];
    branch = directive->branch;
  }
  for (TokenId end = source->code_end; id < end; id++) open = link_bracket(tokens, id, open);
}

static void reverse(TokenVec *ids) {
  for (size_t i = 0; i < ids->len / 2; i++) {
    TokenId first = ids->items[i];
    ids->items[i] = ids->items[ids->len - 1 - i];
    ids->items[ids->len - 1 - i] = first;
  }
}

bool pass_links(Arena *arena, Source *source) {
  link_code(arena, source);
  Token *tokens = source->tokens;
  TokenId open = 0;
  for (TokenId id = source->code_end + 1; id < source->token_count; id++)
    open = tokens[id].kind == TOK_END ? 0 : link_bracket(tokens, id, open);

  const uint64_t notable =
      1ULL << TOK_STRING | 1ULL << TOK_SCOPE | 1ULL << TOK_LT | 1ULL << TOK_SHL;
  Symbol *symbols = source->symbols.items;
  bool has_chevrons = false;
  for (TokenId id = source->token_count; --id > 0;) {
    Token *token = &tokens[id];
    /* No branch on whether it is a name: the others have symbol 0, whose first use stays 0. */
    Symbol *symbol = &symbols[token->symbol];
    token->link |= symbol->first_use;
    symbol->first_use = id & -(TokenId)(token->symbol != 0);
    if (!(notable >> token->kind & 1)) continue;
    if (token->kind == TOK_STRING) {
      VEC_PUSH(arena, &source->strings, id);
    } else if (token->kind == TOK_SCOPE) {
      VEC_PUSH(arena, &source->scope_operators, id);
    } else {
      has_chevrons |= token[1].kind == TOK_LT || token[1].kind == TOK_SHL;
    }
  }
  reverse(&source->strings);
  reverse(&source->scope_operators);
  return has_chevrons;
}
