/* Initialisers in braces that narrow a value, or fill an array of variable size. */
#include "model/spelled_types.h"
#include "rules/language/strict_clang/checks.h"

/* A constant that fits is no narrowing, and a template's parameters are constants. */
static bool may_be_constant(RuleContext *cx, Span value) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, value.first);
  for (TokenId id = value.first; id < value.end; id++) {
    if (!token_is_identifier(source, id) || constant_value(cx->file, (Span){id, id + 1}).is_known)
      continue;
    TokenId declaration = local_declaration_of(cx->file, id);
    if (!declaration || !function) return false;
    Span head = {statement_around(source, declaration).first, declaration};
    if (declaration > function->parameters &&
        (declaration < function->body || !str_contains(span_text(source, head), STR("constexpr"))))
      return false;
  }
  return true;
}

static void report_narrowing(RuleContext *cx, Span value, Str type) {
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(cx->source, value),
                            "Clang does not narrow %.*s to %.*s between braces",
                            STR_ARG(type_of(cx->file, value).name), STR_ARG(type));
  fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Cast it")), finding->range,
           str_format(cx->arena, cx->file->kind == FILE_HEADER ? "(%.*s)($0)" : "%.*s($0)",
                      STR_ARG(type)));
}

/* `dim3 grid{n, 1}` with an int: nvcc only warns. */
void check_narrowing(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  TokenId open = type + 1 + token_is_identifier(source, type + 1);
  open += token_kind(source, open) == TOK_ASSIGN;
  if (token_kind(source, open) != TOK_LBRACE || token_kind(source, type - 1) == TOK_ARROW ||
      token_keyword(source, type - 1) == KW_RECORD)
    return;
  SpanVec sizes = split_at_commas(cx->arena, source, span_inside(source, open));
  VEC_EACH (const Span, size, &sizes) {
    Type given = type_of(cx->file, *size);
    Rank rank = type_rank(given);
    if (!rank || rank == RANK_UNSIGNED || str_starts_with(given.name, STR("unsigned s")) ||
        str_starts_with(given.name, STR("unsigned c")) || may_be_constant(cx, *size))
      continue;
    report_narrowing(cx, *size, STR("unsigned"));
  }
}

/* It names a parameter, or a local that is not const. */
static bool surely_varies(RuleContext *cx, Span value) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, value.first);
  for (TokenId id = value.first; function && id < value.end; id++) {
    if (token_is(source, id, "sizeof")) return false;
    TokenId declaration = token_is_identifier(source, id) ? local_declaration_of(cx->file, id) : 0;
    if (declaration <= function->parameters) continue;
    Span head = {statement_around(source, declaration).first, declaration};
    if (declaration < function->body || !str_contains(span_text(source, head), STR("const")))
      return true;
  }
  return false;
}

static bool narrows(RuleContext *cx, Span value, Rank to) {
  Type given = type_of(cx->file, value);
  Rank from = type_rank(given);
  if (from >= RANK_FLOAT && to < RANK_FLOAT) return true;
  bool fits = from == to || (from == RANK_INT && to == RANK_UNSIGNED && !str_is(given.name, "int"));
  return from && !fits && surely_varies(cx, value);
}

/* `float weights[] = {0.5 * x, n};`: nvcc only warns. */
static void check_elements(RuleContext *cx, TokenId name, TokenId brace) {
  const Source *source = cx->source;
  Type array = declarator_type(source, name);
  if (array.pointers != 1 || !str_in(array.name, "int unsigned float")) return;
  SpanVec values = split_at_commas(cx->arena, source, span_inside(source, brace));
  VEC_EACH (const Span, value, &values)
    if (narrows(cx, *value, type_rank((Type){array.name})))
      report_narrowing(cx, *value, array.name);
}

/* `int counts[n] = {0};`, which GCC allows. */
void check_array(RuleContext *cx, TokenId assign) {
  const Source *source = cx->source;
  TokenId open = token_partner(source, assign - 1), name = open - 1,
          end = token_skip(source, assign + 1);
  if (!open || !token_is_identifier(source, name) || !declares_local(source, name)) return;
  if (!surely_varies(cx, span_inside(source, open))) {
    check_elements(cx, name, assign + 1);
    return;
  }
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, (Span){assign + 1, end}),
                            "Clang does not initialise an array whose size is not a constant");
  Span values = span_inside(source, assign + 1);
  Type type = type_of_name(cx->file, name);
  bool is_plain = type.pointers > 1 || type_rank((Type){type.name}) ||
                  find_row(cx->arena, cx->options, type.name);
  if (!is_plain || token_kind(source, end) != TOK_SEMICOLON ||
      !(span_is_empty(values) || str_in(span_text(source, values), "0 0.0 0.0f NULL nullptr")))
    return;
  Str text = token_text(source, name);
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Clear it afterwards")),
              (Range){source->tokens[assign - 1].end, finding->range.end},
              str_format(cx->arena, "; __builtin_memset(%.*s, 0, sizeof %.*s)", STR_ARG(text),
                         STR_ARG(text)));
}
