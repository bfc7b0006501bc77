#include "rules/device_library/preferred_overload.h"

#define MARK "HIPLS_PREFERRED"

static TokenId after_parameters(const Source *source, const Function *function) {
  TokenId end = token_skip(source, function->parameters);
  if (!token_is(source, end, "noexcept")) return end;
  return is_followed_by(source, end, TOK_LPAREN) ? token_skip(source, end + 1) : end + 1;
}

bool is_preferred(const Source *source, const Function *function) {
  return token_is(source, after_parameters(source, function), MARK);
}

void fix_prefer(RuleContext *cx, Fix *fix, const Function *function) {
  const Source *source = cx->source;
  const Token *next = &source->tokens[after_parameters(source, function)];
  bool would_join = next->kind == TOK_NAME && next->start == next[-1].end;
  fix_insert(cx->arena, fix, next[-1].end, would_join ? STR(" " MARK " ") : STR(" " MARK));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("preferred_overload"),
              source->tokens[function->tokens.first].start);
}
