#include "model/spelled_types.h"
#include "rules/context.h"

/* The project's overloads for vectors do not take numbers. */
static bool is_vector_overload(const Declared *declared) {
  return declared->declares == DECLARES_FUNCTION &&
         !(declared->function_flags & FUNCTION_TEMPLATE) &&
         vector_length(declared->type.name, NULL);
}

typedef struct {
  bool takes_numbers;    /* the project has a version for any number */
  bool takes_same_types; /* std's version is visible, for two numbers of one type */
  bool takes_vectors;
} Overloads;

static Overloads find_overloads(RuleContext *cx, Str name) {
  Overloads overloads = {.takes_same_types = uses_namespace(cx->file, STR("std"))};
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    if (is_vector_overload(declared))
      overloads.takes_vectors = true;
    else if (declared->declares == DECLARES_MACRO || declared->declares == DECLARES_FUNCTION)
      overloads.takes_numbers |=
          !declared->is_member && (!declared->is_conditional || !declared->type.name.len ||
                                   (declared->function_flags & FUNCTION_TEMPLATE));
  }
  EACH_USE (use, cx->source, name)
    overloads.takes_same_types |=
        qualifier_of(cx->source, use) &&
        follows_keyword(cx->source, qualified_start(cx->source, use), KW_USING);
  return overloads;
}

static bool calls_own_method(RuleContext *cx, TokenId use) {
  VisibleVec declarations = lookup_declared(cx->file, token_text(cx->source, use));
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member) return is_own_name(cx->file, use);
  return false;
}

static bool is_no_number(const Source *source, Type type) {
  if (!type.name.len || type_rank(type)) return false;
  TokenId first = source_first_use(source, type.name);
  TokenId keyword = token_before(source, first);
  bool is_template_parameter =
      follows_word(source, first, "class typename") &&
      (is_preceded_by(source, keyword, TOK_LT) || is_preceded_by(source, keyword, TOK_COMMA));
  return !is_template_parameter;
}

static Finding *report_on_host(RuleContext *cx, TokenId use, Type left, Type right,
                               Overloads overloads) {
  const Source *source = cx->source;
  Rank a = type_rank(left), b = type_rank(right), widest = a > b ? a : b;
  if ((cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_DEVICE_HEADER) ||
      overloads.takes_same_types || (a == RANK_INT && b == RANK_INT) ||
      is_no_number(source, left) || is_no_number(source, right) ||
      (widest == RANK_NONE && overloads.takes_vectors))
    return NULL;
  Str name = token_text(source, use);
  Range range = token_range(source, use);
  return widest >= RANK_LONG
             ? report(cx, SEVERITY_WARNING, range,
                      "On the host, HIP's %.*s takes only int, so this %.*s is silently truncated. "
                      "Use hipls_%.*s, which keeps the type",
                      STR_ARG(name), STR_ARG((a > b ? left : right).name), STR_ARG(name))
             : report(
                   cx, SEVERITY_INFORMATION, range,
                   "On the host, HIP's %.*s takes only int. Use hipls_%.*s, which takes any number",
                   STR_ARG(name), STR_ARG(name));
}

static bool is_integer(Type type) { return type_rank(type) && type_rank(type) < RANK_FLOAT; }

/* A double does not compile as an index or with %, and it changes the result of a division. */
static Severity severity_of_double(const Source *source, Span call) {
  TokenKind before = token_kind(source, call.first - 1), after = token_kind(source, call.end);
  if (token_kind(source, source->tokens[call.first].parent) == TOK_LBRACKET ||
      before == TOK_PERCENT || after == TOK_PERCENT)
    return SEVERITY_ERROR;
  return before == TOK_SLASH || after == TOK_SLASH ? SEVERITY_WARNING : SEVERITY_INFORMATION;
}

static Finding *report_on_device(RuleContext *cx, const Call *call, Type left, Type right) {
  const Source *source = cx->source;
  if (!is_integer(left) || !is_integer(right) || str_eq(left.name, right.name)) return NULL;
  return report(cx, severity_of_double(source, call_span(source, call)),
                token_range(source, call->name),
                "For %.*s and %.*s, HIP's %.*s returns a double, whereas CUDA's returns an "
                "integer. Use hipls_%.*s, which keeps the type",
                STR_ARG(left.name), STR_ARG(right.name), STR_ARG(token_text(source, call->name)),
                STR_ARG(token_text(source, call->name)));
}

static void check_call(RuleContext *cx, TokenId use, Overloads overloads) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, use);
  if (!function || use < function->body || !function->body || is_member_access(source, use) ||
      qualifier_of(source, use) || !is_called(source, use))
    return;
  unsigned flags = flags_around(cx->file, use);
  bool is_on_device = flags & (FUNCTION_KERNEL | FUNCTION_DEVICE);
  if (!is_on_device && overloads.takes_same_types) return;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 2 || local_declaration_of(cx->file, use) || calls_own_method(cx, use) ||
      token_is_identifier(source, token_before(source, use)) ||
      follows_keyword(source, use, KW_BUILTIN_TYPE))
    return;
  Type left = type_of(cx->file, call.arguments.items[0]),
       right = type_of(cx->file, call.arguments.items[1]);
  Finding *finding =
      runs_only_on_device(flags) ? NULL : report_on_host(cx, use, left, right, overloads);
  if (!finding && is_on_device) finding = report_on_device(cx, &call, left, right);
  if (!finding) return;
  finding->subject = token_text(source, use);
  Str replacement = str_concat(cx->arena, STR("hipls_"), finding->subject);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement));
  fix_replace(cx->arena, fix, finding->range, replacement);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("min_max"), finding->range.start);
}

static void check(RuleContext *cx) {
  static const Str NAMES[] = {STR_INIT("min"), STR_INIT("max")};
  if (cx->file->kind != FILE_DEVICE_HEADER && !is_gpu_code(cx)) return;
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
    if (!source_first_use(cx->source, NAMES[i])) continue;
    Overloads overloads = find_overloads(cx, NAMES[i]);
    EACH_USE (use, cx->source, NAMES[i])
      if (!overloads.takes_numbers) check_call(cx, use, overloads);
  }
}

const Rule rule_min_max = {
    .code = "min-max",
    .check = check,
};
