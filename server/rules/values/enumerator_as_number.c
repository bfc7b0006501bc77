/* A value of an enumeration that is tested, compared, counted with or used as an index. */
#include "model/spelled_types.h"
#include "rules/values/renumbering.h"

typedef struct {
  RuleContext *cx;
  Enumeration type;
  EnumeratorVec all;
  Span value;
  Span operand; /* the value with the parentheses and the casts to integers around it */
} Use;

static bool is_integer_word(const Source *source, TokenId id) {
  return str_in(token_text(source, id), "int unsigned long short size_t int32_t uint32_t int64_t");
}

static bool ends_value(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id);
  return kind == TOK_NUMBER || kind == TOK_CHAR || kind == TOK_RPAREN || kind == TOK_RBRACKET ||
         token_is_identifier(source, id);
}

/* One step of widen(); the same span if there is none. */
static Span widen_once(const Source *source, Span span) {
  TokenId before = span.first - 1;
  if (token_kind(source, before) == TOK_RPAREN && is_integer_word(source, before - 1) &&
      token_partner(source, before))
    return (Span){token_partner(source, before), span.end};
  if (token_kind(source, before) != TOK_LPAREN || token_partner(source, before) != span.end)
    return span;
  TokenId head = token_before(source, before), less = template_start(source, head);
  if (is_integer_word(source, head)) return (Span){head, span.end + 1};
  if (less && token_is(source, less - 1, "static_cast") && is_integer_word(source, head - 1))
    return (Span){less - 1, span.end + 1};
  bool is_cast = token_kind(source, head) == TOK_RPAREN && is_integer_word(source, head - 1);
  bool is_list = less || (token_kind(source, head) == TOK_RPAREN && !is_cast) ||
                 (token_kind(source, head) == TOK_NAME && token_keyword(source, head) != KW_RETURN);
  return is_list ? span : (Span){before, span.end + 1};
}

static Span widen(const Source *source, Span span) {
  for (Span wider; wider = widen_once(source, span), wider.first != span.first;) span = wider;
  return span;
}

/* How tightly the binary operators on its two sides bind; 0 where there is none. */
static int precedence_before(const Source *source, Span operand) {
  TokenId before = token_before(source, operand.first);
  return ends_value(source, token_before(source, before))
             ? binary_precedence(token_kind(source, before))
             : 0;
}

static int precedence_after(const Source *source, Span operand) {
  return binary_precedence(token_kind(source, operand.end));
}

/* The binary operator that takes it as a whole operand; else 0. */
static TokenId operator_of(const Source *source, Span operand) {
  int before = precedence_before(source, operand), after = precedence_after(source, operand);
  if (!before && binary_precedence(token_kind(source, operand.first - 1))) return 0; /* `*p` */
  return after > before ? operand.end : before ? operand.first - 1 : 0;
}

/* The other operand of a comparison; empty if it is more than one operand. */
static Span other_operand(const Source *source, Span operand, TokenId operation) {
  int precedence = binary_precedence(token_kind(source, operation));
  if (operation == operand.end) {
    Span right = operand_after(source, operation);
    return precedence_after(source, right) > precedence ? (Span){0} : right;
  }
  Span left = operand_before(source, operation);
  if (span_is_empty(left)) return left;
  if (is_preceded_by(source, left.first, TOK_MINUS) && !precedence_before(source, left))
    left.first--;
  bool is_part =
      precedence_before(source, left) >= precedence || is_preceded_by(source, left.first, TOK_NOT);
  return is_part ? (Span){0} : left;
}

/* Whether it is all that stands in the parentheses after one of `words`. */
static bool is_head_of(const Source *source, Span operand, const char *words) {
  return is_preceded_by(source, operand.first, TOK_LPAREN) &&
         token_partner(source, operand.first - 1) == operand.end &&
         follows_word(source, operand.first - 1, words);
}

static bool initializes_flag(const Source *source, Span operand) {
  return is_preceded_by(source, operand.first, TOK_ASSIGN) &&
         token_kind(source, operand.end) == TOK_SEMICOLON &&
         follows_word(source, token_before(source, operand.first - 1), "bool");
}

static bool is_cast_to_flag(const Source *source, Span operand) {
  TokenId before = token_before(source, operand.first);
  return is_head_of(source, operand, "bool") ||
         (token_kind(source, before) == TOK_RPAREN && follows_word(source, before, "bool")) ||
         (is_head_of(source, operand, ">") && follows_word(source, before - 1, "bool"));
}

static bool is_truth_value(const Source *source, Span operand) {
  if (is_preceded_by(source, operand.first, TOK_NOT) || is_cast_to_flag(source, operand))
    return true;
  if (is_preceded_by(source, operand.first, TOK_RPAREN)) return false; /* another cast */
  TokenId operation = operator_of(source, operand);
  if (operation)
    return token_kind(source, operation) == TOK_AND || token_kind(source, operation) == TOK_OR;
  return (token_kind(source, operand.end) == TOK_QUESTION &&
          !binary_precedence(token_kind(source, operand.first - 1))) ||
         is_head_of(source, operand, "if while assert constexpr") ||
         initializes_flag(source, operand);
}

static bool is_subscript(const Source *source, Span operand) {
  TokenId open = token_before(source, operand.first);
  return token_kind(source, open) == TOK_LBRACKET && token_partner(source, open) == operand.end &&
         (ends_value(source, open - 1) || is_preceded_by(source, open, TOK_STRING));
}

bool may_be_used_as_number(const Source *source, Span value) {
  Span operand = widen(source, value);
  return operator_of(source, operand) || is_truth_value(source, operand) ||
         is_subscript(source, operand) || is_head_of(source, operand, "switch");
}

static Finding *report_use(const Use *self, const Enumerator *example, const char *consequence) {
  return report(self->cx, SEVERITY_WARNING, span_range(self->cx->source, self->value), "%s, so %s",
                describe_renumbering(self->cx->arena, example).ptr, consequence);
}

static void check_truth(const Use *self) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  const Enumerator *zero = meant_by_number(&self->all, self->type, 0);
  if (!zero) return;
  Finding *finding = report_use(self, zero, "this test has another result. Compare with the name");
  Fix *fix =
      add_safe_fix(cx, finding, str_format(cx->arena, "Compare with %.*s", STR_ARG(zero->hip)));
  Span operand = self->operand;
  bool is_negated = is_preceded_by(source, operand.first, TOK_NOT);
  Span test = {operand.first - is_negated, operand.end};
  bool needs_parentheses = is_preceded_by(source, test.first, TOK_NOT) ||
                           is_preceded_by(source, test.first, TOK_RPAREN) ||
                           precedence_before(source, test) > binary_precedence(TOK_AND) ||
                           precedence_after(source, test) > binary_precedence(TOK_AND);
  Range range = span_range(source, operand);
  if (is_negated || needs_parentheses)
    fix_replace(cx->arena, fix, (Range){source->tokens[test.first].start, range.start},
                needs_parentheses ? STR("(") : STR(""));
  fix_insert(cx->arena, fix, range.end,
             str_format(cx->arena, " %s %.*s%s", is_negated ? "==" : "!=", STR_ARG(zero->hip),
                        needs_parentheses ? ")" : ""));
}

static void check_labels(const Use *self) {
  const Source *source = self->cx->source;
  TokenId body = self->operand.end + 1;
  if (token_kind(source, body) != TOK_LBRACE) return;
  Span inside = span_inside(source, body);
  for (TokenId at = inside.first; at < inside.end; at = token_skip(source, at)) {
    if (token_keyword(source, at) != KW_CASE) continue;
    Span label = operand_after(source, at);
    Value number = constant_value(self->cx->file, label);
    if (number.is_known && token_kind(source, label.end) == TOK_COLON)
      check_constant(self->cx, label, number.number, self->type);
  }
}

/* The value itself if it is an enumerator's name; else NULL. */
static const Enumerator *named_by(const Use *self) {
  VEC_EACH (const Enumerator, each, &self->all)
    if (str_eq(each->cuda, span_text(self->cx->source, self->value))) return each;
  return NULL;
}

/* Makes the value yield CUDA's number again, if an edit can. */
static void restore_number(const Use *self, Finding *finding) {
  RuleContext *cx = self->cx;
  const Enumerator *named = named_by(self);
  if (!named && (!can_repeat(cx, self->value) || !can_convert_in_place(&self->all))) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Convert to CUDA's number"));
  if (named) {
    fix_replace(cx->arena, fix, finding->range,
                str_format(cx->arena, "%lld /* %.*s */", (long long)named->cuda_number,
                           STR_ARG(named->hip)));
    claim_span(cx, self->value);
    return;
  }
  bool is_enclosed = is_subscript(cx->source, self->value);
  StrBuf opening = {cx->arena};
  strbuf_add(&opening, is_enclosed ? STR("") : STR("("));
  VEC_EACH (const Enumerator, each, &self->all)
    if (is_renumbered(each))
      strbuf_format(&opening, "%.*s == %.*s ? %lld : ", STR_ARG(span_text(cx->source, self->value)),
                    STR_ARG(each->hip), (long long)each->cuda_number);
  strbuf_add(&opening, STR("(int)"));
  fix_insert(cx->arena, fix, finding->range.start, strbuf_str(&opening));
  if (!is_enclosed) fix_insert(cx->arena, fix, finding->range.end, STR(")"));
}

typedef enum {
  TABLE_BY_POSITION, /* its entries are in the order of CUDA's numbers */
  TABLE_BY_NAME,     /* a map, or an array with designators, which follows any numbering */
  TABLE_UNKNOWN,
} TableKind;

/* `declarator` is the name in the declaration of an array, or of a std::array or std::vector. */
static TableKind kind_of_declared(const Use *self, TokenId declarator) {
  const Source *source = self->cx->source;
  TokenId at = declarator + 1;
  while (token_kind(source, at) == TOK_LBRACKET) at = token_skip(source, at);
  Value length = constant_value(self->cx->file, subscript_of(source, declarator));
  at += token_kind(source, at) == TOK_ASSIGN;
  if (token_kind(source, at) == TOK_LBRACE && token_kind(source, at + 1) == TOK_LBRACKET)
    return TABLE_BY_NAME;
  bool has_list = token_kind(source, at) == TOK_LBRACE && token_skip(source, at) > at + 3;
  if (has_list || token_kind(source, at) == TOK_STRING) return TABLE_BY_POSITION;
  VEC_EACH (const Enumerator, each, &self->all)
    if (length.is_known && each->hip_number >= length.number) return TABLE_BY_POSITION;
  return length.is_known ? TABLE_BY_NAME : TABLE_UNKNOWN;
}

static TableKind kind_of_table(const Use *self) {
  FileModel *file = self->cx->file;
  const Source *source = file->source;
  TokenId name = self->operand.first - 2;
  while (token_kind(source, name) == TOK_RBRACKET) name = token_skip_back(source, name);
  if (token_kind(source, name) == TOK_STRING) return TABLE_BY_POSITION;
  if (!token_is_identifier(source, name) || is_declaration(file, name)) return TABLE_BY_NAME;
  Type type = type_of(file, (Span){postfix_start(source, name + 1), name + 1});
  if (!type.pointers && !type_is(type, "array vector", 0)) return TABLE_BY_NAME;
  TokenId declarator = local_declaration_of(file, name);
  VisibleVec declarations = lookup_declared(file, token_text(source, name));
  if (!declarator && declarations.len == 1 && declarations.items[0].is_here)
    declarator = declarations.items[0].declared->token;
  return declarator ? kind_of_declared(self, declarator) : TABLE_UNKNOWN;
}

static void check_subscript(const Use *self) {
  enum { LONGEST_TABLE = 100 };
  const Enumerator *named = named_by(self);
  TableKind table = kind_of_table(self);
  if (table == TABLE_BY_NAME || (named && !is_renumbered(named))) return;
  /* In HIP code, a table may well be in HIP's order, but none is as long as hipBLAS's numbers. */
  if (self->type.is_hip && first_renumbered(&self->all)->hip_number < LONGEST_TABLE) return;
  Finding *finding = report_use(self, named ? named : first_renumbered(&self->all),
                                "this index selects another element");
  if (table == TABLE_BY_POSITION) restore_number(self, finding);
}

static bool is_ordered(TokenKind operation, int64_t left, int64_t right) {
  if (left == right) return operation == TOK_LE || operation == TOK_GE;
  return (left < right) == (operation == TOK_LT || operation == TOK_LE);
}

static void check_order(const Use *self, TokenId operation, int64_t bound) {
  TokenKind kind = token_kind(self->cx->source, operation);
  bool is_left = operation == self->operand.end;
  VEC_EACH (const Enumerator, each, &self->all)
    if (is_left ? is_ordered(kind, each->cuda_number, bound) !=
                      is_ordered(kind, each->hip_number, bound)
                : is_ordered(kind, bound, each->cuda_number) !=
                      is_ordered(kind, bound, each->hip_number)) {
      restore_number(self, report_use(self, each, "this comparison has another result"));
      return;
    }
}

static void check_comparison(const Use *self, TokenId operation) {
  RuleContext *cx = self->cx;
  Span other = other_operand(cx->source, self->operand, operation);
  if (span_is_empty(other)) return;
  Value number = constant_value(cx->file, other);
  bool is_equality =
      binary_precedence(token_kind(cx->source, operation)) == binary_precedence(TOK_EQ);
  if (number.is_known && is_equality && !named_by(self))
    check_constant(cx, other, number.number, self->type);
  else if (number.is_known && !self->type.is_hip && !named_by(self))
    check_order(self, operation, number.number);
  else if (!self->type.is_hip && type_is(type_of(cx->file, other), "bool", 0) &&
           meant_by_number(&self->all, self->type, 0))
    restore_number(self, report_use(self, meant_by_number(&self->all, self->type, 0),
                                    "this comparison with a flag has another result"));
}

/* `(cublasOperation_t)(op + 1)` and `op - CUBLAS_OP_N` stay within one numbering. */
static bool returns_to_type(const Use *self) {
  const Source *source = self->cx->source;
  Span statement = statement_around(source, self->value.first);
  for (TokenId id = statement.first; id < statement.end; id++) {
    if (!token_is_identifier(source, id) || !parsed_file_row(&self->cx->file->parsed, id)) continue;
    Str name = token_text(source, id);
    if (enumeration_named(name).id == self->type.id && !name_after_type(source, id)) return true;
    bool is_in_term = binary_precedence(token_kind(source, id - 1)) > binary_precedence(TOK_LT) ||
                      binary_precedence(token_kind(source, id + 1)) > binary_precedence(TOK_LT);
    if (is_in_term && names_enumerator(self->type, name)) return true;
  }
  return false;
}

static void check_arithmetic(const Use *self, TokenId operation) {
  const Source *source = self->cx->source;
  TokenKind kind = token_kind(source, operation);
  bool may_be_stream = (kind == TOK_SHL || kind == TOK_SHR) &&
                       !is_preceded_by(source, operation, TOK_NUMBER) &&
                       !is_followed_by(source, operation, TOK_NUMBER);
  if (may_be_stream || is_status(self->type) || named_by(self)) return;
  bool is_round_trip = returns_to_type(self);
  if (is_round_trip && !is_preceded_by(source, operation, TOK_NUMBER) &&
      !is_followed_by(source, operation, TOK_NUMBER))
    return;
  Finding *finding =
      report_use(self, first_renumbered(&self->all), "this arithmetic has another result");
  if (!is_round_trip) restore_number(self, finding);
}

/* Nearly every use is one of these: `if (status)` or `status != cudaSuccess`. */
static bool is_plainly_right(RuleContext *cx, Span operand, Enumeration type) {
  const Source *source = cx->source;
  if (is_truth_value(source, operand)) return is_status(type);
  TokenId operation = operator_of(source, operand);
  if (binary_precedence(token_kind(source, operation)) != binary_precedence(TOK_EQ)) return false;
  TokenId other = sole_identifier(source, other_operand(source, operand, operation));
  return other && parsed_file_row(&cx->file->parsed, other);
}

void check_use_as_number(RuleContext *cx, Span value, Enumeration type) {
  const Source *source = cx->source;
  if (is_plainly_right(cx, widen(source, value), type)) return;
  Use self = {cx, type, enumerators_of(cx->arena, cx->options, type), value, widen(source, value)};
  if (!first_renumbered(&self.all)) return;
  TokenId operation = operator_of(source, self.operand);
  int precedence = binary_precedence(token_kind(source, operation));
  if (is_truth_value(source, self.operand))
    check_truth(&self);
  else if (is_head_of(source, self.operand, "switch"))
    check_labels(&self);
  else if (precedence == binary_precedence(TOK_EQ) || precedence == binary_precedence(TOK_LT))
    check_comparison(&self, operation);
  else if (!type.is_hip && operation)
    check_arithmetic(&self, operation);
  else if (is_subscript(source, self.operand))
    check_subscript(&self);
}
