/* A functor whose `operator()` is not const. AMD's libraries call functors as const objects. */
#include "compiler/repairs/language/function_head.h"
#include "compiler/repairs/language/language.h"

/* Whether the name is one of the method's parameters or locals. */
static bool is_local(const FunctionHead *method, TokenId name) {
  const Source *source = method->name.source;
  EACH_USE (use, source, token_text(source, name))
    if (use > method->parameters && use <= name && declares_local(source, use)) return true;
  return false;
}

static bool is_method_of_class(const FunctionHead *method, TokenId name) {
  const Source *source = method->name.source;
  uint32_t scope = source_scope_of(source, method->name.id);
  VEC_EACH (const Declaration, member, &source->declarations)
    if (member->scope == scope &&
        str_eq(token_text(source, member->name), token_text(source, name)))
      return true;
  return false;
}

/* Whether the body may change the object, or call something that has another const overload. */
static bool may_need_mutable(const FunctionHead *method) {
  const Source *source = method->name.source;
  Span body = span_inside(source, method->body);
  for (TokenId at = body.first; at < body.end; at++) {
    if (token_is(source, at, "this")) return true;
    if (!token_is_identifier(source, at) || is_member_access(source, at) || is_local(method, at))
      continue;
    TokenId end = at + 1;
    while (token_kind(source, end) == TOK_DOT || token_kind(source, end) == TOK_LBRACKET)
      end = token_kind(source, end) == TOK_DOT ? end + 2 : token_skip(source, end);
    TokenKind after = token_kind(source, end);
    if (after == TOK_ASSIGN || after == TOK_COMPOUND_ASSIGN || after == TOK_STEP ||
        is_preceded_by(source, at, TOK_STEP) || is_preceded_by(source, at, TOK_AMP) ||
        (after == TOK_LPAREN && (end > at + 1 || is_method_of_class(method, at))))
      return true;
  }
  return false;
}

bool repair_const_functor(CompilerError *self) {
  const CompilerMessage *candidate = sole_candidate(self, REJECTED_NOT_CONST);
  if (!candidate || self->is_in_place) return false;
  FunctionHead method = function_head_at(self, candidate);
  if (!method.name.id || token_keyword(method.name.source, method.name.id) != KW_OPERATOR)
    return false;
  if (method.body) {
    const Source *source = method.name.source;
    offer_repair(self, may_need_mutable(&method) ? FIX_REVIEW : FIX_SAFE,
                 STR("Make the operator const"))
        ->check = STR("that the operator does not change its object");
    repair_insert(self, method.name.file,
                  source->tokens[token_partner(source, method.parameters)].end, STR(" const"));
    self->is_repaired_per_use = true;
  }
  return explain_strictness(self, "AMD's libraries call a functor as a const object. Add `const` "
                                  "to its operator.");
}
