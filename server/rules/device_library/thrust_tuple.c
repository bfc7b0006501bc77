#include "rules/device_library/thrust_tuple.h"

#define IN_THRUST "tuple make_tuple get tie tuple_element tuple_size"

/* Thrust lacks these, or its `get` does not take them. */
#define ONLY_IN_STD                                                                                \
  "apply array forward_as_tuple ignore make_from_tuple make_pair pair tuple_cat tuple_element_t "  \
  "tuple_size_v variant"

static bool zips(const Source *source) {
  static const Str NAMES[] = {STR_INIT("zip_iterator"), STR_INIT("make_zip_iterator"),
                              STR_INIT("zip_function"), STR_INIT("make_zip_function")};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (source_first_use(source, NAMES[i])) return true;
  return false;
}

/* The `name` of `cuda::std::name`. */
static TokenId std_member(const Source *source, TokenId cuda) {
  return qualifier_of(source, cuda)
             ? 0
             : token_after(source, match_sequence(source, cuda, "cuda :: std ::"));
}

static void replace(RuleContext *cx, Span whole, Range range, Str text, uint32_t group) {
  claim_span(cx, whole);
  Finding *finding =
      report(cx, SEVERITY_ERROR, span_range(cx->source, whole),
             "rocThrust's zip iterators take only Thrust's own tuple. Use thrust::tuple");
  Fix *fix = add_safe_fix(cx, finding, STR("Use Thrust's tuple"));
  fix->group = group;
  fix_replace(cx->arena, fix, range, text);
}

void check_thrust_tuples(RuleContext *cx) {
  const Source *source = cx->source;
  if (!zips(source)) return;
  EACH_USE (use, source, STR("cuda")) {
    TokenId member = std_member(source, use);
    if (member ? str_in(token_text(source, member), ONLY_IN_STD)
               : match_sequence(source, use, "cuda :: std") != 0)
      return;
  }
  uint32_t group = new_group(cx);
  EACH_USE (use, source, STR("cuda")) {
    TokenId member = std_member(source, use);
    if (member && str_in(token_text(source, member), IN_THRUST))
      replace(cx, (Span){use, member + 1}, span_range(source, (Span){use, member - 1}),
              STR("thrust"), group);
  }
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    if (cx->file->resolved[i] ||
        !str_is(cx->file->summary->includes.items[i].name, "cuda/std/tuple"))
      continue;
    TokenId header = include_directive(cx->file, i)->operands.first;
    replace(cx, span_of(header), token_range(source, header), STR("<thrust/tuple.h>"), group);
  }
}

static bool includes_thrust_tuple(const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (str_is(include->name, "thrust/tuple.h")) return true;
  return false;
}

bool specialises_thrust_tuple(const RuleContext *cx, Span contents) {
  const Source *source = cx->source;
  bool is_in_sight = includes_thrust_tuple(cx->file->summary), specialises = false;
  VEC_EACH (const Included, included, &cx->file->included)
    is_in_sight |= includes_thrust_tuple(included->summary);
  for (TokenId at = contents.first; at < contents.end; at = token_skip(source, at)) {
    if (!follows_word(source, at, "struct class") || !is_followed_by(source, at, TOK_LT)) continue;
    if (!str_in(token_text(source, at), "tuple_size tuple_element")) return false;
    specialises = true;
  }
  return is_in_sight && specialises;
}
