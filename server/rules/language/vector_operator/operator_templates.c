/* HIP's operators are more specialised than a template for any type, so they beat it. */
#include "rules/language/vector_operator/operators.h"

typedef enum { TWO_VECTORS, VECTOR_AND_NUMBER, NUMBER_AND_VECTOR, SHAPE_COUNT } Shape;

static const char *const MACROS[] = {"HIPLS_TWO_VECTORS", "HIPLS_VECTOR_AND_NUMBER",
                                     "HIPLS_NUMBER_AND_VECTOR"};

static void add_vectors_in(RuleContext *cx, Span tokens, StrVec *vectors) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_is_identifier(cx->source, at))
      add_vectors_named(cx->file, token_text(cx->source, at), vectors);
}

/* 3 if the body reads `.z` and no `.w`; 0 if it reads no element; -1 if it reads another member. */
static int length_read(const Source *source, const Function *function) {
  int length = 0;
  Span body = span_inside(source, function->body);
  for (TokenId at = body.first; at < body.end; at++) {
    if (!is_member_access(source, at)) continue;
    Str member = token_text(source, at);
    if (!str_in(member, "x y z w")) return -1;
    int count = (int)str_find_char(STR("xyzw"), member.ptr[0]) + 1;
    if (count > length) length = count;
  }
  return length;
}

static bool is_constrained(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  for (TokenId at = function->tokens.first; at < function->body; at++)
    if (token_is(source, at, "requires") ||
        (token_is_identifier(source, at) &&
         macro_mentions(cx->file, token_text(source, at), "enable_if enable_if_t requires")) ||
        str_contains(token_text(source, at), STR("enable_if")) ||
        (token_kind(source, at) == TOK_SCOPE && is_preceded_by(source, at, TOK_GT)))
      return true;
  return false;
}

/*
 * The vector types that the template may be meant for. A constraint will sort out the others. With
 * none, the body must compile for each, so only those whose length it reads are taken.
 */
static StrVec vectors_for(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  StrVec vectors = {0}, fitting = {0};
  add_vectors_in(cx, (Span){function->tokens.first, function->body}, &vectors);
  if (vectors.len) return vectors;
  int length = length_read(source, function);
  bool has_constraint = is_constrained(cx, function);
  if (length < 0 || (length == 0 && !has_constraint)) return vectors;
  VEC_EACH (const Symbol, symbol, &source->symbols)
    if (symbol->first_use && !token_in_directive(source, symbol->first_use))
      add_vectors_named(cx->file, symbol->name, &vectors);
  if (length && !vectors.len)
    for (Str names = STR("float2 double2 float3 double3 float4 double4"); names.len;)
      VEC_PUSH(cx->arena, &vectors, str_cut(&names, ' '));
  if (has_constraint) return vectors;
  VEC_EACH (const Str, vector, &vectors)
    if ((length == 1 || vector_length(*vector, NULL) == length) &&
        (str_in(token_text(source, function->name + 1), "+ - * / == != += -= *= /=") ||
         !str_in(str_slice(*vector, 0, vector->len - 1), "float double")))
      VEC_PUSH(cx->arena, &fitting, *vector);
  return fitting;
}

/* The template's first arguments for such a call, up to the vector; NULL if it cannot be made. */
static const char *template_arguments_for(RuleContext *cx, const Operator *self, Shape shape) {
  int left = template_parameter_of(cx, self, self->types[0]),
      right = template_parameter_of(cx, self, self->types[1]);
  if (shape == TWO_VECTORS) return left == 0 && right >= 0 ? "" : NULL;
  if (left == right || (shape == NUMBER_AND_VECTOR && self->assigns)) return NULL;
  int vector = shape == VECTOR_AND_NUMBER ? left : right,
      number = shape == VECTOR_AND_NUMBER ? right : left;
  return vector == 0 ? "" : vector == 1 && number == 0 ? "U, " : NULL;
}

/* Whether the parameter is used as a vector, as a number, or in a way that does not tell. */
static bool fits_use(RuleContext *cx, const Operator *self, int side, bool is_vector) {
  const Source *source = cx->source;
  TokenId name = span_last(self->parameters[side]);
  Span body = span_inside(source, self->function->body);
  if (!token_is_identifier(source, name)) return true;
  for (TokenId use = name; use && use < body.end; use = source->tokens[use].link)
    if (is_followed_by(source, use, TOK_DOT)) return is_vector;
  return !is_vector || length_read(source, self->function) == 0 ||
         str_eq(self->types[0].name, self->types[1].name);
}

static bool is_in_group(const Operator *self, const Operator *first) {
  return self->namespace_brace == first->namespace_brace && str_eq(self->symbol, first->symbol);
}

/* One that is no template has priority, under CUDA too. */
static bool has_plain_operator(RuleContext *cx, const OperatorVec *operators, const Operator *like,
                               Str vector, Shape shape) {
  VEC_EACH (const Operator, each, operators)
    if (str_eq(each->symbol, like->symbol) &&
        str_eq(vector_of(cx, each->types[0]), shape == NUMBER_AND_VECTOR ? STR("") : vector) &&
        str_eq(vector_of(cx, each->types[1]), shape == VECTOR_AND_NUMBER ? STR("") : vector))
      return true;
  return false;
}

/* The lines for all the templates with one symbol in one namespace block. */
typedef struct {
  const Operator *first, *last;
  StrBuf lines;
  Map done;
} Forwarders;

static void add_forwarders(RuleContext *cx, Forwarders *self, const OperatorVec *operators,
                           const Operator *template) {
  for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
    const char *ahead = template_arguments_for(cx, template, shape);
    if (!ahead || !fits_use(cx, template, 0, shape != NUMBER_AND_VECTOR) ||
        !fits_use(cx, template, 1, shape != VECTOR_AND_NUMBER))
      continue;
    StrVec vectors = vectors_for(cx, template->function);
    VEC_EACH (const Str, vector, &vectors) {
      Str start = str_format(cx->arena, "\n%s(%.*s, %.*s", MACROS[shape], STR_ARG(template->symbol),
                             STR_ARG(*vector));
      if (has_plain_operator(cx, operators, template, *vector, shape)) continue;
      if (!self->first) self->first = template;
      self->last = template;
      if (map_add(cx->arena, &self->done, start))
        strbuf_format(&self->lines, "%s%s, %s%.*s);", start.ptr, template->assigns ? " &" : "",
                      ahead, STR_ARG(*vector));
    }
  }
}

static bool is_generic(RuleContext *cx, const Operator *self) {
  return self->function->body && (template_parameter_of(cx, self, self->types[0]) >= 0 ||
                                  template_parameter_of(cx, self, self->types[1]) >= 0);
}

static bool is_forwarded(const Source *source, const Operator *self) {
  for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
    EACH_USE (use, source, str_from(MACROS[shape]))
      if (!token_in_directive(source, use) && is_called(source, use) &&
          namespace_around(source, use) == self->namespace_brace &&
          str_eq(token_text(source, use + 2), self->symbol))
        return true;
  return false;
}

static void check_group(RuleContext *cx, const OperatorVec *operators, const Operator *first) {
  const Source *source = cx->source;
  if (is_forwarded(source, first)) return;
  Forwarders forwarders = {.lines = {cx->arena}};
  for (const Operator *each = first; each <= VEC_LAST(operators); each++)
    if (is_in_group(each, first) && is_generic(cx, each) && !vector_of(cx, each->types[0]).len &&
        !vector_of(cx, each->types[1]).len)
      add_forwarders(cx, &forwarders, operators, each);
  if (!forwarders.first) return;
  Finding *finding = report(cx, SEVERITY_WARNING, operator_range(source, forwarders.first),
                            "For a vector type, HIP's own operator%.*s beats this template, and "
                            "works element by element. Add overloads that call the template",
                            STR_ARG(first->symbol));
  Fix *fix = add_safe_fix(cx, finding, STR("Make this template win"));
  Range last = span_range(source, forwarders.last->function->tokens);
  fix_insert(cx->arena, fix, last.end, strbuf_str(&forwarders.lines));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("template_operators"), last.start);
}

void check_operator_templates(RuleContext *cx, const OperatorVec *operators) {
  Map seen = {0};
  VEC_EACH (const Operator, each, operators)
    if (is_generic(cx, each) &&
        map_add(cx->arena, &seen,
                str_format(cx->arena, "%u%.*s", each->namespace_brace, STR_ARG(each->symbol))))
      check_group(cx, operators, each);
}
