#include "model/scopes.h"
#include "model/spelled_types.h"
#include "model/unknown_specifiers.h"
#include "rules/support_use.h"

#define PIECE STR("host_min_max")
#define TITLE STR("Add CUDA's overloads of min and max")
/* Recorded for a plain header, which has CUDA's overloads only where nvcc includes it. */
#define COUNTS_ON_INCLUDER STR("min-max")

static const Str NAMES[] = {STR_INIT("min"), STR_INIT("max")};

static bool is_for_nvcc(const ParsedFile *parsed, Str path) {
  FileKind kind = file_kind(path);
  return kind == FILE_DEVICE_UNIT || kind == FILE_DEVICE_HEADER ||
         parsed_file_first_device_syntax(parsed);
}

/* `min(…)` or `::min(…)` with some arguments, unless it is being declared. */
static bool is_global_call(const ParsedFile *parsed, TokenId use) {
  const Source *source = parsed->source;
  const Directive *directive = source_directive_of(source, use);
  const Function *function = source_function_of(source, use);
  return is_called(source, use) && !is_followed_by(source, use + 1, TOK_RPAREN) &&
         !is_member_access(source, use) && !qualifier_of(source, use) &&
         (!directive || span_has(directive->body, use)) && !(function && function->name == use) &&
         !parsed_file_is_off_limits(parsed, source->tokens[use].start) &&
         !vendor_branch_of(parsed, use)->is_disabled;
}

static void add_to_summary(SummaryWriter *writer) {
  const ParsedFile *parsed = writer->parsed;
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    EACH_USE (use, parsed->source, NAMES[i]) {
      if (!is_global_call(parsed, use)) continue;
      if (!is_for_nvcc(parsed, writer->summary->path))
        summary_record(writer, DECLARED_BY_RULE, COUNTS_ON_INCLUDER, NAMES[i], use);
      return;
    }
}

static bool is_macro(RuleContext *cx, Str name) {
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares == DECLARES_MACRO && !seen->is_conditional) return true;
  return false;
}

/* Whether std's or the project's own may take two numbers of one type. */
static bool has_rival(RuleContext *cx, Str name) {
  if (uses_namespace(cx->file, STR("std"))) return true;
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares == DECLARES_MACRO || type_rank(seen->declared->type) ||
        (seen->declared->function_flags & FUNCTION_TEMPLATE))
      return true;
  EACH_USE (use, cx->source, name)
    if (qualifier_of(cx->source, use) &&
        follows_keyword(cx->source, qualified_start(cx->source, use), KW_USING))
      return true;
  return false;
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

static bool surely_runs_on_host(RuleContext *cx, TokenId use, unsigned flags) {
  const Function *function = source_function_of(cx->source, use);
  return !runs_only_on_device(flags) && !token_in_directive(cx->source, use) &&
         ((flags & FUNCTION_HOST) || !function || !has_unknown_specifier(cx->file, function));
}

static void offer_overloads(RuleContext *cx, Finding *finding) {
  add_support_fix(cx, finding, TITLE, PIECE, finding->range.start);
}

/* Whether HIP's overloads may serve the call otherwise than CUDA's. Reports it if they surely do.
 */
static bool check_call(RuleContext *cx, const Call *call, bool may_be_rivals) {
  const Source *source = cx->source;
  Type left = type_of(cx->file, call->arguments.items[0]),
       right = type_of(cx->file, call->arguments.items[1]);
  Rank a = type_rank(left), b = type_rank(right), widest = a > b ? a : b;
  bool is_same = a && str_eq(left.name, right.name);
  unsigned flags = flags_around(cx->file, call->name);
  bool is_on_device = flags & (FUNCTION_KERNEL | FUNCTION_DEVICE);
  if (vector_length(left.name, NULL) || (is_same && a == RANK_INT) ||
      (!is_on_device && a == RANK_INT && b == RANK_INT &&
       !token_in_directive(source, call->name)) ||
      (runs_only_on_device(flags) && (is_same || widest >= RANK_FLOAT)))
    return false;

  Str name = token_text(source, call->name);
  Range range = token_range(source, call->name);
  if (is_on_device && is_integer(left) && is_integer(right) && !is_same)
    offer_overloads(cx, report(cx, severity_of_double(source, call_span(source, call)), range,
                               "For %.*s and %.*s, HIP's %.*s returns a double, whereas CUDA's "
                               "returns an integer. Add CUDA's overloads",
                               STR_ARG(left.name), STR_ARG(right.name), STR_ARG(name)));
  else if (surely_runs_on_host(cx, call->name, flags) && widest >= RANK_LONG &&
           (!may_be_rivals || (a && b && !is_same)))
    offer_overloads(cx, report(cx, SEVERITY_WARNING, range,
                               "On the host, HIP's %.*s takes only int, so this %.*s is silently "
                               "truncated. Add CUDA's overloads",
                               STR_ARG(name), STR_ARG((a > b ? left : right).name)));
  return true;
}

static bool calls_own(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  if (local_declaration_of(cx->file, use) ||
      token_is_identifier(source, token_before(source, use)) ||
      follows_keyword(source, use, KW_BUILTIN_TYPE))
    return !token_in_directive(source, use) || source_directive_of(source, use)->body.first != use;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, use));
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member && !is_preceded_by(source, use, TOK_SCOPE) &&
        is_in_scope(cx->file, use, seen->declared->scope))
      return true;
  return false;
}

/* One finding stands for all the calls whose types do not show what HIP does. */
static void note_unclear(RuleContext *cx, Finding **finding, Range range, uint32_t needed_at) {
  if (!*finding) {
    *finding = report(cx, SEVERITY_INFORMATION, range,
                      "HIP's min and max take only int on the host, and give a double for two "
                      "types of integer on the device. Add CUDA's overloads");
    add_safe_fix(cx, *finding, TITLE);
  }
  if (range.start < (*finding)->range.start) (*finding)->range = range;
  fix_require(cx->arena, (*finding)->fixes.items[0], REQUIRES_SUPPORT, PIECE, needed_at);
}

static void check_calls(RuleContext *cx, Str name, Finding **unclear) {
  const Source *source = cx->source;
  if (!source_first_use(source, name) || is_macro(cx, name)) return;
  bool may_be_rivals = has_rival(cx, name);
  EACH_USE (use, source, name) {
    if (!is_global_call(&cx->file->parsed, use)) continue;
    Call call = call_at(cx->arena, source, use);
    Range range = token_range(source, use);
    if (call.arguments.len != 2 || calls_own(cx, use) || has_support(cx, PIECE, range.start))
      continue;
    size_t reported = cx->findings.len;
    if (check_call(cx, &call, may_be_rivals) && cx->findings.len == reported)
      note_unclear(cx, unclear, range, range.start);
  }
}

static void check_includes(RuleContext *cx, Finding **unclear) {
  VEC_EACH (const Included, included, &cx->file->included) {
    const Declared *call = map_get(&included->summary->declarations, COUNTS_ON_INCLUDER);
    if (!call || is_macro(cx, call->value)) continue;
    const Directive *directive = include_directive(cx->file, included->through);
    if (!has_support(cx, PIECE, directive->range.start))
      note_unclear(cx, unclear, token_range(cx->source, directive->operands.first),
                   directive->range.start);
  }
}

static void check(RuleContext *cx) {
  if (!is_for_nvcc(&cx->file->parsed, cx->path)) return;
  Finding *unclear = NULL;
  check_includes(cx, &unclear);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) check_calls(cx, NAMES[i], &unclear);
}

const Rule rule_min_max = {
    .code = "min-max",
    .check = check,
    .add_to_summary = add_to_summary,
};
