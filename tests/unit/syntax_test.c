#include "harness.h"

#include "base/strbuf.h"
#include "syntax/query.h"

static Source *parse(Arena *arena, const char *text) { return source_parse(arena, str_from(text)); }

/* The code's tokens, then the directives', with a bar after each. */
static Str tokens_of(Arena *arena, const char *text) {
  const Source *source = parse(arena, text);
  StrBuf out = {arena};
  for (TokenId id = 1; id < source->token_count; id++)
    if (token_kind(source, id) != TOK_END)
      strbuf_format(&out, "%.*s|", STR_ARG(token_text(source, id)));
  return strbuf_str(&out);
}

TEST(comments_and_literals_hide_their_contents) {
  CHECK_STR(tokens_of(arena, "a/* b **/c// d \\\n e\nf"), "a|c|f|");
  CHECK_STR(tokens_of(arena, "\"a\\\"b\" '\\'' L\"c\" u8'd'"), "\"a\\\"b\"|'\\''|L\"c\"|u8'd'|");
  CHECK_STR(tokens_of(arena, "R\"x(a)\" )x\" b FOOR\"(c\""), "R\"x(a)\" )x\"|b|FOOR|\"(c\"|");
  CHECK_STR(tokens_of(arena, "1'000 0x1p-3f 1e+5 .5 a-1"), "1'000|0x1p-3f|1e+5|.5|a|-|1|");
}

TEST(unterminated_things_end) {
  CHECK_STR(tokens_of(arena, "don't\nb \"c\nd /* e"), "don|'t|b|\"c|d|");
  CHECK_STR(tokens_of(arena, "a R\"(b\nc"), "a|R\"(b\nc|");
  CHECK_STR(tokens_of(arena, "#error don't /* a\n */ b\nc"), "c|#|error|");
}

TEST(splices_join_tokens) {
  CHECK_STR(tokens_of(arena, "cuda\\\r\nFree a\\\n+b /\\\n/ c\nd"), "cudaFree|a|+|b|d|");
  CHECK_STR(tokens_of(arena, "#define A b \\\n c\nd"), "d|#|define|A|b|c|");
}

TEST(header_names_are_single_tokens) {
  CHECK_STR(tokens_of(arena, "# include <a//b.h>\r#include \"c\\\"\r"),
            "#|include|<a//b.h>|#|include|\"c\\\"|");
  CHECK_STR(tokens_of(arena, "#if __has_include(<a.h>) && b<c"),
            "#|if|__has_include|(|<a.h>|)|&&|b|<|c|");
}

TEST(a_trail_byte_is_no_backslash) {
  CHECK_STR(tokens_of(arena, "// \x95\\\na"), "a|");
  CHECK_STR(tokens_of(arena, "\"\x95\\\" a \"b\""), "\"\x95\\\"|a|\"b\"|");
  CHECK_STR(tokens_of(arena, "\"\xE9\\\" a\" b"), "\"\xE9\\\" a\"|b|");
  CHECK_STR(tokens_of(arena, "// \xC3\xA9\\\na\nb"), "b|");
}

static Str launches_of(Arena *arena, const char *text) {
  const Source *source = parse(arena, text);
  StrBuf out = {arena};
  VEC_EACH (const Launch, launch, &source->launches)
    strbuf_format(&out, "%.*s{%.*s}", STR_ARG(span_text(source, launch->kernel)),
                  STR_ARG(str_slice(source->text, launch->open.end, launch->close.start)));
  return strbuf_str(&out);
}

TEST(launches_are_told_from_templates_and_shifts) {
  CHECK_STR(launches_of(arena, "if (x) n::k<a, b<c>><<<n >> 1, t<u>>>>(p);"),
            "n::k<a, b<c>>{n >> 1, t<u>}");
  CHECK_STR(launches_of(arena, "{ (*f)<< <a < b ? 1 : 2, c>> >(); t[i].k<<<1,1>>>(); }"),
            "(*f){a < b ? 1 : 2, c}t[i].k{1,1}");
  CHECK_STR(launches_of(arena, "friend O &operator<<<T>(O &, V<V<V<T>>>);"), "");
  CHECK_STR(launches_of(arena, "#define L(k) k##_x<<<1, 2>>>\n#define M (k)<<<3, 4>>>()"),
            "k##_x{1, 2}(k){3, 4}");
}

static Str declarations_of(Arena *arena, const char *text) {
  static const char LETTERS[] = "fvtaenm";
  const Source *source = parse(arena, text);
  StrBuf out = {arena};
  VEC_EACH (const Declaration, declaration, &source->declarations)
    strbuf_format(&out, "%c:%.*s/%.*s ", LETTERS[declaration->kind],
                  STR_ARG(source->scopes.items[declaration->scope].name),
                  STR_ARG(token_text(source, declaration->name)));
  return str_trim(strbuf_str(&out));
}

TEST(declarations_have_their_scope) {
  CHECK_STR(declarations_of(arena, "namespace a::b { int f(T), *p; }\n#define M"),
            "n:/a n:a/b f:b/f m:/M");
  CHECK_STR(declarations_of(arena, "struct ALIGN(8) S : B<C> { public: S() : x{1}, y(2) {} "
                                   "R (API *g)(int); T x = h<U, V>(), y[2]; } s;"),
            "t:/S v:S/g v:S/x v:S/y v:/s");
  CHECK_STR(
      declarations_of(arena, "extern \"C\" { typedef struct X *P; struct Y; enum E {A = B, C}; }"),
      "a:/P t:/E e:/A e:/C");
  CHECK_STR(declarations_of(arena, "template <class T = U> BEGIN(x) V<T> f(W) NOTHROW { int n; }"
                                   "using A = B; using ::c; void K::m() {} CALL(d);"),
            "f:/f a:/A");
}

TEST(functions_survive_unbalanced_branches) {
  const Source *source =
      parse(arena, "#if A\n__global__ void k(int a) {\n#else\n"
                   "__global__ void k(long a) {\n#endif\n x; }\n"
                   "#if 0\n{\n#endif\n__host__ __device__ T operator()(T) { y; }");
  const Function *kernel = source_function_of(source, source_first_use(source, STR("x")));
  CHECK(kernel && kernel->flags == FUNCTION_KERNEL);
  const Function *other = source_function_of(source, source_first_use(source, STR("y")));
  CHECK(other && other->flags == (FUNCTION_HOST | FUNCTION_DEVICE));
}

static bool declares_n(Arena *arena, const char *body) {
  const Source *source = source_parse(arena, str_format(arena, "void f() { %s }", body));
  return declares_local(source, source_first_use(source, STR("n")));
}

TEST(locals_are_told_from_arithmetic) {
  const char *declaring[] = {"int n;",      "T *n = 0;",          "a::T<U> &n = x;",
                             "T a = 1, n;", "for (auto &n : v);", "[](const T &n) {};"};
  const char *using[] = {"if (a & n);", "g(a * n);",          "x = a > n;",
                         "return n;",   "g(a, n);",           "case n:;",
                         "g(const n);", "T a[] = {b, n, c};", "T a = b<c, n>();"};
  for (size_t i = 0; i < COUNT_OF(declaring); i++)
    if (!declares_n(arena, declaring[i])) test_fail(__FILE__, __LINE__, "%s", declaring[i]);
  for (size_t i = 0; i < COUNT_OF(using); i++)
    if (declares_n(arena, using[i])) test_fail(__FILE__, __LINE__, "%s", using[i]);
}

TEST(arguments_split_around_templates) {
  const Source *source = parse(arena, "f(k<a, b>, g(c, d), e < h, i > j)");
  Call call = call_at(arena, source, 1);
  CHECK_INT(call.arguments.len, 4);
  CHECK_STR(span_text(source, call.arguments.items[0]), "k<a, b>");
}

TEST(an_include_guard_is_no_condition) {
  CHECK(parse(arena, "#ifndef A\n#define A\nint a;\n#endif")->branches.items[1].is_include_guard);
  CHECK(!parse(arena, "#ifndef A\n#define A\n#endif\nint a;")->branches.items[1].is_include_guard);
}

TEST(any_text_gives_ordered_tokens_and_sound_links) {
  static const char *const PIECES[] = {
      "\"",     "'",        "R\"(",     ")\"",      "/*",       "*/",         "//",         "\\",
      "\n",     "\r",       "(",        ")",        "{",        "}",          "<<<",        ">>>",
      "<",      ">",        ";",        ",",        "a",        "1",          " ",          "\x95",
      "\n#if ", "\n#else ", "\n#endif", "struct ",  "::",       "=",          "[",          "]",
      "#",      "enum ",    "using ",   "operator", "template", "namespace ", "\n#define m"};
  uint64_t seed = 1;
  for (int round = 0; round < 3000; round++) {
    arena_reset(arena);
    StrBuf text = {arena};
    for (uint32_t n = test_random(&seed, 40); n > 0; n--)
      strbuf_add(&text, str_from(PIECES[test_random(&seed, COUNT_OF(PIECES))]));
    const Source *source = source_parse(arena, strbuf_str(&text));
    for (TokenId id = 1; id < source->token_count; id++) {
      if (token_kind(source, id) == TOK_END) continue;
      const Token *token = &source->tokens[id];
      CHECK(token->start < token->end && token->end <= source->tokens[id + 1].start);
      CHECK(source_token_at(source, token->start) == id);
      CHECK(!kind_opens(token->kind) || !token->link || token->link > id);
      CHECK(statement_around(source, id).end < source->token_count);
      if (token->kind == TOK_NAME && declares_local(source, id))
        CHECK(local_scope(source, id).end < source->token_count);
    }
  }
}

TEST(the_head_of_a_function_does_not_run_into_the_next) {
  const Source *source = source_parse(arena, STR("void f(int a) { g(); } void h() {} int i;"));
  Span statement = statement_around(source, source_first_use(source, STR("a")));
  CHECK(str_is(span_text(source, statement), "void f(int a) { g(); }"));
}
