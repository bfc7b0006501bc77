/* `typedef struct {…} Name;` with methods or initialisers, which need the name earlier. */
#include "compiler/repairs/language/language.h"

/* The token before which the tag goes: the opening brace, or the colon of a base clause. */
static TokenId place_of_tag(const Source *source, TokenId name) {
  TokenId close = name;
  while (token_before(source, close) && !str_in(token_text(source, close), "} ;")) close--;
  TokenId open = token_kind(source, close) == TOK_RBRACE ? token_partner(source, close) : 0;
  if (!open) return 0;
  TokenId first = statement_start(source, open);
  if (find_keyword(source, (Span){first, open}, KW_RECORD)) return open;
  return is_preceded_by(source, first, TOK_COLON) ? first - 1 : 0;
}

bool repair_unnamed_record(CompilerError *self) {
  const CompilerMessage *note = error_note(self, MESSAGE_TYPEDEF_NAME);
  if (!error_is(self, MESSAGE_UNNAMED_RECORD) || !note) return false;
  SourceTokenVec tokens = message_tokens(self, note);
  VEC_EACH (const SourceToken, name, &tokens) {
    const Source *source = name->source;
    bool is_declarator = is_preceded_by(source, name->id, TOK_RBRACE) ||
                         (is_preceded_by(source, name->id, TOK_COMMA) &&
                          token_kind(source, source->tokens[name->id].parent) != TOK_LPAREN);
    TokenId place = is_declarator ? place_of_tag(source, name->id) : 0;
    if (!place) continue;
    offer_repair(self, FIX_SAFE, STR("Give the type its name as a tag"));
    repair_insert(self, name->file, source->tokens[place - 1].end,
                  str_concat(self->unit->arena, STR(" "), token_text(source, name->id)));
    break;
  }
  return explain_strictness(self, "Clang needs a struct with methods to have a name of its own.");
}
