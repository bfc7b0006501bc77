/* Finds the values of renumbered enumerations, as far as declarations spell their types. */
#include "model/spelled_types.h"
#include "rules/values/renumbering.h"

#define SUMMARY_KEY "enumerator-number"

/* The name that a declaration which begins with the type at `type` declares; else 0. */
static TokenId declared_by(const Source *source, TokenId type) {
  if (is_preceded_by(source, type, TOK_ASSIGN) && follows_keyword(source, type - 2, KW_USING))
    return type - 2;
  TokenId at = token_after(source, type);
  while (token_kind(source, at) == TOK_STAR || token_kind(source, at) == TOK_AMP ||
         token_keyword(source, at) == KW_QUALIFIER)
    at = token_after(source, at);
  while (name_after_scope(source, at)) at = name_after_scope(source, at);
  return token_is_identifier(source, at) ? at : 0;
}

/* The `b` of `type a = 1, b;`, by the `a`; else 0. */
static TokenId next_declarator(const Source *source, TokenId name) {
  if (token_kind(source, source->tokens[name].parent) == TOK_LPAREN) return 0;
  for (TokenId at = name;; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_COMMA) return declared_by(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LPAREN || kind_closes(kind))
      return 0;
  }
}

#define EACH_DECLARED(name, source, type)                                                          \
  for (TokenId name = declared_by(source, type); (name); (name) = next_declarator(source, name))

static StrVec types_in(Arena *arena, const Source *source) {
  StrVec found = {0};
  Str names;
  for (size_t i = 0; (names = enumeration_names(i)).len; i++)
    while (names.len) {
      Str name = str_cut(&names, ' ');
      if (source_first_use(source, name)) VEC_PUSH(arena, &found, name);
    }
  return found;
}

/* Lists the names outside functions that have such a type, for the files that include this one. */
static void add_to_summary(SummaryWriter *writer) {
  const Source *source = writer->parsed->source;
  StrVec types = types_in(writer->arena, source);
  VEC_EACH (const Str, type, &types)
    EACH_USE (use, source, *type)
      EACH_DECLARED (name, source, use) {
        const Function *function = source_function_of(source, name);
        if (!function || function->name == name)
          summary_record(writer, DECLARED_BY_RULE, STR(SUMMARY_KEY), token_text(source, name),
                         name);
      }
}

typedef struct {
  RuleContext *cx;
  Map seen;
  StrVec names; /* that may stand for such a type, or have it */
} Search;

static void add_name(Search *self, Str name) {
  if (source_first_use(self->cx->source, name) && map_add(self->cx->arena, &self->seen, name))
    VEC_PUSH(self->cx->arena, &self->names, name);
}

static Enumeration enumeration_in(Type type) {
  return type.pointers ? (Enumeration){0} : enumeration_named(type.name);
}

/* `type x{}` and `type()` are 0. */
static void check_empty_initializer(RuleContext *cx, TokenId use, Enumeration type) {
  const Source *source = cx->source;
  TokenId open = braces_of_type(source, use);
  if (!open && is_called(source, use) && follows_word(source, use, "= return")) open = use + 1;
  if (!open || follows_keyword(source, token_before(source, token_before(source, use)), KW_USING) ||
      token_partner(source, open) != open + 1)
    return;
  EnumeratorVec all = enumerators_of(cx->arena, cx->options, type);
  const Enumerator *zero = meant_by_number(&all, type, 0);
  if (!zero) return;
  Finding *finding =
      report(cx, SEVERITY_WARNING, span_range(source, (Span){open, open + 2}),
             "%s, so an empty initialiser no longer gives that value. Write its name",
             describe_renumbering(cx->arena, zero).ptr);
  fix_insert(cx->arena, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Write "), zero->hip)),
             source->tokens[open].end, zero->hip);
}

static void check_type(Search *self, TokenId use, Enumeration type) {
  RuleContext *cx = self->cx;
  EACH_DECLARED (name, cx->source, use) add_name(self, token_text(cx->source, name));
  Cast cast = cast_to(cx->source, use);
  bool counts =
      cast.whole.end == cast.operand.end && token_kind(cx->source, cast.whole.end) == TOK_STEP;
  if (counts) cast.whole.end = ++cast.operand.end;
  if (!span_is_empty(cast.whole) && !follows_word(cx->source, cast.whole.first, "sizeof alignof"))
    check_conversion(cx, (Conversion){cast.whole, cast.operand, .is_number = counts}, type);
  check_empty_initializer(cx, use, type);
}

/* C converts a number without a cast. */
static void check_implicit(RuleContext *cx, Span value, Enumeration type) {
  if (type.id && !span_is_empty(value) && token_kind(cx->source, value.first) != TOK_LBRACE &&
      (constant_value(cx->file, value).is_known || type_rank(type_of(cx->file, value))))
    check_conversion(cx, (Conversion){value, value}, type);
}

/* The expression that ends in the name, with its call or subscripts. */
static Span value_around(const Source *source, TokenId name) {
  Span value = {postfix_start(source, name + 1), name + 1};
  while (token_kind(source, value.end) == TOK_LPAREN ||
         token_kind(source, value.end) == TOK_LBRACKET)
    value.end = token_skip(source, value.end);
  if (is_preceded_by(source, value.first, TOK_STAR) &&
      token_kind(source, value.first - 2) > TOK_CHAR &&
      !kind_closes(token_kind(source, value.first - 2)))
    value.first--;
  return value;
}

static void check_value(RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  Span value = value_around(source, name);
  if (span_is_empty(value)) return;
  Span assigned = assigned_value(source, name);
  if (token_kind(source, assigned.first) == TOK_NUMBER)
    check_implicit(cx, assigned, enumeration_in(type_of(cx->file, value)));
  if (!may_be_used_as_number(source, value) || is_declaration(cx->file, name)) return;
  Enumeration type = enumeration_in(type_of(cx->file, value));
  if (type.id) check_use_as_number(cx, value, type);
}

/* The type for which a typedef of the project's stands; its `id` is 0 for any other name. */
static Enumeration aliased_by(RuleContext *cx, Str name) {
  TokenId use = source_first_use(cx->source, name);
  VisibleVec declarations = lookup_declared(cx->file, name);
  return declarations.len && declarations.items[0].declared->declares == DECLARES_ALIAS
             ? enumeration_in(parameter_type(cx->file, span_of(use)))
             : (Enumeration){0};
}

static void check_name(Search *self, Str name) {
  RuleContext *cx = self->cx;
  Enumeration spelled = enumeration_named(name), type = spelled.id ? spelled : aliased_by(cx, name);
  EACH_USE (use, cx->source, name) {
    if (!type.id)
      check_value(cx, use);
    else if (!spelled.id || is_toolkit_use(cx, use))
      check_type(self, use, type);
  }
}

static void check_arguments(RuleContext *cx, TokenId callee, Str signature) {
  Call call = call_at(cx->arena, cx->source, callee);
  str_cut(&signature, '(');
  VEC_EACH (const Span, argument, &call.arguments) {
    Str parameter = str_trim(str_cut(&signature, ','));
    if (str_find_char(parameter, '*') == STR_NPOS)
      check_implicit(cx, *argument, enumeration_named(str_cut(&parameter, ' ')));
  }
}

static void check_cuda_names(RuleContext *cx) {
  bool is_c = str_ends_with(cx->path, STR(".c"));
  VEC_EACH (const CudaName, name, &cx->file->names) {
    if (is_c && name->row->kind == MAPPING_FUNCTION)
      check_arguments(cx, name->token, name->row->cuda_signature);
    if (name->row->kind != MAPPING_ENUMERATOR ||
        (!is_preceded_by(cx->source, name->token, TOK_LBRACKET) &&
         !is_preceded_by(cx->source, name->token, TOK_RPAREN)))
      continue;
    Enumeration type = enumeration_of(name->row->cuda);
    if (type.id) check_use_as_number(cx, span_of(name->token), type);
  }
}

static void check(RuleContext *cx) {
  Search self = {cx};
  StrVec types = types_in(cx->arena, cx->source);
  VEC_EACH (const Str, type, &types) add_name(&self, *type);
  VisibleVec declared = lookup_declared(cx->file, STR(SUMMARY_KEY));
  VEC_EACH (const Visible, seen, &declared) add_name(&self, seen->declared->value);
  for (size_t i = 0; i < self.names.len; i++) check_name(&self, self.names.items[i]);
  check_cuda_names(cx);
}

const Rule rule_enumerator_number = {
    .code = "enumerator-number",
    .check = check,
    .add_to_summary = add_to_summary,
};
