/* A number that becomes a value of an enumeration. */
#include "model/spelled_types.h"
#include "rules/values/renumbering.h"

/* These only read their arguments, and yield a number that came from outside the program. */
#define TEXT_TO_NUMBER "atoi atol stoi"

bool can_repeat(RuleContext *cx, Span span) {
  enum { LONGEST = 16 };
  const Source *source = cx->source;
  if (span.end - span.first > LONGEST || source_directive_of(source, span.first) ||
      str_find_line_end(span_text(source, span)) != STR_NPOS)
    return false;
  for (TokenId id = span.first; id < span.end; id++) {
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_STEP || kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN) return false;
    if (!token_is_identifier(source, id)) continue;
    Str name = token_text(source, id);
    if (parsed_file_row(&cx->file->parsed, id) || macro_named(cx->file, name) ||
        (call_open(source, id) && !str_in(name, TEXT_TO_NUMBER)))
      return false;
  }
  return true;
}

static void write_name(RuleContext *cx, Span span, const Enumerator *meant) {
  Finding *finding = report(cx, SEVERITY_WARNING, span_range(cx->source, span),
                            "%s. Write the name instead of the number",
                            describe_renumbering(cx->arena, meant).ptr);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Write "), meant->hip));
  fix_replace(cx->arena, fix, finding->range, meant->hip);
  claim_span(cx, span);
}

void check_constant(RuleContext *cx, Span span, int64_t number, Enumeration type) {
  if (number == 0 && is_status(type)) return; /* success */
  EnumeratorVec all = enumerators_of(cx->arena, cx->options, type);
  const Enumerator *meant = meant_by_number(&all, type, number);
  if (meant) write_name(cx, span, meant);
}

/* `c ? 1 : 0`. False if the number is no conditional expression. */
static bool check_choice(RuleContext *cx, Span number, Enumeration type) {
  TokenId question = find_outside_brackets(cx->source, number, TOK_QUESTION);
  if (!question) return false;
  TokenId colon = find_outside_brackets(cx->source, (Span){question, number.end}, TOK_COLON);
  Span choices[] = {{question + 1, colon}, {colon + 1, number.end}};
  for (size_t i = 0; colon && i < COUNT_OF(choices); i++) {
    Value value = constant_value(cx->file, choices[i]);
    if (value.is_known) check_constant(cx, choices[i], value.number, type);
  }
  return true;
}

static bool is_test(const Source *source, Span span) {
  if (token_kind(source, span.first) == TOK_NOT && span_is_operand(source, span)) return true;
  for (TokenId at = span.first; at < span.end;) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_EQ || kind == TOK_NE || kind == TOK_AND || kind == TOK_OR) return true;
    TokenId after_template = template_skip_operand(source, at);
    if (!after_template && binary_precedence(kind) == binary_precedence(TOK_LT)) return true;
    at = after_template ? after_template : token_skip(source, at);
  }
  return false;
}

static Finding *report_conversion(RuleContext *cx, Conversion conversion,
                                  const Enumerator *example) {
  return report(cx, SEVERITY_WARNING, span_range(cx->source, conversion.whole),
                "%s, so this number selects another value. Choose the value by its name",
                describe_renumbering(cx->arena, example).ptr);
}

static void check_flag(RuleContext *cx, Conversion conversion, Enumeration type) {
  EnumeratorVec all = enumerators_of(cx->arena, cx->options, type);
  const Enumerator *example = meant_by_number(&all, type, 0);
  if (!example) example = meant_by_number(&all, type, 1);
  if (!example) return;
  Finding *finding = report_conversion(cx, conversion, example);
  const Enumerator *off = with_cuda_number(&all, 0), *on = with_cuda_number(&all, 1);
  if (!off || !on) return;
  Span flag = conversion.number;
  bool is_enclosed = is_whole_argument(cx->source, flag);
  Fix *fix = add_safe_fix(cx, finding, STR("Choose the value by its name"));
  Range range = span_range(cx->source, flag);
  if (!is_enclosed) fix_insert(cx->arena, fix, range.start, STR("("));
  fix_insert(cx->arena, fix, range.end,
             str_format(cx->arena, " ? %.*s : %.*s%s", STR_ARG(on->hip), STR_ARG(off->hip),
                        is_enclosed ? "" : ")"));
}

typedef enum {
  ORIGIN_NUMBERS, /* written or counted as CUDA numbers them */
  ORIGIN_UNKNOWN,
  ORIGIN_NAMES, /* an enumerator that was kept in an integer, and comes back as it was */
} Origin;

static bool mentions_type(RuleContext *cx, Span span, Enumeration type) {
  for (TokenId id = span.first; id < span.end; id++) {
    if (!token_is_identifier(cx->source, id) || is_declaration(cx->file, id)) continue;
    Str name = token_text(cx->source, id);
    const Mapping *row = parsed_file_row(&cx->file->parsed, id);
    Span operand = {postfix_start(cx->source, id + 1), id + 1};
    if (row || looks_like_hip(name)
            ? names_enumerator(type, name)
            : enumeration_named(type_of(cx->file, operand).name).id == type.id)
      return true;
  }
  return false;
}

static bool is_plain_number(RuleContext *cx, Span value) {
  TokenId callee = callee_of(cx->source, token_partner(cx->source, span_last(value)));
  return constant_value(cx->file, value).is_known ||
         (callee && span_is_operand(cx->source, value) &&
          str_in(token_text(cx->source, callee), TEXT_TO_NUMBER));
}

static Origin origin_of_local(RuleContext *cx, TokenId declaration, Enumeration type) {
  const Source *source = cx->source;
  Span scope = local_scope(source, declaration);
  bool is_parameter =
      source_function_of(source, declaration) &&
      source->tokens[declaration].parent == source_function_of(source, declaration)->parameters;
  Origin origin = is_parameter || span_is_empty(assigned_value(source, declaration))
                      ? ORIGIN_UNKNOWN
                      : ORIGIN_NUMBERS;
  for (TokenId use = declaration; use && use < scope.end; use = source->tokens[use].link) {
    Span value = assigned_value(source, use);
    if (mentions_type(cx, value, type)) return ORIGIN_NAMES;
    bool is_changed = span_is_empty(value) ? is_preceded_by(source, use, TOK_AMP) ||
                                                 is_followed_by(source, use, TOK_COMPOUND_ASSIGN)
                                           : !is_plain_number(cx, value);
    if (is_changed) origin = ORIGIN_UNKNOWN;
  }
  return origin;
}

/* Of an enumeration that this file defines, as in `enum Layout { Plain, Transposed }`. */
static Origin origin_of_own_enumeration(RuleContext *cx, Str name, Enumeration type) {
  const Source *source = cx->source;
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    if (!seen->is_here) continue;
    Span statement = statement_around(source, seen->declared->token);
    TokenId keyword = find_keyword(source, statement, KW_ENUM);
    TokenId list =
        keyword ? find_outside_brackets(source, (Span){keyword, statement.end}, TOK_LBRACE) : 0;
    if (list)
      return mentions_type(cx, span_inside(source, list), type) ? ORIGIN_NAMES : ORIGIN_NUMBERS;
  }
  return ORIGIN_NAMES; /* as a rule, a wrapper's enumerators are defined as the library's */
}

static Origin origin_of(RuleContext *cx, Conversion conversion, Enumeration type) {
  Span number = strip_parentheses(cx->source, conversion.number);
  if (mentions_type(cx, number, type)) return ORIGIN_NAMES;
  if (is_plain_number(cx, number)) return ORIGIN_NUMBERS;
  Type spelled = type_of(cx->file, number);
  if (!conversion.is_number && !type_rank(spelled))
    return origin_of_own_enumeration(cx, spelled.name, type);
  TokenId name = sole_identifier(cx->source, number);
  TokenId declaration = name ? local_declaration_of(cx->file, name) : 0;
  return declaration ? origin_of_local(cx, declaration, type) : ORIGIN_UNKNOWN;
}

/* If so, a conversion of CUDA's numbers lets HIP's pass, and is right whichever arrive. */
static bool are_numberings_apart(const EnumeratorVec *all) {
  VEC_EACH (const Enumerator, each, all)
    if (is_renumbered(each) && with_hip_number(all, each->cuda_number)) return false;
  return true;
}

static void check_variable(RuleContext *cx, Conversion conversion, Enumeration type) {
  const Source *source = cx->source;
  EnumeratorVec all = enumerators_of(cx->arena, cx->options, type);
  Origin origin = origin_of(cx, conversion, type);
  if (!first_renumbered(&all) || origin == ORIGIN_NAMES ||
      (origin == ORIGIN_UNKNOWN && is_status(type)))
    return;
  bool has_fix = can_repeat(cx, conversion.number) && can_convert_in_place(&all);
  bool is_safe = origin == ORIGIN_NUMBERS || are_numberings_apart(&all);
  /* In HIP code, only what a port would have left is reported, and not the end of its fix. */
  if (type.is_hip &&
      ((has_fix && is_safe) || is_preceded_by(source, conversion.whole.first, TOK_COLON)))
    return;
  Finding *finding = report_conversion(cx, conversion, first_renumbered(&all));
  if (!has_fix) return;
  Str title = STR("Convert from CUDA's numbers");
  Fix *fix = is_safe
                 ? add_safe_fix(cx, finding, title)
                 : add_review_fix(cx, finding, title,
                                  STR("check that the number is CUDA's, and no stored enumerator"));
  bool is_integer = conversion.is_number || type_rank(type_of(cx->file, conversion.number));
  Str number =
      str_format(cx->arena, span_is_operand(source, conversion.number) ? "%s%.*s" : "%s(%.*s)",
                 is_integer ? "" : "(int)", STR_ARG(span_text(source, conversion.number)));
  StrBuf opening = {cx->arena};
  strbuf_add_char(&opening, '(');
  VEC_EACH (const Enumerator, each, &all)
    if (is_renumbered(each))
      strbuf_format(&opening, "%s == %lld ? %.*s : ", number.ptr, (long long)each->cuda_number,
                    STR_ARG(each->hip));
  fix_insert(cx->arena, fix, finding->range.start, strbuf_str(&opening));
  fix_insert(cx->arena, fix, finding->range.end, STR(")"));
}

void check_conversion(RuleContext *cx, Conversion conversion, Enumeration type) {
  Span number = strip_parentheses(cx->source, conversion.number);
  if (span_is_empty(number)) return;
  Value value = constant_value(cx->file, number);
  if (value.is_known) {
    check_constant(cx, conversion.whole, value.number, type);
  } else if (check_choice(cx, number, type)) {
    return;
  } else if (conversion.is_flag || is_test(cx->source, number) ||
             type_is(type_of(cx->file, number), "bool", 0)) {
    conversion.number = number;
    check_flag(cx, conversion, type);
  } else {
    check_variable(cx, conversion, type);
  }
}
