#include "model/spelled_types.h"
#include "rules/context.h"

#define DEVICE_POINTERS "CUdeviceptr hipDeviceptr_t"

/* The second operand of `a - b`, if that is an address too; else empty. */
static Span subtracted_pointer(RuleContext *cx, TokenId operation) {
  Span operand = {operation + 1, postfix_end(cx->source, operation + 1)};
  return token_kind(cx->source, operation) == TOK_MINUS &&
                 type_is(type_of(cx->file, operand), DEVICE_POINTERS, 0)
             ? operand
             : (Span){0};
}

static void check_use(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  TokenKind after = token_kind(source, use + 1);
  bool is_sum = after == TOK_PLUS || after == TOK_MINUS;
  bool is_step = token_is(source, use + 1, "+=") || token_is(source, use + 1, "-=");
  TokenKind before = token_kind(source, use - 1);
  if ((!is_sum && !is_step) || before == TOK_RPAREN || before == TOK_AMP || before == TOK_STAR)
    return;
  Span pointer = {postfix_start(source, use + 1), use + 1};
  if (token_kind(source, pointer.first - 1) == TOK_RPAREN ||
      !type_is(type_of(cx->file, pointer), DEVICE_POINTERS, 0))
    return;
  Range range = span_range(source, pointer);
  Finding *finding =
      report(cx, SEVERITY_ERROR, range,
             "CUdeviceptr is an integer, but hipDeviceptr_t is void *, which takes no arithmetic");
  Fix *fix = add_safe_fix(cx, finding, STR("Count in bytes"));
  if (is_sum) {
    fix_wrap(cx->arena, fix, range, STR("(char *)$0"));
    Span other = subtracted_pointer(cx, use + 1);
    if (!span_is_empty(other))
      fix_wrap(cx->arena, fix, span_range(source, other), STR("(char *)$0"));
    return;
  }
  Span statement = statement_around(source, use);
  if (statement.first != pointer.first || token_kind(source, statement.end - 1) != TOK_SEMICOLON) {
    finding->fixes.len = 0;
    return;
  }
  Range kept[] = {range, span_range(source, (Span){use + 2, statement.end - 1})};
  fix_rewrite(cx->arena, fix, (Range){range.start, kept[1].end},
              token_is(source, use + 1, "+=") ? STR("$0 = (char *)$0 + ($1)")
                                              : STR("$0 = (char *)$0 - ($1)"),
              kept, 2);
}

static void check_variables(RuleContext *cx, Str type, Map *seen) {
  const Source *source = cx->source;
  EACH_USE (use, source, type) {
    TokenId name = use + 1 + (token_kind(source, use + 1) == TOK_AMP);
    for (; token_is_identifier(source, name); name += 2) {
      if (map_add(cx->arena, seen, token_text(source, name)))
        EACH_USE (each, source, token_text(source, name)) check_use(cx, each);
      if (token_kind(source, name + 1) != TOK_COMMA) break;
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
