#include "rules/flow/origins.h"

#include "rules/flow/expressions.h"

enum { DEEPEST = 24 };

static PointerBase addressed_base(FlowSpan lvalue) {
  const Source *source = lvalue.file->source;
  Span span = strip_parentheses(source, lvalue.span);
  TokenId last_step = 0;
  for (TokenId at = span.first; at < span.end; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_ARROW || (kind == TOK_LBRACKET && !is_preceded_by(source, at, TOK_RBRACKET)))
      last_step = at;
  }
  if (last_step) return flow_pointer_base(flow_span(lvalue, (Span){span.first, last_step}));
  bool is_variable = token_is_identifier(source, span.first) && named_variable(source, span);
  return (PointerBase){flow_token(lvalue, is_variable ? span.first : 0), true};
}

PointerBase flow_pointer_base(FlowSpan pointer) {
  for (int depth = 0; pointer.file && depth < DEEPEST && flow_step(pointer.file->flow); depth++) {
    const Source *source = pointer.file->source;
    Span span = without_casts(pointer.file->model, pointer.span);
    TokenId operation = main_operator(pointer.file->model, span);
    if (operation && str_in(token_text(source, operation), "+ -")) {
      pointer = flow_span(pointer, (Span){span.first, operation});
      continue;
    }
    if (operation || span_is_empty(span)) break;
    if (token_kind(source, span.first) == TOK_AMP)
      return addressed_base((FlowSpan){pointer.file, {span.first + 1, span.end}, pointer.frame});
    TokenId variable = named_variable(source, span);
    return (PointerBase){flow_token(pointer, variable ? variable : called_name(source, span))};
  }
  return (PointerBase){0};
}

typedef struct {
  const FlowTrace *trace;
  Map seen;
  FlowSpan found;
  int depth;
} Tracer;

static bool trace_expression(Tracer *self, FlowSpan expression);

static bool passes(Tracer *self, FlowSpan name) {
  if (!name.file || !self->trace->test(name, self->trace->context)) return false;
  self->found = name;
  return true;
}

static bool trace_parameter(Tracer *self, FlowSpan name) {
  if (name.frame || !self->trace->asks_callers)
    return trace_expression(self, flow_bound_argument(name));
  const FlowRoutine *routine = flow_routine_around(name.file, name.span.first);
  for (size_t i = 0; routine && i < routine->parameters.len; i++) {
    TokenId parameter = parameter_name(routine, i);
    if (!str_eq(token_text(name.file->source, parameter), flow_text(name))) continue;
    if (trace_expression(self, flow_span(name, assigned_value(name.file->source, parameter))))
      return true;
    FlowSpanVec callers = flow_callers(routine);
    VEC_EACH (const FlowSpan, caller, &callers) {
      FlowCall call = flow_call(*caller);
      if (trace_expression(self, flow_argument(&call, i))) return true;
    }
  }
  return false;
}

static bool is_first_visit(Tracer *self, FlowSpan name) {
  Arena *arena = name.file->flow->arena;
  TokenId declaration = flow_declaration(name.file, name.span.first);
  uintptr_t *key = ARENA_ARRAY(arena, uintptr_t, 3);
  key[0] = (uintptr_t)name.file;
  key[1] = (uintptr_t)name.frame;
  key[2] = declaration ? declaration : name.span.first;
  return map_add(arena, &self->seen, (Str){(const char *)key, 3 * sizeof *key});
}

static bool trace_variable(Tracer *self, FlowSpan name) {
  if (!is_first_visit(self, name)) return false;
  FlowAssignmentVec assignments = flow_assignments(name, self->trace->asks_callers);
  VEC_EACH (const FlowAssignment, each, &assignments)
    if (each->kind == SET_BY_CALL     ? passes(self, each->code)
        : each->kind == SET_BY_CALLER ? trace_parameter(self, each->code)
        : each->kind == SET_TO_VALUE || self->trace->follow == FOLLOW_OPERANDS
            ? trace_expression(self, each->code)
            : false)
      return true;
  return !assignments.len && (trace_expression(self, flow_bound_argument(name)) ||
                              trace_expression(self, flow_constant(name)));
}

static bool trace_call(Tracer *self, FlowSpan name) {
  FlowCall call = flow_call(name);
  if (str_in(flow_text(name), "min max fmin fmax fminf fmaxf hipls_min hipls_max") ||
      (self->trace->follow == FOLLOW_OPERANDS && str_in(flow_text(name), "abs labs llabs dim3")))
    return trace_expression(self, flow_argument(&call, 0)) ||
           trace_expression(self, flow_argument(&call, 1));
  FlowSpanVec bodies = flow_bodies(name);
  VEC_EACH (const FlowSpan, body, &bodies) {
    FlowSpanVec results = flow_results(*body);
    VEC_EACH (const FlowSpan, result, &results)
      if (trace_expression(self, *result)) return true;
  }
  return false;
}

static bool trace_name(Tracer *self, FlowSpan name) {
  if (!name.file || !token_is_identifier(name.file->source, name.span.first)) return false;
  if (passes(self, name)) return true;
  return call_open(name.file->source, name.span.first) ? trace_call(self, name)
                                                       : trace_variable(self, name);
}

static bool trace_operands(Tracer *self, FlowSpan expression) {
  FileModel *model = expression.file->model;
  const Source *source = model->source;
  for (TokenId at = expression.span.first; at < expression.span.end; at++) {
    if (!flow_step(expression.file->flow)) return false;
    TokenId open = token_kind(source, at) == TOK_NAME ? call_open(source, at) : 0;
    if (token_kind(source, at) == TOK_LBRACKET) {
      at = token_skip(source, at) - 1;
    } else if (open && without_casts(model, (Span){at, token_skip(source, open)}).first != at) {
      at = open;
    } else {
      if (trace_name(self, flow_token(expression, at))) return true;
      if (open) at = token_partner(source, open);
    }
  }
  return false;
}

/* `&r`, where `r` may be a reference to other memory. */
static bool trace_address(Tracer *self, FlowSpan name) {
  if (!name.file) return false;
  if (passes(self, name)) return true;
  const Source *source = name.file->source;
  TokenId declaration = flow_declaration(name.file, name.span.first);
  FlowSpan target = is_preceded_by(source, declaration, TOK_AMP)
                        ? flow_span(name, assigned_value(source, declaration))
                        : (FlowSpan){0};
  PointerBase base = target.file ? addressed_base(target) : (PointerBase){0};
  return base.is_address ? passes(self, base.name) : trace_name(self, base.name);
}

static bool trace_bare(Tracer *self, FlowSpan expression) {
  if (self->trace->follow == FOLLOW_OPERANDS) return trace_operands(self, expression);
  const Source *source = expression.file->source;
  Span span = without_casts(expression.file->model, expression.span), values[2];
  TokenId operation = main_operator(expression.file->model, span);
  if (token_kind(source, operation) == TOK_QUESTION) {
    choice_values(source, span, operation, values);
    return trace_expression(self, flow_span(expression, values[0])) ||
           trace_expression(self, flow_span(expression, values[1]));
  }
  if (self->trace->follow == FOLLOW_POINTER) {
    PointerBase base = flow_pointer_base(expression);
    return base.is_address ? trace_address(self, base.name) : trace_name(self, base.name);
  }
  TokenId variable = named_variable(source, span);
  return trace_name(self, flow_token(expression, variable ? variable : called_name(source, span)));
}

static bool trace_expression(Tracer *self, FlowSpan expression) {
  if (!expression.file || self->depth == DEEPEST || !flow_step(expression.file->flow)) return false;
  self->depth++;
  bool is_found = trace_bare(self, expression);
  self->depth--;
  return is_found;
}

FlowSpan flow_origin(FlowSpan expression, const FlowTrace *trace) {
  Tracer self = {trace};
  trace_expression(&self, expression);
  return self.found;
}
