#include "model/spelled_types.h"
#include "rules/context.h"

#define DEVICE_POINTERS "CUdeviceptr hipDeviceptr_t"

/* The second operand of `a - b`, if that is an address too; else empty. */
static Span subtracted_pointer(RuleContext *cx, TokenId operation) {
  Span operand = operand_after(cx->source, operation);
  return token_kind(cx->source, operation) == TOK_MINUS &&
                 type_is(type_of(cx->file, operand), DEVICE_POINTERS, 0)
             ? operand
             : (Span){0};
}

static void check_use(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  TokenId operation = token_after(source, use);
  bool is_sum = is_followed_by(source, use, TOK_PLUS) || is_followed_by(source, use, TOK_MINUS);
  bool is_step = token_is(source, operation, "+=") || token_is(source, operation, "-=");
  TokenKind before = token_kind(source, token_before(source, use));
  if ((!is_sum && !is_step) || before == TOK_RPAREN || before == TOK_AMP || before == TOK_STAR)
    return;
  Span pointer = operand_before(source, operation);
  if (is_preceded_by(source, pointer.first, TOK_RPAREN) ||
      !type_is(type_of(cx->file, pointer), DEVICE_POINTERS, 0))
    return;
  Range range = span_range(source, pointer);
  Finding *finding = report(cx, SEVERITY_ERROR, range,
                            "CUdeviceptr is an integer, but hipDeviceptr_t is void *, which allows "
                            "no arithmetic. Cast it to char *");
  Fix *fix = add_safe_fix(cx, finding, STR("Cast to char *"));
  if (is_sum) {
    fix_wrap(cx->arena, fix, range, STR("(char *)$0"));
    Span other = subtracted_pointer(cx, operation);
    if (!span_is_empty(other))
      fix_wrap(cx->arena, fix, span_range(source, other), STR("(char *)$0"));
    return;
  }
  Span statement = statement_around(source, use);
  if (statement.first != pointer.first ||
      token_kind(source, span_last(statement)) != TOK_SEMICOLON) {
    finding->fixes.len = 0;
    return;
  }
  Range kept[] = {range, span_range(source, (Span){operation + 1, span_last(statement)})};
  fix_rewrite(cx->arena, fix, (Range){range.start, kept[1].end},
              token_is(source, operation, "+=") ? STR("$0 = (char *)$0 + ($1)")
                                                : STR("$0 = (char *)$0 - ($1)"),
              kept, 2);
}

static void check_variables(RuleContext *cx, Str type, Map *seen) {
  const Source *source = cx->source;
  EACH_USE (use, source, type) {
    TokenId name = use + 1 + is_followed_by(source, use, TOK_AMP);
    for (; token_is_identifier(source, name); name += 2) {
      if (map_add(cx->arena, seen, token_text(source, name)))
        EACH_USE (each, source, token_text(source, name)) check_use(cx, each);
      if (!is_followed_by(source, name, TOK_COMMA)) break;
    }
  }
}

static void check(RuleContext *cx) {
  Map seen = {0};
  check_variables(cx, STR("CUdeviceptr"), &seen);
  check_variables(cx, STR("hipDeviceptr_t"), &seen);
}

const Rule rule_device_pointer = {
    .code = "device-pointer",
    .check = check,
};
