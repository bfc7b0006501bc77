#include "engine/types.h"

/* The project's overloads for vectors do not take numbers. */
static bool is_vector_overload(const Fact *fact) {
  return fact->declares == DECLARES_FUNCTION && !(fact->function_flags & FUNCTION_TEMPLATE) &&
         vector_length(fact->type.name, NULL);
}

typedef struct {
  bool takes_numbers; /* the project, or namespace std, has a version for any number */
  bool takes_vectors;
} Rivals;

static Rivals find_rivals(Context *cx, Str name) {
  Rivals rivals = {uses_namespace(cx, STR("std"))};
  SeenFactVec facts = facts_named(cx, name);
  VEC_EACH (const SeenFact, seen, &facts) {
    const Fact *fact = seen->fact;
    if (is_vector_overload(fact))
      rivals.takes_vectors = true;
    else if (fact->declares == DECLARES_MACRO || fact->declares == DECLARES_FUNCTION)
      rivals.takes_numbers |= !fact->is_member && (!fact->is_conditional || !fact->type.name.len ||
                                                   (fact->function_flags & FUNCTION_TEMPLATE));
  }
  EACH_USE (use, cx->source, name)
    rivals.takes_numbers |=
        qualifier_of(cx->source, use) &&
        token_keyword(cx->source, qualified_start(cx->source, use) - 1) == KW_USING;
  return rivals;
}

static bool is_method_call(Context *cx, TokenId use) {
  SeenFactVec facts = facts_named(cx, token_text(cx->source, use));
  VEC_EACH (const SeenFact, seen, &facts)
    if (seen->fact->is_member) return is_own_name(cx, use);
  return false;
}

static bool is_no_number(const Source *source, Type type) {
  if (!type.name.len || type_rank(type)) return false;
  TokenId first = source_first_use(source, type.name);
  TokenKind before = first > 2 ? token_kind(source, first - 2) : TOK_END;
  bool is_template_parameter = (before == TOK_LT || before == TOK_COMMA) &&
                               str_in(token_text(source, first - 1), "class typename");
  return !is_template_parameter;
}

static void check_call(Context *cx, TokenId use, Rivals rivals) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, use);
  if (!function || use < function->body || !function->body || is_member_access(source, use) ||
      qualifier_of(source, use) || token_kind(source, use + 1) != TOK_LPAREN)
    return;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 2 || local_declaration_of(cx, use) || is_method_call(cx, use) ||
      token_is_identifier(source, use - 1) || token_keyword(source, use - 1) == KW_BUILTIN_TYPE)
    return;
  Type left = type_of(cx, call.arguments.items[0]), right = type_of(cx, call.arguments.items[1]);
  Rank a = type_rank(left), b = type_rank(right), widest = a > b ? a : b;
  if (a == RANK_INT && b == RANK_INT) return;
  if (runs_only_on_device(flags_around(cx, use)) || is_no_number(source, left) ||
      is_no_number(source, right) || (widest == RANK_NONE && rivals.takes_vectors))
    return;

  Str name = token_text(source, use);
  Range range = token_range(source, use);
  Finding *finding =
      widest >= RANK_LONG
          ? report(cx, SEVERITY_WARNING, range,
                   "On the host, HIP's %.*s takes only int, so this %.*s is cut without a word",
                   STR_ARG(name), STR_ARG((a > b ? left : right).name))
          : report(cx, SEVERITY_INFORMATION, range,
                   "On the host, HIP's %.*s takes only int; hipls_%.*s takes any number",
                   STR_ARG(name), STR_ARG(name));
  finding->subject = name;
  Str replacement = str_concat(cx->arena, STR("hipls_"), name);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement));
  fix_replace(cx->arena, fix, range, replacement);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("min_max"), range.start);
}

static void check(Context *cx) {
  static const Str NAMES[] = {STR_INIT("min"), STR_INIT("max")};
  if (cx->kind != FILE_DEVICE_UNIT && cx->kind != FILE_DEVICE_HEADER) return;
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
    if (!source_first_use(cx->source, NAMES[i])) continue;
    Rivals rivals = find_rivals(cx, NAMES[i]);
    EACH_USE (use, cx->source, NAMES[i])
      if (!rivals.takes_numbers) check_call(cx, use, rivals);
  }
}

const Rule rule_host_min_max = {
    .code = "host-min-max",
    .summary = "In host code, HIP's global `min` and `max` take only `int`.",
    .explanation =
        "CUDA has them for every arithmetic type. HIP converts both arguments to `int`\n"
        "without a word, so sizes above 2 GiB and all fractions are lost. The fix calls a\n"
        "function that keeps the type. It is a warning where a wider type is in sight, and a\n"
        "plain rename where the types are unknown. Calls that find `std::min` or the\n"
        "project's own are left alone.",
    .before = "#include <cuda_runtime.h>\n"
              "size_t nextChunk(size_t left, size_t room) { return min(left, room); }\n",
    .after = "size_t nextChunk(size_t left, size_t room) { return hipls_min(left, room); }\n",
    .check = check,
};
