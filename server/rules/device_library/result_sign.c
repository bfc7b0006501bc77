#include "model/spelled_types.h"
#include "rules/context.h"
#include "syntax/evaluate.h"

typedef struct {
  Str name;
  const char *type; /* of CUDA's result */
  bool is_small;    /* never 2^31 or more, so both types hold its value */
} Intrinsic;

static const Intrinsic INTRINSICS[] = {
    {STR_INIT("__popc"), "int", true},
    {STR_INIT("__popcll"), "int", true},
    {STR_INIT("__umul24"), "unsigned", false},
    {STR_INIT("__fns"), "unsigned", false},
};

static bool is_32_bits(Type type) {
  return type_rank(type) == RANK_INT || type_rank(type) == RANK_UNSIGNED;
}

/* Unknown for a variable, as in `if (n) __popc(x)` or `count(__popc(x))`. */
static Type cast_type(RuleContext *cx, Span spelt) {
  return written_type(cx->source, spelt).name.len ? parameter_type(cx->file, spelt) : (Type){0};
}

/* The `int` of `int(` or `static_cast<int>(`, by the parenthesis. */
static Span type_before(const Source *source, TokenId open) {
  TokenId less = template_start(source, open - 1);
  return less && token_is(source, less - 1, "static_cast") ? (Span){less + 1, open - 1}
                                                           : span_of(token_before(source, open));
}

/* `(int)call`, `int(call)` or `static_cast<int>(call)`, to a type that hides the difference. */
static bool is_cast(RuleContext *cx, const Intrinsic *intrinsic, Span call) {
  const Source *source = cx->source;
  TokenId before = token_before(source, call.first);
  Span spelt = {0};
  if (token_kind(source, before) == TOK_RPAREN)
    spelt = span_inside(source, token_partner(source, before));
  else if (token_kind(source, before) == TOK_LPAREN && token_partner(source, before) == call.end)
    spelt = type_before(source, before);
  Type type = span_is_empty(spelt) ? (Type){0} : cast_type(cx, spelt);
  return intrinsic->is_small ? type_rank(type) != RANK_NONE : is_32_bits(type);
}

static bool is_ring_operator(TokenKind kind) {
  return kind == TOK_PLUS || kind == TOK_MINUS || kind == TOK_STAR;
}

/* Whether the operand is one of these calls, or has at most 32 bits. */
static bool is_narrow_operand(RuleContext *cx, Span operand) {
  for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++)
    if (str_eq(token_text(cx->source, operand.first), INTRINSICS[i].name) &&
        token_skip(cx->source, operand.first + 1) == operand.end)
      return true;
  return is_32_bits(type_of(cx->file, operand));
}

/* Widens `*value` to the sum or product around it. False if an operand may be wider than int. */
static bool widen_to_sum(RuleContext *cx, Span *value) {
  const Source *source = cx->source;
  enum { MOST_OPERANDS = 16 };
  for (int count = 0; count < MOST_OPERANDS; count++) {
    bool is_before = is_ring_operator(token_kind(source, value->first - 1));
    if (!is_before && !is_ring_operator(token_kind(source, value->end))) return true;
    Span operand =
        is_before ? operand_before(source, value->first - 1) : operand_after(source, value->end);
    if (span_is_empty(operand) || !is_narrow_operand(cx, operand)) return false;
    if (is_before)
      value->first = operand.first;
    else
      value->end = operand.end;
  }
  return false;
}

static bool ends_statement(const Source *source, TokenId id) {
  return token_kind(source, id) == TOK_SEMICOLON || token_kind(source, id) == TOK_COMMA;
}

static Span assigned_target(RuleContext *cx, TokenId assignment) {
  TokenId name = assignment - 1;
  if (token_is_identifier(cx->source, name) && is_declaration(cx->file, name)) return span_of(name);
  Span target = operand_before(cx->source, assignment);
  while (is_preceded_by(cx->source, target.first, TOK_STAR)) target.first--;
  return target;
}

static bool is_auto(RuleContext *cx, Span target) {
  TokenId name = sole_identifier(cx->source, target);
  return name && is_declaration(cx->file, name) &&
         str_is(declarator_type(cx->source, name).name, "auto");
}

/* Whether the code does the same for a signed and an unsigned result. */
static bool is_indifferent(RuleContext *cx, const Intrinsic *intrinsic, Span call) {
  const Source *source = cx->source;
  if (is_cast(cx, intrinsic, call)) return true;
  Span value = call;
  if (!widen_to_sum(cx, &value)) return false;
  bool keeps_value = intrinsic->is_small && value.first == call.first && value.end == call.end;
  TokenId before = value.first - 1;
  if (keeps_value && token_kind(source, before) == TOK_LBRACKET &&
      token_partner(source, before) == value.end)
    return true;
  if (!ends_statement(source, value.end)) return false;
  if (follows_word(source, value.first, "= += -= *= |= &= ^=")) {
    Span target = assigned_target(cx, before);
    return !is_auto(cx, target) && (keeps_value || is_32_bits(type_of(cx->file, target)));
  }
  const Function *function = source_function_of(source, before);
  if (!function || !token_is(source, before, "return")) return false;
  /* A lambda's result may have the type of the value. */
  Type result = declarator_type(source, function->name);
  return source->tokens[before].parent == function->body && is_32_bits(result);
}

/* A difference that is then widened or compared, so that a value below 0 turns into a huge one. */
static bool is_likely_wrong(RuleContext *cx, Span call) {
  const Source *source = cx->source;
  Span value = call;
  widen_to_sum(cx, &value);
  bool subtracts = false;
  for (TokenId at = value.first; at < value.end; at = token_skip(source, at))
    subtracts |= token_kind(source, at) == TOK_MINUS;
  if (!subtracts) return false;
  if (follows_word(source, value.first, "< <= > >=") ||
      binary_precedence(token_kind(source, value.end)) == binary_precedence(TOK_LT))
    return true;
  return follows_word(source, value.first, "= += -=") &&
         type_rank(type_of(cx->file, assigned_target(cx, value.first - 1))) >= RANK_LONG;
}

static void check_use(RuleContext *cx, const Intrinsic *intrinsic, TokenId use) {
  const Source *source = cx->source;
  if (!is_called(source, use) || !call_open(source, use) || !is_toolkit_name(cx->file, use) ||
      is_declaration(cx->file, use) || mapping_is_exempt(cx->options->mappings, intrinsic->name))
    return;
  Span call = {qualified_start(source, use), token_skip(source, use + 1)};
  if (is_indifferent(cx, intrinsic, call)) return;
  bool is_likely = intrinsic->is_small && is_likely_wrong(cx, call);
  Finding *finding =
      report(cx, is_likely ? SEVERITY_WARNING : SEVERITY_INFORMATION, token_range(source, use),
             "HIP's %.*s returns %s, whereas CUDA's returns %s. Cast the result",
             STR_ARG(intrinsic->name), intrinsic->is_small ? "unsigned" : "int", intrinsic->type);
  finding->subject = intrinsic->name;
  Fix *fix = add_safe_fix(cx, finding, str_format(cx->arena, "Cast it to %s", intrinsic->type));
  fix_insert(cx->arena, fix, source->tokens[call.first].start,
             str_format(cx->arena, "(%s)", intrinsic->type));
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++)
    EACH_USE (use, cx->source, INTRINSICS[i].name) check_use(cx, &INTRINSICS[i], use);
}

const Rule rule_result_sign = {
    .code = "result-sign",
    .check = check,
};
