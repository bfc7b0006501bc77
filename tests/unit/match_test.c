/* The named matchers. In each text, the token under test is the first `X`. */
#include "base/strbuf.h"
#include "harness.h"
#include "syntax/match.h"

typedef TokenId TokenMatcher(const Source *source, TokenId id);
typedef Span SpanMatcher(const Source *source, TokenId id);

static TokenId x_in(const Source *source) { return source_first_use(source, STR("X")); }

/* The text from the token that is found to the end; empty for none. */
static Str from_token(Arena *arena, TokenMatcher *match, const char *text) {
  const Source *source = source_parse(arena, str_from(text));
  TokenId found = match(source, x_in(source));
  return found ? str_skip(source->text, source->tokens[found].start) : STR("");
}

static Str span_found(Arena *arena, SpanMatcher *match, const char *text) {
  const Source *source = source_parse(arena, str_from(text));
  return span_text(source, match(source, x_in(source)));
}

#define FINDS(match, text, rest) CHECK_STR(from_token(arena, match, text), rest)
#define SPANS(match, text, span) CHECK_STR(span_found(arena, match, text), span)

TEST(neighbours_end_with_a_directive) {
  FINDS(token_after, "X y", "y");
  FINDS(token_after, "#define A X\ny", "");
  FINDS(token_before, "#define A y\nX", "");
  FINDS(name_after_scope, "#define A X::\n#define B y", "");
  const Source *source = source_parse(arena, STR("struct X;"));
  TokenId x = x_in(source);
  CHECK(is_followed_by(source, x, TOK_SEMICOLON) && !is_followed_by(source, x, TOK_NAME));
  CHECK(is_preceded_by(source, x, TOK_NAME) && !is_preceded_by(source, x, TOK_SEMICOLON));
  CHECK(follows_keyword(source, x, KW_RECORD) && !follows_keyword(source, x, KW_ENUM));
  CHECK(follows_word(source, x, "class struct") && !follows_word(source, x, "class"));
}

TEST(a_sequence_matches_whole_and_in_order) {
  const Source *source = source_parse(arena, STR("X::std::min"));
  CHECK_INT(match_sequence(source, 1, "X :: std"), 3);
  CHECK_INT(match_sequence(source, 1, "X std"), 0);
  CHECK_INT(match_sequence(source, 1, "X :: std :: min ("), 0);
}

static Span cast_whole(const Source *source, TokenId id) { return cast_to(source, id).whole; }
static Span cast_operand(const Source *source, TokenId id) { return cast_to(source, id).operand; }

TEST(casts_have_three_forms) {
  SPANS(cast_whole, "a = (X)b.c[1] + 2;", "(X)b.c[1]");
  SPANS(cast_operand, "a = (X)b.c[1] + 2;", "b.c[1]");
  SPANS(cast_whole, "a = X(b + 1) + 2;", "X(b + 1)");
  SPANS(cast_whole, "a = static_cast<X>(b + 1);", "static_cast<X>(b + 1)");
  SPANS(cast_operand, "a = static_cast<X>(b + 1);", "b + 1");
  SPANS(cast_whole, "void f(X) override;", "");
  SPANS(cast_whole, "X b;", "");
}

TEST(operands_and_subscripts) {
  const Source *source = source_parse(arena, STR("a + b.c[i] * -d(e) + f"));
  CHECK_STR(span_text(source, operand_before(source, 9)), "b.c[i]");
  CHECK_STR(span_text(source, operand_after(source, 9)), "-d(e)");
  SPANS(subscript_of, "X[a[1] + 2][3]", "a[1] + 2");
  SPANS(subscript_of, "X(1)", "");
}

TEST(arguments_of_a_call) {
  const Source *source = source_parse(arena, STR("f(X, &y, \"z\", &y + 1, true);"));
  Call call = call_at(arena, source, 1);
  CHECK(is_called(source, 1) && !is_called(source, x_in(source)) && !is_method_call(source, 1));
  CHECK_INT(sole_identifier(source, call_argument(&call, 0)), x_in(source));
  CHECK_INT(sole_identifier(source, call_argument(&call, 4)), 0);
  CHECK_STR(token_text(source, addressed_name(source, call_argument(&call, 1))), "y");
  CHECK_INT(addressed_name(source, call_argument(&call, 3)), 0);
  CHECK(sole_token(source, call_argument(&call, 2), TOK_STRING));
  CHECK(!sole_token(source, call_argument(&call, 0), TOK_STRING));
  CHECK(span_is_empty(call_argument(&call, 5)));
  CHECK(is_whole_argument(source, call_argument(&call, 3)));
  CHECK(!is_whole_argument(source, span_of(span_last(call_argument(&call, 3)))));
  FINDS(enclosing_callee, "g(f<int>(1, X))", "f<int>(1, X))");
  FINDS(enclosing_callee, "f(a[X])", "");
  SPANS(template_arguments, "X<a, b<c> >(d)", "a, b<c>");
  SPANS(template_arguments, "if (X < a) b;", "");
}

TEST(declarations_and_initializers) {
  FINDS(name_after_type, "X a;", "a;");
  FINDS(name_after_type, "X *a;", "");
  FINDS(name_after_type, "X const a;", "");
  SPANS(assigned_value, "int X = f<a, b>(1, 2) + 3, y;", "f<a, b>(1, 2) + 3");
  SPANS(assigned_value, "if (int X = 1) y;", "1");
  SPANS(assigned_value, "X == 1;", "");
  FINDS(initializer_braces, "T X = {1};", "{1};");
  FINDS(initializer_braces, "T X{1};", "{1};");
  FINDS(initializer_braces, "T X = T{1};", "");
  FINDS(braces_of_type, "X{1};", "{1};");
  FINDS(braces_of_type, "X a = {1};", "{1};");
  FINDS(braces_of_type, "X = {1};", "");
  FINDS(braces_of_type, "auto f() -> X { return {}; }", "");
  const Source *source = source_parse(arena, STR("T X = {1}; f() {}"));
  CHECK_INT(initialized_name(source, 4), x_in(source));
  CHECK_INT(initialized_name(source, 11), 0);
}

TEST(members_and_qualified_names) {
  SPANS(object_of, "1 + a::b(c)[d]->X", "a::b(c)[d]");
  SPANS(object_of, "a + X", "");
  FINDS(member_of, "X->a", "a");
  FINDS(member_of, "X + a", "");
  FINDS(designator_braces, "T a = {.b = 1, .X = 2};", "{.b = 1, .X = 2};");
  FINDS(designator_braces, "T a = {b.X};", "");
  FINDS(name_after_scope, "X::a", "a");
  FINDS(name_after_scope, "X::*a", "");
  const Source *source = source_parse(arena, STR("a.X(); a.b;"));
  CHECK(is_method_call(source, x_in(source)) && !is_method_call(source, 9));
}

/* Under ASan this also shows that none reads outside the tokens. */
TEST(matchers_stay_inside_any_text) {
  static const char *const PARTS[] = {"X",  "(", ")", "{", "}",  "[",  "]", "<", ">",
                                      ">>", "=", ",", ".", "->", "::", "&", ";", "\n#define A ",
                                      "\n"};
  TokenMatcher *const tokens[] = {
      token_after,      token_before,   enclosing_callee, name_after_type,   initializer_braces,
      initialized_name, braces_of_type, member_of,        designator_braces, name_after_scope};
  SpanMatcher *const spans[] = {operand_before, operand_after,      subscript_of,   cast_whole,
                                cast_operand,   template_arguments, assigned_value, object_of};
  uint64_t seed = 1;
  for (int round = 0; round < 2000; round++) {
    Str text = STR("");
    for (uint32_t left = test_random(&seed, 12); left; left--)
      text = str_concat(arena, text, str_from(PARTS[test_random(&seed, COUNT_OF(PARTS))]));
    const Source *source = source_parse(arena, text);
    for (TokenId id = 0; id < source->token_count; id++) {
      for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        TokenId found = tokens[i](source, id);
        CHECK(!found ||
              (id && found < source->token_count && token_kind(source, found) != TOK_END));
      }
      for (size_t i = 0; i < COUNT_OF(spans); i++) {
        Span span = spans[i](source, id);
        CHECK(span.end < source->token_count && (id || span_is_empty(span)));
        for (TokenId at = span.first; at < span.end; at++) CHECK(token_kind(source, at) != TOK_END);
      }
    }
  }
}
