#include "engine/types.h"

/* `operator+=(float3 &a, float3 b)`: HIP's member is just as good a match. */
static int clashing_length(const Source *source, const SpanVec *parameters, Str *names) {
  if (parameters->len != 2) return 0;
  Type types[2];
  for (size_t i = 0; i < 2; i++) {
    TokenId name = parameters->items[i].end - 1;
    names[i] = token_text(source, name);
    types[i] = declarator_type(source, name);
    if (types[i].pointers) return 0;
  }
  return str_eq(types[0].name, types[1].name) ? vector_length(types[0].name, NULL) : 0;
}

static Str without_blanks(Arena *arena, const Source *source, Span span) {
  StrBuf out = {arena};
  for (TokenId id = span.first; id < span.end; id++) strbuf_add(&out, token_text(source, id));
  return strbuf_str(&out);
}

static bool is_element_wise(Context *cx, const Function *function, const Str *names, int length) {
  Str body = without_blanks(cx->arena, cx->source, span_inside(cx->source, function->body));
  Str operation = token_text(cx->source, function->name + 1);
  StrBuf expected = {cx->arena};
  for (int i = 0; i < length; i++)
    strbuf_format(&expected, "%.*s.%c%.*s%.*s.%c;", STR_ARG(names[0]), "xyzw"[i],
                  STR_ARG(operation), STR_ARG(names[1]), "xyzw"[i]);
  if (str_eq(body, strbuf_str(&expected))) return true;
  strbuf_format(&expected, "return%.*s;", STR_ARG(names[0]));
  return str_eq(body, strbuf_str(&expected));
}

static void check_operator(Context *cx, const Function *function) {
  const Source *source = cx->source;
  Str names[2], operation = token_text(source, function->name + 1);
  SpanVec parameters =
      split_at_commas(cx->arena, source, span_inside(source, function->parameters));
  int length = clashing_length(source, &parameters, names);
  if (!length || is_own_name(cx, parameters.items[0].first +
                                     (token_keyword(source, parameters.items[0].first) != KW_NONE)))
    return;
  Finding *finding = report(
      cx, SEVERITY_ERROR, span_range(source, (Span){function->name, function->name + 2}),
      "HIP's vectors have an element-wise %.*s of their own, so each use of this one is ambiguous",
      STR_ARG(operation));
  if (!can_keep_for_nvidia(source, function->tokens)) return;
  Str title = STR("Leave this operator to HIP");
  bool is_same = function->body && is_element_wise(cx, function, names, length);
  Fix *fix =
      is_same ? add_safe_fix(cx, finding, title)
              : add_review_fix(cx, finding, title, STR("HIP's operator works element by element"));
  /* People multiply and divide pairs as complex numbers. */
  fix->bulk = is_same || !str_in(operation, "*= /=");
  fix_keep_for_nvidia(cx->arena, fix, source, function->tokens);
}

static void check(Context *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("operator")) {
    if (token_kind(source, use + 1) != TOK_COMPOUND_ASSIGN) continue;
    const Function *function = source_function_of(source, use);
    if (function && function->name == use && !(function->flags & FUNCTION_TEMPLATE))
      check_operator(cx, function);
  }
}

const Rule rule_vector_operator = {
    .code = "vector-operator",
    .summary = "The project's own operator on `float3` or its kin clashes with HIP's.",
    .explanation =
        "CUDA's vector types have no operators, so projects write them. HIP's have them all,\n"
        "and `+=`, `-=`, `*=` and `/=` between two vectors become ambiguous. The fix keeps\n"
        "such an operator for NVIDIA only; it is safe if the body works element by element.\n"
        "One that does something else, as a complex product does, has to become a named\n"
        "function.",
    .before = "__device__ void operator+=(float2 &a, float2 b) { a.x += b.x; a.y += b.y; }\n"
              "__global__ void add(float2 *sum, const float2 *step) { *sum += *step; }\n",
    .after = "#ifndef __HIP_PLATFORM_AMD__\n"
             "__device__ void operator+=(float2 &a, float2 b) { a.x += b.x; a.y += b.y; }\n"
             "#endif\n",
    .check = check,
};
