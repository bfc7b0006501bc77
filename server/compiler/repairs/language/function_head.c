#include "compiler/repairs/language/function_head.h"

#include "base/strbuf.h"
#include "syntax/match.h"

enum { DEEPEST_MACRO = 4, OTHER_WORDS = FUNCTION_TEMPLATE };

/* With OTHER_WORDS, if the token is or may expand to anything else too. */
static unsigned words_of(const UnitFiles *unit, const Source *source, TokenId id, int depth) {
  Keyword keyword = token_keyword(source, id);
  if (keyword == KW_GLOBAL) return FUNCTION_KERNEL;
  if (keyword == KW_DEVICE) return FUNCTION_DEVICE;
  if (keyword == KW_HOST) return FUNCTION_HOST;
  if (!token_is_identifier(source, id) || depth == DEEPEST_MACRO) return OTHER_WORDS;
  MacroDefinitionVec macros = macro_definitions(unit, token_text(source, id));
  unsigned words = macros.len ? 0 : OTHER_WORDS;
  VEC_EACH (const MacroDefinition, macro, &macros) {
    if (macro->directive->parameters) words |= OTHER_WORDS;
    Span body = macro->directive->body;
    for (TokenId at = body.first; at < body.end; at = token_skip(macro->source, at))
      words |= words_of(unit, macro->source, at, depth + 1);
  }
  return words;
}

unsigned spaces_of_token(const UnitFiles *unit, const Source *source, TokenId id) {
  return words_of(unit, source, id, 0) & ~(unsigned)OTHER_WORDS;
}

static TokenId parameters_of(const Source *source, TokenId name) {
  if (token_kind(source, name) == TOK_TILDE) name++;
  if (token_keyword(source, name) != KW_OPERATOR) return call_open(source, name);
  TokenId at = token_skip(source, name + 1);
  while (token_kind(source, at) != TOK_END && !str_in(token_text(source, at), "( ; {")) at++;
  return token_kind(source, at) == TOK_LPAREN ? at : 0;
}

static TokenId body_after(const Source *source, TokenId parameters) {
  bool has_initializers = false;
  for (TokenId at = token_skip(source, parameters);; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_closes(kind)) return 0;
    has_initializers |= kind == TOK_COLON;
    if (kind == TOK_LBRACE && !(has_initializers && !kind_closes(token_kind(source, at - 1))))
      return at;
  }
}

/* After `template <…>`, `extern "C"`, `[[…]]` and a macro that may stand for one of them. */
static TokenId first_specifier(const UnitFiles *unit, const Source *source, TokenId name) {
  TokenId at = statement_start(source, name), end = qualified_start(source, name);
  while (at < end) {
    TokenId after_macro = is_called(source, at) ? token_skip(source, at + 1) : at + 1;
    if (token_keyword(source, at) == KW_TEMPLATE)
      at = template_skip(source, at + 1) ? template_skip(source, at + 1) : at + 1;
    else if (str_in(token_text(source, at), "extern [") || token_kind(source, at) == TOK_STRING)
      at = token_skip(source, at);
    else if (token_is_identifier(source, at) && after_macro <= end &&
             macro_definer(unit, token_text(source, at)) && !spaces_of_token(unit, source, at))
      at = after_macro;
    else
      break;
  }
  return at < end ? at : end;
}

/* An error about an override is at that word. */
static TokenId name_at(const Source *source, TokenId id) {
  const Function *function = source_function_of(source, id);
  return function && str_in(token_text(source, id), "override final") ? function->name : id;
}

FunctionHead function_head_of(const UnitFiles *unit, SourceToken name) {
  const Source *source = name.source;
  TokenId parameters = parameters_of(source, name.id);
  if (!parameters || macro_definer(unit, token_text(source, name.id))) return (FunctionHead){0};
  FunctionHead head = {name,
                       {first_specifier(unit, source, name.id), name.id},
                       parameters,
                       body_after(source, parameters)};
  for (TokenId at = head.specifiers.first; at < name.id; at = token_skip(source, at))
    head.spaces |= spaces_of_token(unit, source, at);
  return head;
}

FunctionHead function_head_at(const CompilerError *error, const CompilerMessage *message) {
  SourceTokenVec tokens = message_tokens(error, message);
  VEC_EACH (const SourceToken, token, &tokens) {
    FunctionHead head =
        function_head_of(error->unit, token_beside(*token, name_at(token->source, token->id)));
    if (head.name.id) return head;
  }
  return (FunctionHead){0};
}

/* A macro of `model` that stands for `spaces` and nothing else; else empty. */
static Str macro_for(const UnitFiles *unit, const FunctionHead *model, unsigned spaces) {
  const Source *source = model->name.source;
  for (TokenId at = model->specifiers.first; at < model->specifiers.end; at++)
    if (token_is_identifier(source, at) && words_of(unit, source, at, 0) == spaces)
      return token_text(source, at);
  return STR("");
}

void repair_add_spaces(CompilerError *error, const FunctionHead *head, unsigned spaces,
                       const FunctionHead *model) {
  unsigned lacking = spaces & ~head->spaces;
  if (!lacking) return;
  StrBuf words = {error->unit->arena};
  Str macro = model ? macro_for(error->unit, model, lacking) : STR("");
  if (macro.len)
    strbuf_format(&words, "%.*s ", STR_ARG(macro));
  else
    strbuf_format(&words, "%s%s%s", lacking & FUNCTION_KERNEL ? "__global__ " : "",
                  lacking & FUNCTION_HOST ? "__host__ " : "",
                  lacking & FUNCTION_DEVICE ? "__device__ " : "");
  const Source *source = head->name.source;
  TokenId at = find_keyword(source, head->specifiers, KW_DEVICE);
  if (!at || source_crosses_branches(source, span_range(source, head->specifiers)))
    at = head->specifiers.first;
  repair_prefix(error, token_beside(head->name, at), strbuf_str(&words));
}
