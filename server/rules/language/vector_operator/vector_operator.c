#include "rules/device_library/preferred_overload.h"
#include "rules/language/vector_operator/number_operands.h"

/* Clang prefers a host-only or device-only overload, so only one for both can be ambiguous. */
static bool is_for_host_and_device(RuleContext *cx, const Function *function) {
  unsigned flags = function_flags(cx->file, function);
  return (flags & FUNCTION_HOST) && (flags & FUNCTION_DEVICE) && !(flags & FUNCTION_TEMPLATE);
}

/* `a.x += b.x; a.y += b.y;`, with or without a `return a;`. */
static bool is_element_wise(RuleContext *cx, const Operator *self) {
  const Source *source = cx->source;
  if (!self->function->body) return false;
  Str left = token_text(source, span_last(self->parameters[0])),
      right = token_text(source, span_last(self->parameters[1]));
  StrBuf body = {cx->arena}, expected = {cx->arena};
  Span inside = span_inside(source, self->function->body);
  for (TokenId id = inside.first; id < inside.end; id++) strbuf_add(&body, token_text(source, id));
  for (int i = 0; i < vector_length(vector_of(cx, self->types[0]), NULL); i++)
    strbuf_format(&expected, "%.*s.%c%.*s%.*s.%c;", STR_ARG(left), "xyzw"[i], STR_ARG(self->symbol),
                  STR_ARG(right), "xyzw"[i]);
  if (body.len > expected.len) strbuf_format(&expected, "return%.*s;", STR_ARG(left));
  return str_eq(strbuf_str(&body), strbuf_str(&expected));
}

static void check_two_vectors(RuleContext *cx, const Operator *self) {
  const Source *source = cx->source;
  const Function *function = self->function;
  Str left = vector_of(cx, self->types[0]);
  if (!is_no_template_in_hip(self->symbol) || !left.len ||
      !str_eq(left, vector_of(cx, self->types[1])) || is_preferred(source, function) ||
      !is_for_host_and_device(cx, function))
    return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, operator_range(source, self),
             "HIP's vector types have their own operator%.*s, so each use of this one is "
             "ambiguous. Mark this one as preferred, or keep it for NVIDIA only",
             STR_ARG(self->symbol));
  if (self->assigns && is_element_wise(cx, self) && can_keep_for_nvidia(source, function->tokens))
    fix_keep_for_nvidia(cx->arena, add_safe_fix(cx, finding, STR("Use HIP's operator on AMD")),
                        source, function->tokens);
  else
    fix_prefer(cx, add_safe_fix(cx, finding, STR("Make this operator the preferred one")),
               function);
}

static void add_operator(RuleContext *cx, OperatorVec *operators, const Function *function) {
  const Source *source = cx->source;
  Operator found = {function, token_text(source, function->name + 1)};
  if (function->parameters != function->name + 2 || !hip_takes_number(found.symbol) ||
      source->scopes.items[function->scope].kind == SCOPE_RECORD ||
      qualifier_of(source, function->name) ||
      parsed_file_is_off_limits(&cx->file->parsed, source->tokens[function->name].start) ||
      vendor_branch_of(&cx->file->parsed, function->name)->is_disabled)
    return;
  SpanVec parameters =
      split_without_comparisons(cx->arena, source, span_inside(source, function->parameters));
  if (parameters.len != 2) return;
  found.assigns = is_followed_by(source, function->name, TOK_COMPOUND_ASSIGN);
  found.namespace_brace = namespace_around(source, function->name);
  for (int side = 0; side < 2; side++) {
    found.parameters[side] = parameters.items[side];
    found.types[side] = parameter_type(cx->file, parameters.items[side]);
  }
  VEC_PUSH(cx->arena, operators, found);
}

static bool includes_gpu_code(const RuleContext *cx) {
  VEC_EACH (const Included, included, &cx->file->included)
    if (included->summary->uses_gpu) return true;
  return false;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!source_first_use(source, STR("operator"))) return;
  OperatorVec operators = {0};
  EACH_USE (use, source, STR("operator")) {
    const Function *function = source_function_of(source, use);
    if (function && function->name == use) add_operator(cx, &operators, function);
  }
  VEC_EACH (const Operator, each, &operators) check_two_vectors(cx, each);
  if (cx->file->kind != FILE_DEVICE_HEADER && !is_gpu_code(cx) && !includes_gpu_code(cx)) return;
  OperatorGroupVec groups = {0};
  check_number_operands(cx, &operators, &groups);
  check_operator_macros(cx, &groups);
  check_operator_templates(cx, &operators);
}

const Rule rule_vector_operator = {
    .code = "vector-operator",
    .check = check,
};
