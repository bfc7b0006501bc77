/* Forms of a launch and of `__launch_bounds__` that only nvcc parses. */
#include "compiler/repairs/language/language.h"

/* The `__launch_bounds__` that the token is, or is an argument of; else 0. */
static TokenId bounds_around(const Source *source, TokenId id) {
  for (TokenId at = id; at; at = enclosing_callee(source, at))
    if (token_is(source, at, "__launch_bounds__") && is_called(source, at)) return at;
  return 0;
}

static bool has_bare_comma(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end; at = token_skip(source, at))
    if (token_kind(source, at) == TOK_COMMA) return true;
  return false;
}

static void protect_commas(CompilerError *self, SourceToken bounds) {
  const Source *source = bounds.source;
  SpanVec arguments =
      split_without_comparisons(self->unit->arena, source, span_inside(source, bounds.id + 1));
  VEC_EACH (const Span, argument, &arguments) {
    if (!has_bare_comma(source, *argument)) continue;
    if (!self->repair) offer_repair(self, FIX_SAFE, STR("Put the argument in parentheses"));
    repair_wrap(self, span_beside(bounds, argument->first, argument->end), STR("("), STR(")"));
  }
}

/* The errors that follow from the comma are of many kinds. */
bool repair_launch_bounds(CompilerError *self) {
  if (undeclared_name(compiler_error_class(self)).len) return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens) {
    TokenId bounds = bounds_around(token->source, token->id);
    if (bounds) protect_commas(self, token_beside(*token, bounds));
    if (self->repair)
      return explain_strictness(self, "__launch_bounds__ is a macro in HIP, so a comma between "
                                      "template arguments needs parentheses around it.");
  }
  return false;
}

static bool name_sizes(CompilerError *self, SourceToken brace, const Launch *launch) {
  Span configuration = {launch->opener.end, launch->closer.first};
  if (!span_has(configuration, brace.id) || token_kind(brace.source, brace.id) != TOK_LBRACE)
    return false;
  SpanVec sizes = split_at_commas(self->unit->arena, brace.source, configuration);
  for (size_t i = 0; i < sizes.len && i < 2; i++) {
    if (token_kind(brace.source, sizes.items[i].first) != TOK_LBRACE) continue;
    if (!self->repair) offer_repair(self, FIX_SAFE, STR("Write dim3 before the braces"));
    repair_prefix(self, token_beside(brace, sizes.items[i].first), STR("dim3"));
  }
  return self->repair != NULL;
}

bool repair_launch_braces(CompilerError *self) {
  if (!error_is(self, MESSAGE_EXPECTED_CODE)) return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens)
    VEC_EACH (const Launch, launch, &token->source->launches)
      if (name_sizes(self, *token, launch))
        return explain_strictness(self, "Clang takes braces for the size of a grid or a block "
                                        "only after dim3.");
  return false;
}
