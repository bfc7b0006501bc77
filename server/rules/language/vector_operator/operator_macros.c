/* Operators that a macro of this file declares, where it is used for a vector type. */
#include "model/directive_queries.h"
#include "rules/device_library/preferred_overload.h"
#include "rules/language/vector_operator/number_operands.h"

enum { MOST_NAMES = 256 }; /* of one expansion */

/* What a macro that declares operators shows of them, with the macros that it calls. */
typedef struct {
  StrVec symbols;     /* those that are spelt in it or passed to it */
  TokenVec operators; /* the keywords */
  bool has_vector;
} Expansion;

static void read_tokens(RuleContext *cx, Expansion *self, Span tokens, Map *visited) {
  const Source *source = cx->source;
  for (TokenId at = tokens.first; at < tokens.end; at++) {
    Str text = token_text(source, at);
    bool follows_operator = follows_keyword(source, at, KW_OPERATOR);
    if (follows_operator) VEC_PUSH(cx->arena, &self->operators, at - 1);
    if (hip_takes_number(text) && (follows_operator || is_whole_argument(source, span_of(at))) &&
        !strvec_contains(&self->symbols, text))
      VEC_PUSH(cx->arena, &self->symbols, text);
    self->has_vector |= is_preceded_by(source, at, TOK_PASTE) && str_in(text, "2 3 4");
    if (!token_is_identifier(source, at) || !map_add(cx->arena, visited, text)) continue;
    self->has_vector |= vector_of(cx, (Type){text}).len > 0;
    const Directive *macro =
        macro_named(cx->file, text) ? directive_on(source, DIRECTIVE_DEFINE, text) : NULL;
    if (macro && visited->len < MOST_NAMES) read_tokens(cx, self, macro->body, visited);
  }
}

static Str without_name(RuleContext *cx, Span parameter) {
  StrBuf type = {cx->arena};
  for (TokenId at = parameter.first; at + 1 < parameter.end; at++)
    if (token_keyword(cx->source, at) != KW_QUALIFIER && token_kind(cx->source, at) != TOK_AMP)
      strbuf_add(&type, token_text(cx->source, at));
  return strbuf_str(&type);
}

/* One for two vectors and for both sides ties with HIP's, as it does outside a macro. */
static void check_tie(RuleContext *cx, const Expansion *expansion, TokenId keyword, Map *seen) {
  const Source *source = cx->source;
  const Directive *macro = source_directive_of(source, keyword);
  TokenId open = keyword + 2;
  if (!macro || token_kind(source, open) != TOK_LPAREN) return;
  bool ties = is_no_template_in_hip(token_text(source, keyword + 1));
  VEC_EACH (const Str, symbol, &expansion->symbols)
    ties |= is_macro_parameter(source, macro, keyword + 1) && is_no_template_in_hip(*symbol);
  SpanVec parameters = split_without_comparisons(cx->arena, source, span_inside(source, open));
  Function function = {macro->body, keyword, open};
  if (!ties || parameters.len != 2 || is_preferred(source, &function) ||
      !str_eq(without_name(cx, parameters.items[0]), without_name(cx, parameters.items[1])) ||
      !macro_mentions(cx->file, defined_name(source, macro), "__host__") ||
      find_keyword(source, macro->body, KW_TEMPLATE) ||
      !map_add(cx->arena, seen, str_format(cx->arena, "%u", keyword)))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, (Span){keyword, open}),
                            "HIP's vector types have their own operators, so each use of this one "
                            "is ambiguous. Mark this one as preferred");
  fix_prefer(cx, add_safe_fix(cx, finding, STR("Make this operator the preferred one")), &function);
}

static void check_macro_use(RuleContext *cx, OperatorGroupVec *groups, TokenId use, Map *seen) {
  const Source *source = cx->source;
  TokenId namespace_brace = namespace_around(source, use);
  if (token_in_directive(source, use) || !call_open(source, use) ||
      source->tokens[use].parent != namespace_brace ||
      parsed_file_is_off_limits(&cx->file->parsed, source->tokens[use].start) ||
      vendor_branch_of(&cx->file->parsed, use)->is_disabled)
    return;
  Expansion expansion = {0};
  read_tokens(cx, &expansion, (Span){use, token_skip(source, use + 1)}, &(Map){0});
  if (!expansion.operators.len || !expansion.has_vector) return;
  VEC_EACH (const TokenId, keyword, &expansion.operators) check_tie(cx, &expansion, *keyword, seen);
  VEC_EACH (const Str, symbol, &expansion.symbols)
    add_number_operator(cx, groups, (OperatorGroup){*symbol, namespace_brace}, use,
                        token_range(source, use), SEVERITY_INFORMATION);
}

static bool has_operator_in_macro(RuleContext *cx) {
  EACH_USE (use, cx->source, STR("operator"))
    if (token_in_directive(cx->source, use) &&
        !parsed_file_is_off_limits(&cx->file->parsed, cx->source->tokens[use].start))
      return true;
  return false;
}

static int compare_tokens(const void *left, const void *right) {
  return compare_sizes(*(const TokenId *)left, *(const TokenId *)right);
}

void check_operator_macros(RuleContext *cx, OperatorGroupVec *groups) {
  const Source *source = cx->source;
  if (!has_operator_in_macro(cx)) return;
  TokenVec uses = {0};
  Map seen = {0};
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind != DIRECTIVE_DEFINE || !directive->parameters) continue;
    Str name = defined_name(source, directive);
    if (str_starts_with(name, STR("HIPLS_")) || !map_add(cx->arena, &seen, name) ||
        !macro_mentions(cx->file, name, "operator"))
      continue;
    EACH_USE (use, source, name) VEC_PUSH(cx->arena, &uses, use);
  }
  VEC_SORT(&uses, compare_tokens);
  VEC_EACH (const TokenId, use, &uses) check_macro_use(cx, groups, *use, &seen);
}
