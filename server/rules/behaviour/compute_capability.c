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

/* Whether the value steers something, rather than being shown or set. */
static bool decides(const Source *source, Span value) {
  TokenKind before = token_kind(source, value.first - 1), after = token_kind(source, value.end);
  if (after == TOK_ASSIGN || before == TOK_AMP) return false;
  if (before == TOK_SHL && token_kind(source, source->tokens[value.first].parent) == TOK_LBRACE)
    return false;
  TokenId callee = callee_of(source, source->tokens[value.first].parent);
  return !callee || !is_output_call(token_text(source, callee));
}

/* `major >= 3` and `major == 9999` come out alike on every GPU in use, of either vendor. */
static bool is_settled(RuleContext *cx, Span value) {
  const Source *source = cx->source;
  int equality = binary_precedence(TOK_EQ), order = binary_precedence(TOK_LT);
  int after = binary_precedence(token_kind(source, value.end));
  Span bound = {value.end + 1, postfix_end(source, value.end + 1)};
  if ((after != equality && after != order) ||
      binary_precedence(token_kind(source, value.first - 1)) > order ||
      binary_precedence(token_kind(source, bound.end)) > order)
    return false;
  Value number = constant_value(cx->file, bound);
  return number.is_known && (number.number < 6 || number.number > 99);
}

static void report_use(RuleContext *cx, Span value, uint32_t *reported_until) {
  const Source *source = cx->source;
  if (value.first < *reported_until || !decides(source, value) || is_settled(cx, value) ||
      vendor_branch_of(&cx->file->parsed, value.first)->is_for_amd)
    return;
  TokenId outer = value.first;
  while (token_kind(source, source->tokens[outer].parent) == TOK_LPAREN)
    outer = source->tokens[outer].parent;
  *reported_until =
      outer == value.first ? statement_around(source, outer).end : token_skip(source, outer);
  report(cx, SEVERITY_WARNING, span_range(source, value),
         "On AMD this is no compute capability: it follows the gfx number, so gfx90a passes for a "
         "Hopper. Ask for the feature itself, or read gcnArchName");
}

static void check_fields(RuleContext *cx) {
  const Source *source = cx->source;
  uint32_t reported_until = 0;
  EACH_USE (use, source, STR("major")) {
    if (!is_member_access(source, use)) continue;
    Span object = {postfix_start(source, use - 1), use - 1};
    if (str_in(type_of(cx->file, object).name, "cudaDeviceProp hipDeviceProp_t"))
      report_use(cx, (Span){object.first, use + 1}, &reported_until);
  }
}

/* cudaDeviceGetAttribute(&major, …): the variable's later uses. */
static void check_query(RuleContext *cx, TokenId attribute) {
  const Source *source = cx->source;
  TokenId variable = attribute - 2;
  if (token_kind(source, attribute - 1) != TOK_COMMA || !token_is_identifier(source, variable) ||
      token_kind(source, variable - 1) != TOK_AMP)
    return;
  TokenId declaration = local_declaration_of(cx->file, variable);
  uint32_t reported_until = 0;
  Span scope = declaration ? local_scope(source, declaration) : (Span){0};
  for (TokenId use = source->tokens[variable].link; use && use < scope.end;
       use = source->tokens[use].link) {
    if (local_declaration_of(cx->file, use) != declaration) continue;
    if (token_kind(source, use - 1) == TOK_AMP) break; /* another query takes over */
    report_use(cx, (Span){use, use + 1}, &reported_until);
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
