#include "rules/flow/values.h"

#include "rules/flow/expressions.h"

enum { DEEPEST = 24, LONGEST_CONSTANT = 512 };

FlowSpanVec flow_results(FlowSpan body) {
  FlowSpanVec results = {0};
  if (!body.file) return results;
  const Source *source = body.file->source;
  Flow *flow = body.file->flow;
  if (body.frame->routine->macro) {
    TokenKind last = token_kind(source, span_last(body.span));
    if (last != TOK_END && last != TOK_SEMICOLON && last != TOK_RBRACE &&
        token_keyword(source, body.span.first) != KW_DO)
      VEC_PUSH(flow->arena, &results, body);
    return results;
  }
  TokenVec returns = flow_name_uses(body.file, STR("return"));
  for (size_t i = tokens_before(&returns, body.span.first);
       i < returns.len && returns.items[i] < body.span.end && flow_step(flow); i++) {
    TokenId keyword = returns.items[i];
    FlowSpan result =
        flow_span(body, (Span){keyword + 1, statement_around(source, keyword).end - 1});
    if (result.file && flow_is_live(body.file, keyword)) VEC_PUSH(flow->arena, &results, result);
  }
  return results;
}

FlowSpan flow_constant(FlowSpan name) {
  Flow *flow = name.file->flow;
  const Source *source = name.file->source;
  Str value = STR("");
  if (flow_declaration(name.file, name.span.first) || is_member_access(source, name.span.first))
    return (FlowSpan){0};
  if (!options_define(flow->cx->options, flow_text(name), &value)) {
    VisibleVec declarations = lookup_declared(name.file->model, flow_text(name));
    if (declarations.len > DEEPEST) return (FlowSpan){0};
    VEC_EACH (const Visible, seen, &declarations) {
      const Declared *declared = seen->declared;
      if (declared->kind != DECLARED_IN_SCOPE) continue;
      if (declared->parameters.len || !declared->value.len ||
          (value.len && !str_eq(value, declared->value)))
        return (FlowSpan){0};
      value = declared->value;
    }
  }
  if (!value.len || value.len > LONGEST_CONSTANT) return (FlowSpan){0};
  FlowFile *file = flow_file_of_text(flow, value);
  return flow_span((FlowSpan){file}, (Span){1, file->source->code_end});
}

static FlowSpan variable_value(FlowSpan name) {
  const Source *source = name.file->source;
  TokenId id = name.span.first;
  FlowAssignmentVec assignments = flow_assignments(name, false);
  if (assignments.len > 1) return (FlowSpan){0};
  const FlowAssignment *only = assignments.len ? assignments.items : NULL;
  if (!only || only->kind == SET_BY_CALLER) {
    FlowSpan argument = flow_bound_argument(name);
    return argument.file || only ? argument : flow_constant(name);
  }
  if (only->kind != SET_TO_VALUE || !only->code.file) return (FlowSpan){0};
  /* A member or a global has had another value before. */
  bool is_earlier = only->code.frame == name.frame && only->code.span.end <= id;
  if (!flow_declaration(name.file, id)) return is_earlier ? only->code : (FlowSpan){0};
  /* The arguments of a constructor are not the object's value. */
  bool is_constructed = !is_preceded_by(only->code.file->source, only->code.span.first, TOK_ASSIGN);
  Type type = is_constructed ? type_of_name(name.file->model, id) : (Type){0};
  if (is_constructed && !type.name.len)
    type = declarator_type(source, flow_declaration(name.file, id));
  return !is_constructed || type.pointers || type_rank(type) ? only->code : (FlowSpan){0};
}

FlowSpan flow_value_step(FlowSpan expression) {
  if (!expression.file || !flow_step(expression.file->flow)) return (FlowSpan){0};
  const Source *source = expression.file->source;
  Span bare = without_casts(expression.file->model, expression.span);
  if (bare.first != expression.span.first) return flow_span(expression, bare);
  TokenId variable = named_variable(source, bare);
  if (variable) return variable_value(flow_token(expression, variable));
  FlowSpanVec results = flow_results(flow_body(flow_token(expression, called_name(source, bare))));
  return results.len == 1 ? results.items[0] : (FlowSpan){0};
}

FlowSpan flow_value(FlowSpan expression) {
  FlowSpan next;
  for (int depth = 0; depth < DEEPEST && (next = flow_value_step(expression)).file; depth++)
    expression = next;
  return expression;
}

unsigned type_size(Type type) {
  if (type.pointers) return sizeof(uint64_t);
  Str name = type.name;
  int length = vector_length(name, &name);
  if (str_starts_with(name, STR("unsigned "))) str_cut(&name, ' ');
  unsigned size = str_in(name, "char bool")                            ? 1
                  : str_in(name, "short half __half")                  ? 2
                  : str_in(name, "int unsigned float half2 __half2")   ? 4
                  : str_in(name, "long double cufftComplex cuComplex") ? 8
                                                                       : 0;
  return size * (length ? (unsigned)length : 1);
}

/* The type that a span spells, or that the call's template argument does. */
static Type spelt_type(FlowSpan type) {
  for (FlowSpan bound;
       sole_identifier(type.file->source, type.span) && (bound = flow_bound_argument(type)).file;)
    type = bound;
  return parameter_type(type.file->model, type.span);
}

Type flow_type(FlowSpan expression) {
  for (int depth = 0; expression.file && depth < DEEPEST; depth++) {
    const Source *source = expression.file->source;
    Type type = type_of(expression.file->model, expression.span);
    Span bare = strip_parentheses(source, expression.span);
    TokenId declaration = flow_declaration(expression.file, sole_identifier(source, bare));
    if (!type.name.len && is_called(source, declaration))
      type = parameter_type(expression.file->model,
                            (Span){statement_start(source, declaration), declaration + 1});
    if (type_size((Type){type.name}) || !sole_identifier(source, bare)) return type;
    expression = flow_bound_argument(flow_span(expression, bare));
    if (!expression.file) return type;
  }
  return (Type){0};
}

static Value size_of(FlowSpan operand) {
  if (!operand.file) return (Value){0};
  Str text = flow_text(operand);
  unsigned size = str_in(text, "int8_t uint8_t")     ? 1
                  : str_in(text, "int16_t uint16_t") ? 2
                                                     : type_size(spelt_type(operand));
  Type type = size ? (Type){0} : flow_type(operand);
  if (!size && !type.pointers) size = type_size(type); /* an array looks like a pointer */
  return (Value){size != 0, size};
}

static Value limit_named(FlowSpan value) {
  const Source *source = value.file->source;
  Str text = flow_text(value);
  if (str_in(text, "INT_MAX INT32_MAX")) return value_known(INT32_MAX);
  if (str_in(text, "UINT_MAX UINT32_MAX")) return value_known(UINT32_MAX);
  if (str_is(text, "CHAR_BIT")) return value_known(8);
  TokenId name = called_name(source, value.span), scope = name ? qualifier_of(source, name) : 0;
  TokenId less = template_start(source, scope);
  if (!less || !token_is(source, name, "max") || !token_is(source, less - 1, "numeric_limits"))
    return (Value){0};
  FlowSpan type = flow_span(value, (Span){less + 1, scope});
  Rank rank = type.file ? type_rank(spelt_type(type)) : RANK_NONE;
  return (Value){rank == RANK_INT || rank == RANK_UNSIGNED,
                 rank == RANK_INT ? INT32_MAX : UINT32_MAX};
}

static Value combined(TokenKind operation, Value left, Value right) {
  if (!left.is_known || !right.is_known) return (Value){0};
  uint64_t a = (uint64_t)left.number, b = (uint64_t)right.number;
  switch (operation) {
  case TOK_PLUS: return value_known((int64_t)(a + b));
  case TOK_MINUS: return value_known((int64_t)(a - b));
  case TOK_STAR: return value_known((int64_t)(a * b));
  case TOK_SLASH: return right.number > 0 ? value_known(left.number / right.number) : (Value){0};
  case TOK_SHL: return b < 64 ? value_known((int64_t)(a << b)) : (Value){0};
  case TOK_SHR: return b < 64 ? value_known(left.number >> b) : (Value){0};
  case TOK_AMP: return value_known((int64_t)(a & b));
  case TOK_PIPE: return value_known((int64_t)(a | b));
  default: return (Value){0};
  }
}

static Value number_of(FlowSpan expression, int depth) {
  FlowSpan value = depth < DEEPEST ? flow_value(expression) : (FlowSpan){0};
  if (!value.file) return (Value){0};
  const Source *source = value.file->source;
  Span span = value.span;
  uint64_t number;
  if (sole_token(source, span, TOK_NUMBER))
    return integer_value(flow_text(value), &number) ? value_known((int64_t)number) : (Value){0};
  TokenId operation = main_operator(value.file->model, span);
  if (operation) {
    Value right = number_of(flow_span(value, (Span){operation + 1, span.end}), depth + 1);
    if (!right.is_known) return right;
    return combined(token_kind(source, operation),
                    number_of(flow_span(value, (Span){span.first, operation}), depth + 1), right);
  }
  FlowSpan rest = flow_span(value, strip_parentheses(source, (Span){span.first + 1, span.end}));
  TokenKind first = token_kind(source, span.first);
  if (token_is(source, span.first, "sizeof")) return size_of(rest);
  if (first == TOK_MINUS || first == TOK_TILDE)
    return combined(TOK_MINUS, value_known(first == TOK_TILDE ? -1 : 0),
                    number_of(rest, depth + 1));
  return limit_named(value);
}

Value flow_number(FlowSpan expression) { return number_of(expression, 0); }

bool flow_equal(FlowSpan a, FlowSpan b) {
  a = flow_value(a);
  b = flow_value(b);
  if (!a.file || !b.file) return false;
  if (a.file == b.file && a.frame == b.frame && str_eq(flow_text(a), flow_text(b))) return true;
  Value first = flow_number(a), second = first.is_known ? flow_number(b) : first;
  return second.is_known && first.number == second.number;
}
