/* A `void *` that C converts implicitly, and C++ does not. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "syntax/match.h"

static void cast(CompilerError *self, SourceSpan operand, Str type) {
  Arena *arena = self->unit->arena;
  bool is_whole = span_is_operand(operand.source, operand.span);
  offer_repair(self, FIX_SAFE, str_format(arena, "Cast to %.*s", STR_ARG(type)));
  repair_wrap(self, operand, str_format(arena, "(%.*s)%s", STR_ARG(type), is_whole ? "" : "("),
              is_whole ? STR("") : STR(")"));
}

/* The `=` that the token is, follows or precedes; else 0. */
static TokenId assignment_at(const Source *source, TokenId id) {
  return token_kind(source, id) == TOK_ASSIGN     ? id
         : is_preceded_by(source, id, TOK_ASSIGN) ? id - 1
         : is_followed_by(source, id, TOK_ASSIGN) ? id + 1
                                                  : 0;
}

/* What an `=` sets: a variable that is being declared, or an operand with its stars. */
static Span target_of(const Source *source, TokenId assign) {
  if (token_is_identifier(source, assign - 1) && declares_local(source, assign - 1))
    return span_of(assign - 1);
  Span target = operand_before(source, assign);
  while (!span_is_empty(target) && is_preceded_by(source, target.first, TOK_STAR)) target.first--;
  /* In `T *name`, the stars belong to the type. */
  return is_preceded_by(source, target.first, TOK_NAME) &&
                 !follows_word(source, target.first, "else do return")
             ? span_of(token_is_identifier(source, assign - 1) ? assign - 1 : 0)
             : target;
}

/* `__typeof__` suits each use, drops a reference, and is known to compilers of C too. */
static bool cast_to_target(CompilerError *self, SourceToken token) {
  const Source *source = token.source;
  TokenId assign = assignment_at(source, token.id);
  if (!assign) return false;
  Span target = target_of(source, assign), value = assigned_value(source, assign - 1);
  if (span_is_empty(target) || span_is_empty(value)) return false;
  cast(self, span_beside(token, value.first, value.end),
       str_format(self->unit->arena, "__typeof__(%.*s)", STR_ARG(span_text(source, target))));
  return true;
}

static bool is_in_lambda(const Source *source, const Function *function, TokenId id) {
  for (TokenId at = source->tokens[id].parent; at > function->body; at = source->tokens[at].parent)
    for (TokenId head = statement_start(source, at); head < at; head = token_skip(source, head))
      if (token_kind(source, head) == TOK_LBRACKET || token_kind(source, at) != TOK_LBRACE)
        return true;
  return false;
}

/* Only for a return type that is spelled as a name with stars: `const T *`. */
static bool cast_to_result(CompilerError *self, SourceToken token) {
  const Source *source = token.source;
  const Function *function = source_function_of(source, token.id);
  if (!function || !follows_keyword(source, token.id, KW_RETURN) ||
      is_in_lambda(source, function, token.id))
    return false;
  Span type = span_of(qualified_start(source, function->name) - 1);
  if (token_kind(source, type.first) != TOK_STAR) return false;
  while (token_kind(source, type.first) == TOK_STAR ||
         token_keyword(source, type.first) == KW_QUALIFIER)
    type.first--;
  if (!token_is_identifier(source, type.first) || is_preceded_by(source, type.first, TOK_SCOPE))
    return false;
  while (follows_keyword(source, type.first, KW_QUALIFIER)) type.first--;
  cast(self, span_beside(token, token.id, statement_around(source, token.id).end - 1),
       span_text(source, type));
  return true;
}

static bool is_whole_value(const Source *source, Span value) {
  return (is_preceded_by(source, value.first, TOK_ASSIGN) ||
          follows_keyword(source, value.first, KW_RETURN)) &&
         str_in(token_text(source, value.end), "; , )");
}

static void offer_cast(CompilerError *self) {
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens)
    if (is_generic(self, *token) && (cast_to_target(self, *token) || cast_to_result(self, *token)))
      return;
  const Diagnostic *diagnostic = self->diagnostic;
  if (diagnostic->ranges.len == 0) return;
  SourceSpan operand = span_written_at(self, *VEC_LAST(&diagnostic->ranges));
  if (span_is_empty(operand.span) ||
      is_in_template(self, (SourceToken){operand.file, operand.source, operand.span.first}))
    return;
  if (error_note(self, MESSAGE_EXPANDED_FROM) && !is_whole_value(operand.source, operand.span))
    return;
  self->is_repaired_per_use = true;
  cast(self, operand, compiler_error_class(self)->type);
}

bool repair_void_pointer(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_VOID_POINTER) return false;
  offer_cast(self);
  compiler_error_explain(
      self, "void-pointer",
      "HIP is C++, which needs a cast here where C does not. Cast the value to %.*s.",
      STR_ARG(compiler_error_class(self)->type));
  return true;
}
