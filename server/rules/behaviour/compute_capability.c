#include "model/spelled_types.h"
#include "rules/context.h"

static bool is_output_call(Str name) {
  static const Str PARTS[] = {STR_INIT("print"),    STR_INIT("PRINT"), STR_INIT("log"),
                              STR_INIT("LOG"),      STR_INIT("Log"),   STR_INIT("format"),
                              STR_INIT("to_string")};
  for (size_t i = 0; i < COUNT_OF(PARTS); i++)
    if (str_contains(name, PARTS[i])) return true;
  return false;
}

/* Whether the value is used, rather than printed or assigned to. */
static bool affects_behaviour(const Source *source, Span value) {
  TokenKind before = token_kind(source, value.first - 1), after = token_kind(source, value.end);
  if (after == TOK_ASSIGN || before == TOK_AMP) return false;
  if (before == TOK_SHL && token_kind(source, source->tokens[value.first].parent) == TOK_LBRACE)
    return false;
  TokenId callee = enclosing_callee(source, value.first);
  return !callee || !is_output_call(token_text(source, callee));
}

/* `major >= 3` and `major == 9999` have the same result on every GPU in use, of either vendor. */
static bool is_same_on_every_gpu(RuleContext *cx, Span value) {
  const Source *source = cx->source;
  int equality = binary_precedence(TOK_EQ), order = binary_precedence(TOK_LT);
  int after = binary_precedence(token_kind(source, value.end));
  Span bound = operand_after(source, value.end);
  if ((after != equality && after != order) ||
      binary_precedence(token_kind(source, value.first - 1)) > order ||
      binary_precedence(token_kind(source, bound.end)) > order)
    return false;
  Value number = constant_value(cx->file, bound);
  return number.is_known && (number.number < 6 || number.number > 99);
}

static void report_use(RuleContext *cx, Span value, uint32_t *reported_until) {
  const Source *source = cx->source;
  if (value.first < *reported_until || !affects_behaviour(source, value) ||
      is_same_on_every_gpu(cx, value) ||
      vendor_branch_of(&cx->file->parsed, value.first)->is_for_amd)
    return;
  TokenId outer = value.first;
  while (token_kind(source, source->tokens[outer].parent) == TOK_LPAREN)
    outer = source->tokens[outer].parent;
  *reported_until =
      outer == value.first ? statement_around(source, outer).end : token_skip(source, outer);
  report(cx, SEVERITY_WARNING, span_range(source, value),
         "On AMD this value comes from the gfx number and is not a compute capability: gfx90a "
         "reports 9, as Hopper does. Query the feature that you need, or read gcnArchName");
}

static void check_fields(RuleContext *cx) {
  const Source *source = cx->source;
  uint32_t reported_until = 0;
  EACH_USE (use, source, STR("major")) {
    if (!is_member_access(source, use)) continue;
    Span object = object_of(source, use);
    if (str_in(type_of(cx->file, object).name, "cudaDeviceProp hipDeviceProp_t"))
      report_use(cx, (Span){object.first, use + 1}, &reported_until);
  }
}

/* cudaDeviceGetAttribute(&major, …): the variable's later uses. */
static void check_query(RuleContext *cx, TokenId attribute) {
  const Source *source = cx->source;
  TokenId variable = token_before(source, token_before(source, attribute));
  if (!is_preceded_by(source, attribute, TOK_COMMA) || !token_is_identifier(source, variable) ||
      !is_preceded_by(source, variable, TOK_AMP))
    return;
  TokenId declaration = local_declaration_of(cx->file, variable);
  uint32_t reported_until = 0;
  Span scope = declaration ? local_scope(source, declaration) : (Span){0};
  for (TokenId use = source->tokens[variable].link; use && use < scope.end;
       use = source->tokens[use].link) {
    if (local_declaration_of(cx->file, use) != declaration) continue;
    if (is_preceded_by(source, use, TOK_AMP)) break; /* another query overwrites it */
    report_use(cx, span_of(use), &reported_until);
  }
}

static void check(RuleContext *cx) {
  static const Str ATTRIBUTES[] = {STR_INIT("cudaDevAttrComputeCapabilityMajor"),
                                   STR_INIT("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"),
                                   STR_INIT("hipDeviceAttributeComputeCapabilityMajor")};
  check_fields(cx);
  for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
    EACH_USE (use, cx->source, ATTRIBUTES[i]) check_query(cx, use);
}

const Rule rule_compute_capability = {
    .code = "compute-capability",
    .check = check,
};
