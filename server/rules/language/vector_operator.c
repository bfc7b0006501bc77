#include "model/spelled_types.h"
#include "rules/device_library/preferred_overload.h"

/* Empty for a parameter that is no vector. The complex types are other names for two of them. */
static Str vector_taken(RuleContext *cx, Span parameter) {
  Type type = parameter_type(cx->file, parameter);
  if (type.pointers || lookup_declared(cx->file, type.name).len) return STR("");
  if (str_in(type.name,
             "cuComplex cuFloatComplex cufftComplex hipComplex hipFloatComplex hipfftComplex"))
    return STR("float2");
  if (str_in(type.name, "cuDoubleComplex cufftDoubleComplex hipDoubleComplex hipfftDoubleComplex"))
    return STR("double2");
  return vector_length(type.name, NULL) ? type.name : STR("");
}

/* Two of one vector type, as HIP's own members and friends take. */
static bool takes_two_vectors(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  SpanVec parameters =
      split_at_commas(cx->arena, source, span_inside(source, function->parameters));
  if (parameters.len != 2) return false;
  Str left = vector_taken(cx, parameters.items[0]);
  return left.len && str_eq(left, vector_taken(cx, parameters.items[1]));
}

/* Clang prefers a host-only or device-only overload, so only one for both can be ambiguous. */
static bool is_for_host_and_device(RuleContext *cx, const Function *function) {
  unsigned flags = function_flags(cx->file, function);
  return (flags & FUNCTION_HOST) && (flags & FUNCTION_DEVICE) && !(flags & FUNCTION_TEMPLATE);
}

/* `a.x += b.x; a.y += b.y;`, with or without a `return a;`. */
static bool is_element_wise(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  SpanVec parameters =
      split_at_commas(cx->arena, source, span_inside(source, function->parameters));
  Str left = token_text(source, span_last(parameters.items[0])),
      right = token_text(source, span_last(parameters.items[1]));
  int length = vector_length(vector_taken(cx, parameters.items[0]), NULL);
  StrBuf body = {cx->arena}, expected = {cx->arena};
  for (TokenId id = function->body + 1;
       function->body && id < token_partner(source, function->body); id++)
    strbuf_add(&body, token_text(source, id));
  for (int i = 0; i < length; i++)
    strbuf_format(&expected, "%.*s.%c%.*s%.*s.%c;", STR_ARG(left), "xyzw"[i],
                  STR_ARG(token_text(source, function->name + 1)), STR_ARG(right), "xyzw"[i]);
  if (body.len > expected.len) strbuf_format(&expected, "return%.*s;", STR_ARG(left));
  return length && str_eq(strbuf_str(&body), strbuf_str(&expected));
}

static void check_operator(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  if (is_preferred(source, function) || !is_for_host_and_device(cx, function) ||
      !takes_two_vectors(cx, function))
    return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, span_range(source, (Span){function->name, function->name + 2}),
             "HIP's vector types have their own operator%.*s, so each use of this one is "
             "ambiguous. Mark this one as preferred, or keep it for NVIDIA only",
             STR_ARG(token_text(source, function->name + 1)));
  /* HIP's `vector *= number` spreads the number, and then calls the preferred of the two. */
  bool assigns = is_followed_by(source, function->name, TOK_COMPOUND_ASSIGN);
  if (assigns && is_element_wise(cx, function) && can_keep_for_nvidia(source, function->tokens)) {
    fix_keep_for_nvidia(cx->arena, add_safe_fix(cx, finding, STR("Use HIP's operator on AMD")),
                        source, function->tokens);
    return;
  }
  Str title = STR("Make this operator the preferred one");
  Fix *fix = assigns ? add_review_fix(cx, finding, title,
                                      STR("HIP also calls this for a scalar right operand that "
                                          "none of your overloads takes exactly"))
                     : add_safe_fix(cx, finding, title);
  fix_prefer(cx, fix, function);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("operator")) {
    TokenKind kind = token_kind(source, token_after(source, use));
    if (kind != TOK_COMPOUND_ASSIGN && kind != TOK_STAR && kind != TOK_SLASH) continue;
    const Function *function = source_function_of(source, use);
    if (function && function->name == use) check_operator(cx, function);
  }
}

const Rule rule_vector_operator = {
    .code = "vector-operator",
    .check = check,
};
