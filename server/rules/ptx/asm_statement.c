#include "rules/ptx/asm_statement.h"

static void add_operand(RuleContext *cx, AsmStatement *statement, Span tokens, bool is_output) {
  const Source *source = cx->source;
  OperandTokens operand = {.is_output = is_output};
  if (token_kind(source, tokens.first) == TOK_LBRACKET) {
    operand.name = token_text(source, tokens.first + 1);
    tokens.first = token_skip(source, tokens.first);
  }
  TokenId open =
      token_kind(source, tokens.end - 1) == TOK_RPAREN ? token_partner(source, tokens.end - 1) : 0;
  if (open <= tokens.first || open + 2 >= tokens.end) {
    statement->is_well_formed = false;
    return;
  }
  operand.constraint = (Span){tokens.first, open};
  operand.expression = span_inside(source, open);
  VEC_PUSH(cx->arena, &statement->operands, operand);
}

static void add_item(RuleContext *cx, AsmStatement *statement, Span tokens, unsigned section) {
  if (section == 0)
    statement->text = tokens;
  else if (span_is_empty(tokens))
    return;
  else if (section <= 2)
    add_operand(cx, statement, tokens, section == 1);
  else if (section == 3)
    statement->clobbers_memory |= token_is(cx->source, tokens.first, "\"memory\"");
  else
    statement->is_well_formed = false;
}

/* The name or declarator that `asm("symbol")` labels comes right before it. */
static bool is_label(const Source *source, TokenId keyword) {
  TokenId before = keyword - 1;
  if (token_in_directive(source, keyword) || !is_followed_by(source, keyword, TOK_LPAREN) ||
      token_partner(source, keyword + 1) != keyword + 3)
    return false;
  if (token_kind(source, before) == TOK_RPAREN) before = token_skip_back(source, before);
  return token_kind(source, before) == TOK_RBRACKET ||
         (token_is_identifier(source, before) && !is_all_capitals(token_text(source, before)));
}

bool asm_statement_at(RuleContext *cx, TokenId keyword, AsmStatement *statement) {
  const Source *source = cx->source;
  TokenId open = keyword + 1;
  while (token_kind(source, open) == TOK_NAME && token_keyword(source, open) != KW_ASM &&
         open < keyword + 4)
    open++;
  if (token_kind(source, open) != TOK_LPAREN || !token_partner(source, open) ||
      is_label(source, keyword))
    return false;
  TokenId close = token_partner(source, open);
  *statement = (AsmStatement){{keyword, close + 1}, .is_well_formed = true};
  unsigned section = 0;
  for (TokenId first = open + 1, at = first; at <= close;) {
    TokenKind kind = token_kind(source, at);
    if (at < close && kind != TOK_COLON && kind != TOK_SCOPE && kind != TOK_COMMA) {
      at = token_skip(source, at);
      continue;
    }
    add_item(cx, statement, (Span){first, at}, section);
    section += kind == TOK_SCOPE ? 2U : kind == TOK_COLON;
    first = ++at;
  }
  return !span_is_empty(statement->text);
}

static const PtxType *type_named(Str words) {
  static const struct {
    const char *names, *type;
  } TYPES[] = {
      {"unsigned unsignedint uint uint32_t std::uint32_t", "u32"},
      {"int int32_t std::int32_t", "s32"},
      {"unsignedshort ushort uint16_t std::uint16_t", "u16"},
      {"short int16_t std::int16_t", "s16"},
      {"unsignedlonglong unsignedlonglongint uint64_t std::uint64_t size_t", "u64"},
      {"longlong longlongint int64_t std::int64_t", "s64"},
  };
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (str_in(words, TYPES[i].names)) return ptx_type(str_from(TYPES[i].type));
  return NULL;
}

/* The type of a local integer that is declared plainly, which spares the translation a cast. */
static const PtxType *declared_type(RuleContext *cx, Span expression) {
  const Source *source = cx->source;
  TokenId use = sole_identifier(source, expression);
  TokenId name = use ? local_declaration_of(cx->file, use) : 0;
  if (!name || token_in_directive(source, name)) return NULL;
  TokenId end = name - (token_kind(source, name - 1) == TOK_AMP);
  /* Skips the earlier names of `unsigned a, b`. */
  bool is_statement = token_kind(source, source->tokens[name].parent) == TOK_LBRACE;
  while (is_statement && token_kind(source, end - 1) == TOK_COMMA &&
         token_is_identifier(source, end - 2))
    end -= 2;
  TokenId first = end;
  while (is_preceded_by(source, first, TOK_NAME) || is_preceded_by(source, first, TOK_SCOPE))
    first--;
  if (!source_branch_within(source,
                            source_branch_at(source, source->tokens[expression.first].start),
                            source_branch_at(source, source->tokens[first].start)))
    return NULL;
  StrBuf words = {cx->arena};
  for (TokenId at = first; at < end; at++)
    if (!token_is(source, at, "const")) strbuf_add(&words, token_text(source, at));
  return type_named(strbuf_str(&words));
}

static bool is_pure(const Source *source, Span expression) {
  const Directive *macro = source_directive_of(source, expression.first);
  for (TokenId at = expression.first; at < expression.end; at++) {
    TokenKind kind = token_kind(source, at);
    TokenId callee = kind == TOK_LPAREN && at > expression.first ? callee_of(source, at) : 0;
    if (kind == TOK_STEP || kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN ||
        (callee && token_is_identifier(source, callee)) || is_macro_parameter(source, macro, at))
      return false;
  }
  return true;
}

static bool is_primary(const Source *source, Span expression) {
  return span_is_operand(source, expression) && token_kind(source, expression.first) != TOK_MINUS &&
         macro_parameter_index(source, source_directive_of(source, expression.first),
                               expression.first) < 0;
}

static bool read_constraint(AsmOperand *operand, Str text, const AsmOperandVec *earlier) {
  while (text.len && str_find_char(STR("=+& "), text.ptr[0]) != STR_NPOS) {
    operand->is_read |= text.ptr[0] == '+';
    text = str_skip(text, 1);
  }
  uint64_t tied;
  if (!operand->is_written && integer_value(text, &tied)) {
    if (tied >= earlier->len || !earlier->items[tied].is_written) return false;
    operand->tied_to = (int)tied;
    operand->constraint = earlier->items[tied].constraint;
    return true;
  }
  if (text.len != 1) return false;
  operand->constraint = (char)(text.ptr[0] == 'i' ? 'n' : text.ptr[0]);
  return str_in(text, operand->is_written ? "h r l f d" : "h r l f d n i");
}

bool asm_operands(RuleContext *cx, const AsmStatement *statement, const MacroArguments *arguments,
                  AsmOperandVec *operands) {
  enum { MOST_OPERANDS = 512 };
  if (statement->operands.len > MOST_OPERANDS) return false;
  VEC_EACH (const OperandTokens, tokens, &statement->operands) {
    AsmOperand operand = {.name = tokens->name,
                          .is_read = !tokens->is_output,
                          .is_written = tokens->is_output,
                          .tied_to = -1,
                          .is_pure = is_pure(cx->source, tokens->expression),
                          .is_primary = is_primary(cx->source, tokens->expression),
                          .declared = declared_type(cx, tokens->expression)};
    Literal constraint = literal_text(cx, tokens->constraint, arguments, 0);
    if (!constraint.is_complete || constraint.has_more_variants ||
        !read_constraint(&operand, constraint.text, operands))
      return false;
    const PtxType *held = register_type(&operand);
    if (operand.declared && (held->kind == PTX_FLOAT || held->bits != operand.declared->bits))
      operand.declared = NULL;
    VEC_PUSH(cx->arena, operands, operand);
  }
  return statement->is_well_formed;
}
