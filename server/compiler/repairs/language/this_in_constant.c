/* `this->N` where a constant is needed. nvcc sees that the member is static, and ignores `this`. */
#include "compiler/repairs/language/language.h"

static bool is_this_arrow(const Source *source, TokenId id) {
  return token_is(source, id, "this") && is_followed_by(source, id, TOK_ARROW);
}

/* Clang's note names only the first `this` of a constant. */
static SourceSpan rest_of_expression(const CompilerError *self, SourceToken first) {
  VEC_EACH (const SourcePlace, range, &self->diagnostic->ranges) {
    SourceSpan whole = span_written_at(self, *range);
    if (whole.file == first.file && span_has(whole.span, first.id))
      return span_beside(first, first.id, whole.span.end);
  }
  return span_beside(first, first.id, first.id + 1);
}

/* The tokens that must be constant, and have a `this->` among them; else empty. */
static SourceSpan constant_part(const CompilerError *self) {
  const CompilerMessage *note = error_note(self, MESSAGE_USES_THIS);
  SourceTokenVec tokens = note ? message_tokens(self, note) : error_tokens(self);
  bool has_bad_argument = false;
  VEC_EACH (const CompilerMessage, candidate, &self->diagnostic->notes)
    has_bad_argument |= candidate->classification.rejection == REJECTED_TEMPLATE_ARGUMENT;
  VEC_EACH (const SourceToken, token, &tokens) {
    const Source *source = token->source;
    TokenId name = token->id;
    if (note && is_this_arrow(source, name)) return rest_of_expression(self, *token);
    while (name_after_scope(source, name)) name = name_after_scope(source, name);
    TokenId end = has_bad_argument ? template_skip(source, name + 1) : 0;
    for (TokenId at = name; at < end; at++)
      if (is_this_arrow(source, at)) return span_beside(*token, at, end);
  }
  return (SourceSpan){0};
}

static bool is_unevaluated(const Source *source, TokenId id) {
  return str_in(token_text(source, enclosing_callee(source, id)), "sizeof decltype");
}

bool repair_this_in_constant(CompilerError *self) {
  SourceSpan part = constant_part(self);
  if (span_is_empty(part.span)) return false;
  const Source *source = part.source;
  const Function *method = source_function_of(source, part.span.first);
  Str record = method ? class_of_method(source, method) : STR("");
  Str prefix = record.len ? str_concat(self->unit->arena, record, STR("::"))
                          : STR("std::remove_reference<decltype(*this)>::type::");
  offer_repair(self, FIX_SAFE, STR("Name the class in place of `this`"));
  for (TokenId at = part.span.first; at < part.span.end; at++)
    if (is_this_arrow(source, at) && (at == part.span.first || !is_unevaluated(source, at)))
      repair_replace(self, part.file, span_range(source, (Span){at, at + 2}), prefix);
  if (!record.len)
    repair_require(self, REQUIRES_INCLUDE, STR("type_traits"),
                   source->tokens[part.span.first].start);
  return explain_strictness(self, "Clang does not take `this->` in a constant, even before a "
                                  "static member. Name the member's class.");
}
