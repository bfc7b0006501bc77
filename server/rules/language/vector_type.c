#include "model/spelled_types.h"
#include "rules/language/vector_initializers.h"

static void check_keyword(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  if (!follows_keyword(source, type, KW_RECORD) || is_followed_by(source, type, TOK_LBRACE) ||
      is_followed_by(source, type, TOK_SEMICOLON))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, token_before(source, type)),
                            "%.*s is an alias of a class template in HIP, so it cannot follow "
                            "`struct`. Remove the keyword",
                            STR_ARG(token_text(source, type)));
  fix_delete(cx->arena, add_safe_fix(cx, finding, STR("Remove the keyword")), source->text,
             finding->range);
}

/* HIP converts neither way between uint3 and dim3 or threadIdx. */
static void convert(RuleContext *cx, Span value, const char *maker) {
  const Source *source = cx->source;
  Finding *finding = report(
      cx, SEVERITY_ERROR, span_range(source, value),
      "HIP does not convert between uint3 and dim3 or the built-in indices. Convert each element");
  for (TokenId id = value.first; id < value.end; id++)
    if (token_kind(source, id) != TOK_NAME && !is_member_access(source, id + 1)) return;
  Str text = span_text(source, value);
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Convert it element by element")),
              finding->range,
              str_format(cx->arena, "%s(%.*s.x, %.*s.y, %.*s.z)", maker, STR_ARG(text),
                         STR_ARG(text), STR_ARG(text)));
}

static bool is_index(const Source *source, Span value) {
  return str_in(span_text(source, value), "threadIdx blockIdx");
}

static void check_conversion(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  Span value = {type + 3, postfix_end(source, type + 3)};
  TokenKind after = token_kind(source, value.end);
  if (after != TOK_SEMICOLON && after != TOK_COMMA) return;
  Type from = type_of(cx->file, value);
  if (token_is(source, type, "uint3") && (is_index(source, value) || type_is(from, "dim3", 0)))
    convert(cx, value, "make_uint3");
  if (token_is(source, type, "dim3") && !is_index(source, value) && type_is(from, "uint3", 0))
    convert(cx, value, "dim3");
}

/* `float4 cells[8] = {0};` gives the 0 to the first vector, which takes none. */
static void check_array(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  TokenId open = type + 2;
  while (token_kind(source, open) == TOK_LBRACKET) open = token_skip(source, open);
  open += token_kind(source, open) == TOK_ASSIGN;
  if (token_kind(source, open) != TOK_LBRACE || token_partner(source, open) != open + 2 ||
      !is_followed_by(source, open, TOK_NUMBER) || is_own_name(cx->file, type))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, (Span){open, open + 3}),
                            "HIP's vectors have constructors, so a number does not initialise an "
                            "array of them. Use empty braces for zeros, or braces for each vector");
  if (str_in(token_text(source, open + 1), "0 0. 0.0 0.f 0.0f") &&
      token_kind(source, type + 3) != TOK_RBRACKET)
    fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Leave the braces empty")), finding->range,
                STR("{}"));
}

/* `extern const dim3 blockDim;`, for an editor's sake. A host compiler may still need it. */
static void check_redeclaration(RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  if (!str_in(token_text(source, name), "threadIdx blockIdx blockDim gridDim") ||
      source->tokens[name].parent || vendor_branch_of(&cx->file->parsed, name)->is_conditional)
    return;
  Span statement = {statement_around(source, name).first, name + 2};
  Range range = span_range(source, statement);
  if (token_keyword(source, statement.first) != KW_EXTERN ||
      !can_keep_for_nvidia(source, statement))
    return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, range,
             "HIP declares %.*s with a different type. Hide this declaration from the HIP compiler",
             STR_ARG(token_text(source, name)));
  fix_keep_from(cx->arena, add_safe_fix(cx, finding, STR("Hide it from HIP's compiler")), source,
                statement, "__HIPCC__");
}

static void check_use(RuleContext *cx, TokenId type, int length) {
  const Source *source = cx->source;
  bool is_declared = token_is_identifier(source, type + 1);
  TokenId next = type + 1 + is_declared;
  if (length && is_declared && token_kind(source, next) == TOK_LBRACKET) check_array(cx, type);
  if (is_declared && token_kind(source, next) == TOK_SEMICOLON) check_redeclaration(cx, type + 1);
  bool is_copy = is_declared && token_kind(source, next) == TOK_ASSIGN;
  bool has_braces =
      token_kind(source, next + is_copy) == TOK_LBRACE && !is_preceded_by(source, type, TOK_ARROW);
  if ((!has_braces && !is_copy && !follows_keyword(source, type, KW_RECORD)) ||
      is_own_name(cx->file, type))
    return;
  if (length) check_keyword(cx, type);
  if (is_copy && !has_braces && length != 2 && length != 4) check_conversion(cx, type);
}

static void check_launches(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Launch, launch, &source->launches) {
    SpanVec sizes =
        split_at_commas(cx->arena, source, (Span){launch->opener.end, launch->closer.first});
    for (size_t i = 0; i < sizes.len && i < 2; i++)
      if (type_is(type_of(cx->file, sizes.items[i]), "uint3", 0))
        convert(cx, sizes.items[i], "dim3");
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!is_gpu_code(cx)) return;
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    if (symbol->name.len < 4 || !is_digit(symbol->name.ptr[symbol->name.len - 1])) continue;
    int length = vector_length(symbol->name, NULL);
    if (!length && !str_is(symbol->name, "dim3")) continue;
    for (TokenId use = symbol->first_use; use; use = source->tokens[use].link)
      check_use(cx, use, length);
  }
  check_vector_initializers(cx);
  check_launches(cx);
}

const Rule rule_vector_type = {
    .code = "vector-type",
    .check = check,
};
