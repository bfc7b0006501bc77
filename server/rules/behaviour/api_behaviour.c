#include "rules/corrections.h"
#include "rules/rename_fix.h"

static Str difference(RuleContext *cx, const Mapping *row) {
  return str_format(cx->arena, "%.*s acts differently on AMD. %.*s", STR_ARG(row->hip),
                    STR_ARG(row->note));
}

/* The difference stays when the name has been ported. */
static void check_ported(RuleContext *cx) {
  const Source *source = cx->source;
  NamePairVec pairs = mapping_behaviour_pairs(cx->arena, cx->options->mappings);
  Map seen = {0};
  VEC_EACH (const NamePair, pair, &pairs) {
    if (!source_first_use(source, pair->hip)) continue;
    const Mapping *row = find_row(cx->arena, cx->options, pair->cuda);
    if (!row || row->fit != FIT_BEHAVIOUR || !row_renames(row) || !str_eq(row->hip, pair->hip) ||
        !map_add(cx->arena, &seen, pair->hip))
      continue;
    EACH_USE (use, source, pair->hip)
      if (is_toolkit_use(cx, use) && !is_in_condition(cx, use) && !is_declaration(cx->file, use))
        report_text(cx, SEVERITY_WARNING, token_range(source, use), difference(cx, row))->subject =
            row->cuda;
  }
}

/* A call that fails for the printf limit, and the support code that succeeds in its place. */
typedef struct {
  const char *hip, *replacement;
  size_t limit_place; /* among the arguments, from 0 */
} LimitCall;

static const LimitCall LIMIT_CALLS[] = {
    {"hipDeviceSetLimit", "hipls_set_printf_limit", 0},
    {"hipDeviceGetLimit", "hipls_get_printf_limit", 1},
};

/* The enumerator alone, with or without a scope. */
static bool is_printf_limit(RuleContext *cx, Span argument) {
  Span bare = strip_parentheses(cx->source, argument);
  if (span_is_empty(bare)) return false;
  for (TokenId id = bare.first; id < span_last(bare); id++)
    if (!token_is(cx->source, id, "::") && !token_is(cx->source, id + 1, "::")) return false;
  return str_in(token_text(cx->source, span_last(bare)),
                "cudaLimitPrintfFifoSize CU_LIMIT_PRINTF_FIFO_SIZE hipLimitPrintfFifoSize");
}

static void replace_limit_call(RuleContext *cx, TokenId name, const LimitCall *failing) {
  Call call = call_at(cx->arena, cx->source, name);
  Span limit = call_argument(&call, failing->limit_place);
  if (is_claimed(cx, name) || is_declaration(cx->file, name) || call.arguments.len != 2 ||
      !is_printf_limit(cx, limit))
    return;
  Range range = token_range(cx->source, name);
  Finding *finding = report(cx, SEVERITY_WARNING, range,
                            "%s always fails on AMD for the printf buffer, which ends a program "
                            "that checks the status. Use %s, which the fix adds",
                            failing->hip, failing->replacement);
  finding->subject = token_text(cx->source, name);
  Str replacement = str_from(failing->replacement);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement));
  claim(cx, name);
  claim_span(cx, limit);
  fix_replace(cx->arena, fix, range, replacement);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("printf_limit"), range.start);
  fix_delete_argument(cx->arena, fix, cx->source, &call.arguments, failing->limit_place);
}

static void check_limit_calls(RuleContext *cx, const LimitCall *failing) {
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (str_is(name->row->hip, failing->hip)) replace_limit_call(cx, name->token, failing);
  EACH_USE (use, cx->source, str_from(failing->hip))
    if (is_toolkit_use(cx, use)) replace_limit_call(cx, use, failing);
}

static void check(RuleContext *cx) {
  check_corrections(cx);
  for (size_t i = 0; i < COUNT_OF(LIMIT_CALLS); i++) check_limit_calls(cx, &LIMIT_CALLS[i]);
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (name->row->fit == FIT_BEHAVIOUR && !is_claimed(cx, name->token) &&
        !is_in_condition(cx, name->token) && !is_known_to_be_right(cx, name->token))
      report_name(cx, name, SEVERITY_WARNING, difference(cx, name->row));
  check_ported(cx);
}

const Rule rule_api_behaviour = {
    .code = "api-behaviour",
    .check = check,
};
