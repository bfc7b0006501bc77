#include "rules/device_library/thrust_tuple.h"

/* Their contents are types and constexpr functions, which Clang lets device code use. */
#define PORTABLE_HEADERS                                                                           \
  "array cassert cfloat climits cmath cstddef cstdint cstdlib functional initializer_list limits " \
  "optional ratio tuple type_traits utility version"

static bool needs_own_library(Str member) {
  return str_starts_with(member, STR("atomic")) || str_starts_with(member, STR("memory_order")) ||
         str_in(member,
                "barrier latch counting_semaphore binary_semaphore complex chrono span mdspan "
                "extents bit_cast popcount bitset variant");
}

static Fix *report_use(RuleContext *cx, Span span, uint32_t group) {
  claim_span(cx, span);
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(cx->source, span),
                            "%s does not include libcu++. Use the standard library, as Clang "
                            "allows this part of it in device code",
                            options_rocm_name(cx->arena, cx->options).ptr);
  Fix *fix = add_review_fix(
      cx, finding, STR("Use the standard library"),
      STR("check that device code calls only constexpr functions of the standard library"));
  fix->group = group;
  return fix;
}

static void check_includes(RuleContext *cx, uint32_t group) {
  Str folder = STR("cuda/std/");
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    Str name = cx->file->summary->includes.items[i].name;
    if (cx->file->resolved[i] || !str_starts_with(name, folder) ||
        !str_in(str_skip(name, folder.len), PORTABLE_HEADERS))
      continue;
    TokenId header = include_directive(cx->file, i)->operands.first;
    if (is_claimed(cx, header)) continue;
    uint32_t start = token_range(cx->source, header).start + 1;
    fix_replace(cx->arena, report_use(cx, span_of(header), group),
                (Range){start, start + (uint32_t)folder.len}, STR(""));
  }
}

/* These two macros expand to braces, so they can be replaced only as a pair. */
static void check_namespace_macros(RuleContext *cx, uint32_t group) {
  const Source *source = cx->source;
  TokenId end = source_first_use(source, STR("_LIBCUDACXX_END_NAMESPACE_STD"));
  EACH_USE (begin, source, STR("_LIBCUDACXX_BEGIN_NAMESPACE_STD")) {
    while (end && (end < begin || is_claimed(cx, end))) end = source->tokens[end].link;
    if (!end || token_in_directive(source, end)) return;
    if (!is_toolkit_use(cx, begin) || !is_toolkit_use(cx, end) ||
        source->tokens[begin].parent != source->tokens[end].parent ||
        source_branch_at(source, source->tokens[begin].start) !=
            source_branch_at(source, source->tokens[end].start))
      continue;
    Fix *fix = report_use(cx, span_of(begin), group);
    fix_replace(cx->arena, fix, token_range(source, begin), STR("namespace std {"));
    fix_replace(cx->arena, fix, token_range(source, end), STR("}"));
    claim(cx, end);
  }
}

static bool has_libhipcxx(const RuleContext *cx) {
  bool is_used = source_first_use(cx->source, STR("cuda"));
  VEC_EACH (const SummaryInclude, include, &cx->file->summary->includes)
    is_used |= str_starts_with(include->name, STR("cuda/"));
  /* The look-up may read the installed headers, which most files can do without. */
  if (!is_used && !source_first_use(cx->source, STR("_LIBCUDACXX_BEGIN_NAMESPACE_STD")))
    return false;
  return is_in_target(cx, STR("cuda/std/version"));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  check_thrust_tuples(cx);
  if (has_libhipcxx(cx)) return;
  uint32_t group = new_group(cx);
  check_includes(cx, group);
  EACH_USE (use, source, STR("cuda")) {
    TokenId member = token_after(source, match_sequence(source, use, "cuda :: std ::"));
    if (!token_is_identifier(source, member) || qualifier_of(source, use) || is_claimed(cx, use) ||
        needs_own_library(token_text(source, member)))
      continue;
    Span name = {use, member + 1};
    Fix *fix = report_use(cx, name, group);
    if (token_is(source, member, "identity")) { /* std::identity needs C++20 */
      fix_replace(cx->arena, fix, span_range(source, name), STR("hipls_identity"));
      fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("identity"), source->tokens[use].start);
      continue;
    }
    fix_replace(cx->arena, fix, span_range(source, (Span){use, name_after_scope(source, use)}),
                STR(""));
  }
  check_namespace_macros(cx, group);
}

const Rule rule_device_std = {
    .code = "device-std",
    .check = check,
};
