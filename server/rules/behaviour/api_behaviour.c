#include "rules/rename_fix.h"

static Str difference(RuleContext *cx, const Mapping *row) {
  return str_format(cx->arena, "%.*s acts differently on AMD. %.*s", STR_ARG(row->hip),
                    STR_ARG(row->note));
}

/* A hint, as code that was written for HIP has these names too. */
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
        report_text(cx, SEVERITY_HINT, token_range(source, use), difference(cx, row))->subject =
            row->cuda;
  }
}

/* A HIP function that always fails on AMD, and the support code that succeeds in its place. */
typedef struct {
  const char *hip, *replacement, *support;
  size_t limit_place; /* it fails only if this argument, counted from 1, is the printf limit */
} FailingCall;

static const FailingCall FAILING_CALLS[] = {
    {"hipProfilerStart", "hipls_profiler_start", "profiler_control", 0},
    {"hipProfilerStop", "hipls_profiler_stop", "profiler_control", 0},
    {"hipDeviceSetLimit", "hipls_set_printf_limit", "printf_limit", 1},
    {"hipDeviceGetLimit", "hipls_get_printf_limit", "printf_limit", 2},
};

/* The enumerator alone, with or without a scope. */
static bool is_printf_limit(RuleContext *cx, Span argument) {
  Span bare = strip_parentheses(cx->source, argument);
  if (span_is_empty(bare)) return false;
  for (TokenId id = bare.first; id < span_last(bare); id++)
    if (!token_is(cx->source, id, "::") && !token_is(cx->source, id + 1, "::")) return false;
  const Mapping *row = parsed_file_row(&cx->file->parsed, span_last(bare));
  return row && str_is(row->hip, "hipLimitPrintfFifoSize");
}

static void replace_failing_call(RuleContext *cx, const CudaName *name,
                                 const FailingCall *failing) {
  Call call = call_at(cx->arena, cx->source, name->token);
  size_t place = failing->limit_place;
  if (is_declaration(cx->file, name->token) ||
      (place && (call.arguments.len != 2 || !is_printf_limit(cx, call_argument(&call, place - 1)))))
    return;
  Finding *finding = report_name(
      cx, name, SEVERITY_WARNING,
      str_format(cx->arena,
                 "%s always fails on AMD%s, which ends a program that checks the status. Use %s, "
                 "which the fix adds",
                 failing->hip, place ? " for the printf buffer" : "", failing->replacement));
  Str replacement = str_from(failing->replacement);
  Range range = token_range(cx->source, name->token);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement));
  claim(cx, name->token);
  fix_replace(cx->arena, fix, range, replacement);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(failing->support), range.start);
  if (!place) return;
  claim_span(cx, call_argument(&call, place - 1));
  fix_delete_argument(cx->arena, fix, cx->source, &call.arguments, place - 1);
}

static void check(RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names) {
    if (is_claimed(cx, name->token) || is_in_condition(cx, name->token)) continue;
    for (size_t i = 0; i < COUNT_OF(FAILING_CALLS); i++)
      if (str_is(name->row->hip, FAILING_CALLS[i].hip))
        replace_failing_call(cx, name, &FAILING_CALLS[i]);
    if (name->row->fit == FIT_BEHAVIOUR && !is_claimed(cx, name->token))
      report_name(cx, name, SEVERITY_WARNING, difference(cx, name->row));
  }
  check_ported(cx);
}

const Rule rule_api_behaviour = {
    .code = "api-behaviour",
    .check = check,
};
