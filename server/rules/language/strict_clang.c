#include "model/spelled_types.h"
#include "rules/language/device_qualifiers.h"

static void check_chevrons(Context *cx, Range range, Str joined) {
  if (range.end - range.start == joined.len) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, range, "Clang takes %s only as one token", joined.ptr);
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Join the chevrons")), range, joined);
}

/* A constant that fits is no narrowing, and a template's parameters are constants. */
static bool may_be_constant(Context *cx, Span value) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, value.first);
  for (TokenId id = value.first; id < value.end; id++) {
    if (!token_is_identifier(source, id) || constant_value(cx, (Span){id, id + 1}).is_known)
      continue;
    TokenId declaration = local_declaration_of(cx, id);
    if (!declaration || !function) return false;
    Span head = {statement_around(source, declaration).first, declaration};
    if (declaration > function->parameters &&
        (declaration < function->body || !str_contains(span_text(source, head), STR("constexpr"))))
      return false;
  }
  return true;
}

static void report_narrowing(Context *cx, Span value, Str type) {
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(cx->source, value),
                            "Clang does not narrow %.*s to %.*s between braces",
                            STR_ARG(type_of(cx, value).name), STR_ARG(type));
  fix_wrap(
      cx->arena, add_safe_fix(cx, finding, STR("Cast it")), finding->range,
      str_format(cx->arena, cx->kind == FILE_HEADER ? "(%.*s)($0)" : "%.*s($0)", STR_ARG(type)));
}

/* `dim3 grid{n, 1}` with an int: nvcc only warns. */
static void check_narrowing(Context *cx, TokenId type) {
  const Source *source = cx->source;
  TokenId open = type + 1 + token_is_identifier(source, type + 1);
  open += token_kind(source, open) == TOK_ASSIGN;
  if (token_kind(source, open) != TOK_LBRACE || token_kind(source, type - 1) == TOK_ARROW ||
      token_keyword(source, type - 1) == KW_RECORD)
    return;
  SpanVec sizes = split_at_commas(cx->arena, source, span_inside(source, open));
  VEC_EACH (const Span, size, &sizes) {
    Type given = type_of(cx, *size);
    Rank rank = type_rank(given);
    if (!rank || rank == RANK_UNSIGNED || str_starts_with(given.name, STR("unsigned s")) ||
        str_starts_with(given.name, STR("unsigned c")) || may_be_constant(cx, *size))
      continue;
    report_narrowing(cx, *size, STR("unsigned"));
  }
}

/* It names a parameter, or a local that is not const. */
static bool surely_varies(Context *cx, Span value) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, value.first);
  for (TokenId id = value.first; function && id < value.end; id++) {
    if (token_is(source, id, "sizeof")) return false;
    TokenId declaration = token_is_identifier(source, id) ? local_declaration_of(cx, id) : 0;
    if (declaration <= function->parameters) continue;
    Span head = {statement_around(source, declaration).first, declaration};
    if (declaration < function->body || !str_contains(span_text(source, head), STR("const")))
      return true;
  }
  return false;
}

static bool narrows(Context *cx, Span value, Rank to) {
  Type given = type_of(cx, value);
  Rank from = type_rank(given);
  if (from >= RANK_FLOAT && to < RANK_FLOAT) return true;
  bool fits = from == to || (from == RANK_INT && to == RANK_UNSIGNED && !str_is(given.name, "int"));
  return from && !fits && surely_varies(cx, value);
}

/* `float weights[] = {0.5 * x, n};`: nvcc only warns. */
static void check_elements(Context *cx, TokenId name, TokenId brace) {
  const Source *source = cx->source;
  Type array = declarator_type(source, name);
  if (array.pointers != 1 || !str_in(array.name, "int unsigned float")) return;
  SpanVec values = split_at_commas(cx->arena, source, span_inside(source, brace));
  VEC_EACH (const Span, value, &values)
    if (narrows(cx, *value, type_rank((Type){array.name})))
      report_narrowing(cx, *value, array.name);
}

/* `int counts[n] = {0};`, which GCC allows. */
static void check_array(Context *cx, TokenId assign) {
  const Source *source = cx->source;
  TokenId open = token_partner(source, assign - 1), name = open - 1,
          end = token_skip(source, assign + 1);
  if (!open || !token_is_identifier(source, name) || !declares_local(source, name)) return;
  if (!surely_varies(cx, span_inside(source, open))) {
    check_elements(cx, name, assign + 1);
    return;
  }
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, (Span){assign + 1, end}),
                            "Clang does not initialise an array whose size is not a constant");
  Span values = span_inside(source, assign + 1);
  Type type = type_of_name(cx, name);
  bool is_plain = type.pointers > 1 || type_rank((Type){type.name}) ||
                  find_row(cx->arena, cx->options, type.name);
  if (!is_plain || token_kind(source, end) != TOK_SEMICOLON ||
      !(span_is_empty(values) || str_in(span_text(source, values), "0 0.0 0.0f NULL nullptr")))
    return;
  Str text = token_text(source, name);
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Clear it afterwards")),
              (Range){source->tokens[assign - 1].end, finding->range.end},
              str_format(cx->arena, "; __builtin_memset(%.*s, 0, sizeof %.*s)", STR_ARG(text),
                         STR_ARG(text)));
}

static void check_shared(Context *cx, TokenId keyword) {
  const Source *source = cx->source;
  if (token_is(source, keyword + 1, "dim3") && token_is_identifier(source, keyword + 2))
    report(cx, SEVERITY_ERROR, token_range(source, keyword + 2),
           "Clang refuses a __shared__ variable with a constructor, as dim3 has; use uint3");
}

/* Dropped in C++17, which HIP needs. With `asm("r0")` after it, it names a register, and stays. */
static void check_register(Context *cx, TokenId keyword) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, keyword);
  if ((directive && !span_has(directive->body, keyword)) ||
      token_kind(source, keyword + 1) != TOK_NAME)
    return;
  Span statement = statement_around(source, keyword);
  for (TokenId id = keyword; id < statement.end; id = token_skip(source, id))
    if (token_keyword(source, id) == KW_ASM) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(source, keyword), "Clang refuses `register` in C++17");
  finding->subject = STR("register");
  fix_delete(cx->arena, add_safe_fix(cx, finding, STR("Remove `register`")), source->text,
             finding->range);
}

/* `"%"PRIu64`: GCC sees that the suffix is a macro. */
static void check_suffix(Context *cx, TokenId literal) {
  const Source *source = cx->source;
  if (token_kind(source, literal + 1) != TOK_NAME ||
      source->tokens[literal + 1].start != source->tokens[literal].end)
    return;
  Str suffix = token_text(source, literal + 1);
  bool is_macro = macro_named(cx, suffix) || str_starts_with(suffix, STR("PRI")) ||
                  is_macro_parameter(source, source_directive_of(source, literal), literal + 1);
  if (!is_macro && !is_upper(suffix.ptr[0]) && !str_starts_with(suffix, STR("__"))) return;
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, literal + 1),
                            "Clang takes %.*s for a suffix of the string", STR_ARG(suffix));
  fix_insert(cx->arena, add_safe_fix(cx, finding, STR("Put a space before it")),
             finding->range.start, STR(" "));
}

/* HIP's device versions of these are in the global namespace alone. */
static void check_std_call(Context *cx, TokenId name) {
  const Source *source = cx->source;
  TokenId qualifier = qualifier_of(source, name);
  Span prefix = {qualified_start(source, name), name};
  if (!qualifier || !token_is(source, qualifier, "std") || qualifier_of(source, qualifier) ||
      !call_open(source, name) || !in_device_code(cx, name))
    return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, span_range(source, (Span){prefix.first, name + 1}),
             "In HIP, std::%.*s is for the host alone", STR_ARG(token_text(source, name)));
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Call the global one")),
              span_range(source, prefix), STR("::"));
}

/* `#define UNROLL #pragma unroll`: nvcc reads its preprocessor's output anew. */
static void check_pragma(Context *cx, TokenId unroll) {
  const Source *source = cx->source;
  const Directive *macro = source_directive_of(source, unroll);
  if (!macro || macro->kind != DIRECTIVE_DEFINE || macro->body.first + 2 != unroll ||
      token_kind(source, unroll - 2) != TOK_HASH || !token_is(source, unroll - 1, "pragma"))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, macro->body),
                            "Clang takes a pragma in a macro only as _Pragma");
  Span count = {unroll + 1, macro->body.end};
  if (count.end > count.first + 1 ||
      (!span_is_empty(count) && token_kind(source, count.first) != TOK_NUMBER))
    return;
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Write _Pragma")), finding->range,
              str_format(cx->arena, "_Pragma(\"unroll%s%.*s\")", span_is_empty(count) ? "" : " ",
                         STR_ARG(span_text(source, count))));
}

static void check(Context *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("unroll")) check_pragma(cx, use);
  VEC_EACH (const Launch, launch, &source->launches) {
    check_chevrons(cx, launch->open, STR("<<<"));
    check_chevrons(cx, launch->close, STR(">>>"));
  }
  /* C narrows without a word, and has none of the rest. */
  if (cx->kind == FILE_HOST_UNIT && (!is_gpu_code(cx) || str_ends_with(cx->path, STR(".c"))))
    return;
  for (TokenId id = 2; cx->kind == FILE_DEVICE_UNIT && id < source->code_end; id++)
    if (token_kind(source, id) == TOK_ASSIGN && token_kind(source, id + 1) == TOK_LBRACE &&
        token_kind(source, id - 1) == TOK_RBRACKET)
      check_array(cx, id);
  if (cx->kind == FILE_DEVICE_UNIT || cx->kind == FILE_DEVICE_HEADER ||
      (cx->kind == FILE_HEADER && is_gpu_code(cx))) {
    EACH_USE (use, source, STR("register")) check_register(cx, use);
    VEC_EACH (const TokenId, literal, &source->strings) check_suffix(cx, *literal);
  }
  EACH_USE (use, source, STR("printf")) check_std_call(cx, use);
  EACH_USE (use, source, STR("clock")) check_std_call(cx, use);
  EACH_USE (use, source, STR("dim3")) check_narrowing(cx, use);
  EACH_USE (use, source, STR("__shared__")) check_shared(cx, use);
  check_qualifiers(cx);
}

const Rule rule_strict_clang = {
    .code = "strict-clang",
    .summary = "nvcc lets this pass, and Clang does not.",
    .explanation =
        "A launch spelt `<< <` and `>> >`, a value that is narrowed between the braces of a\n"
        "`dim3` or of a local array, a `__device__` that only one of a method's declaration and\n"
        "definition has, `register`, a macro right after a string, an initialiser for an array\n"
        "of variable size, a `__shared__` variable with a constructor, `std::printf` in device\n"
        "code, `#pragma unroll` in a macro. The preview finds the cases that need a compiler's\n"
        "knowledge of types.",
    .before = "__global__ void work() {}\n"
              "void run(int blocks) {\n"
              "  dim3 grid{blocks, 1};\n"
              "  work << <grid, 64 >> > ();\n"
              "}\n",
    .after = "  dim3 grid{unsigned(blocks), 1};\n"
             "  work <<<grid, 64 >>> ();\n",
    .check = check,
};
