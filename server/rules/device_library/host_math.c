#include "edits/insertion_points.h"
#include "mappings/lists/device_only_math.h"
#include "model/spelled_types.h"
#include "model/unknown_specifiers.h"
#include "rules/device_library/replacement_call.h"

/* Without <math.h> the host finds none of the first five, and only C's versions of the rest. */
static const Str OVERLOADED[] = {
    STR_INIT("isnan"),    STR_INIT("isinf"), STR_INIT("isfinite"), STR_INIT("signbit"),
    STR_INIT("isnormal"), STR_INIT("abs"),   STR_INIT("fabs"),     STR_INIT("sqrt"),
    STR_INIT("exp"),      STR_INIT("log"),   STR_INIT("pow"),      STR_INIT("sin"),
    STR_INIT("cos"),      STR_INIT("floor"), STR_INIT("ceil"),
};

/* A fallback under an #if is meant for host compilers, and HIP's compiler does not see it. */
static bool is_defined_by_project(RuleContext *cx, Str name) {
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (!seen->declared->is_conditional || seen->declared->declares == DECLARES_MACRO) return true;
  return false;
}

static bool is_host_call(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, use);
  if (!function || !function->body || use < function->body || is_member_access(source, use) ||
      qualifier_of(source, use) || !is_called(source, use) ||
      parsed_file_is_off_limits(&cx->file->parsed, source->tokens[use].start))
    return false;
  unsigned flags = flags_around(cx->file, use);
  bool is_on_host = !(flags & (FUNCTION_KERNEL | FUNCTION_DEVICE));
  if (is_on_host && has_unknown_specifier(cx->file, function)) return false;
  return (is_on_host || flags & FUNCTION_HOST) && !local_declaration_of(cx->file, use) &&
         !is_defined_by_project(cx, token_text(source, use));
}

static void check_device_only(RuleContext *cx, const DeviceOnlyMathRow *row) {
  EACH_USE (use, cx->source, row->name)
    if (is_host_call(cx, use))
      replace_call(cx, use, (ReplacementCall){row->replacement, row->support},
                   "works only in device code in HIP");
}

/* C's version takes a double. For a float, it gives the same number if it does not round. */
static bool is_served_by_c(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Str name = token_text(source, use);
  if (str_starts_with(name, STR("is")) || str_is(name, "signbit")) return false;
  Call call = call_at(cx->arena, source, use);
  Type argument = type_of(cx->file, call_argument(&call, 0));
  if (!call.open) return false;
  if (str_is(name, "abs")) return type_rank(argument) == RANK_INT;
  if (type_is(argument, "double", 0)) return true;
  return str_in(name, "fabs floor ceil") && is_preceded_by(source, use, TOK_ASSIGN) &&
         token_kind(source, call_span(source, &call).end) == TOK_SEMICOLON &&
         token_is_identifier(source, use - 2) && !token_is(source, use - 3, "auto") &&
         type_rank(type_of_name(cx->file, use - 2));
}

static void check_header(RuleContext *cx) {
  TokenId first = 0;
  for (size_t i = 0; i < COUNT_OF(OVERLOADED); i++)
    EACH_USE (use, cx->source, OVERLOADED[i]) {
      if (first && use > first) break;
      if (is_host_call(cx, use) && !is_served_by_c(cx, use)) first = use;
    }
  Requirement header = {REQUIRES_INCLUDE, STR("math.h"), cx->source->tokens[first].start};
  if (!first || placement_has(cx->placement, &header) || uses_namespace(cx->file, STR("std")))
    return;
  VEC_EACH (const Included, file, &cx->file->included)
    VEC_EACH (const SummaryInclude, include, &file->summary->includes)
      if (str_is(include->name, "math.h") && !include->is_conditional && !file->is_conditional)
        return;
  Finding *finding = report(cx, SEVERITY_INFORMATION, token_range(cx->source, first),
                            "nvcc includes math.h implicitly, but HIP's compiler does not. Include "
                            "it, so that host code finds every overload of %.*s",
                            STR_ARG(token_text(cx->source, first)));
  fix_require(cx->arena, add_safe_fix(cx, finding, STR("Include math.h")), header.kind, header.name,
              header.needed_at);
}

static void check(RuleContext *cx) {
  if (cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_DEVICE_HEADER) return;
  for (size_t i = 0; i < COUNT_OF(DEVICE_ONLY_MATH); i++)
    check_device_only(cx, &DEVICE_ONLY_MATH[i]);
  check_header(cx);
}

const Rule rule_host_math = {
    .code = "host-math",
    .check = check,
};
