/* The fast paths of the lexer agree with the plain ones. */
#include "base/strbuf.h"
#include "harness.h"
#include "syntax/runs.h"
#include "syntax/source.h"

TEST(runs_end_where_the_scalar_code_says) {
  uint64_t seed = 1;
  for (int round = 0; round < 20000; round++) {
    size_t len = test_random(&seed, 50);
    char *text = arena_alloc(arena, len);
    char filler = round % 2 ? ' ' : 'a';
    for (size_t i = 0; i < len; i++)
      text[i] = (char)(test_random(&seed, 12) ? filler : (int)test_random(&seed, 256));
    CHECK(name_end(text, text + len) == name_end_scalar(text, text + len));
    CHECK(spaces_end(text, text + len) == spaces_end_scalar(text, text + len));
  }
}

/* A #pragma never takes the fast path, so it shows what the general code does. */
TEST(code_and_macros_give_the_tokens_of_a_pragma) {
  static const char *const PARTS[] = {"a",
                                      "u8",
                                      "R",
                                      "name_of_more_than_sixteen_bytes",
                                      "name_of_more_than_sixteen_bites",
                                      "int",
                                      "$",
                                      "\xC3\xA9",
                                      "0",
                                      "12",
                                      "1e",
                                      "0x",
                                      "'",
                                      "\"",
                                      " ",
                                      "   ",
                                      "\t",
                                      "\\\n",
                                      ".",
                                      ":",
                                      "=",
                                      "!",
                                      "*",
                                      "&",
                                      "+",
                                      "-",
                                      "<",
                                      ">",
                                      "|",
                                      "%",
                                      "^",
                                      "~",
                                      "?",
                                      "(",
                                      ")",
                                      "[",
                                      "]",
                                      "{",
                                      "}",
                                      ",",
                                      ";",
                                      "/* c */",
                                      " / "};
  uint64_t seed = 2;
  for (int round = 0; round < 6000; round++) {
    StrBuf line = {arena};
    for (uint32_t count = test_random(&seed, 60); count > 0; count--)
      strbuf_add(&line, str_from(PARTS[test_random(&seed, COUNT_OF(PARTS))]));
    const Source *pragma =
        source_parse(arena, str_concat(arena, STR("#pragma M "), strbuf_str(&line)));
    Span plain = pragma->directives.items[0].operands;
    plain.first++;
    const Source *fast =
        source_parse(arena, str_concat(arena, round % 2 ? STR("#define M ") : STR("          "),
                                       strbuf_str(&line)));
    Span span = round % 2 ? fast->directives.items[0].body : (Span){1, fast->code_end};
    CHECK_INT(span.end - span.first, plain.end - plain.first);
    for (TokenId i = 0; i < span.end - span.first; i++) {
      const Token *a = &fast->tokens[span.first + i], *b = &pragma->tokens[plain.first + i];
      CHECK(a->kind == b->kind && a->start == b->start && a->end == b->end &&
            a->keyword == b->keyword);
      CHECK(str_eq(token_text(fast, span.first + i), token_text(pragma, plain.first + i)));
    }
  }
}

TEST(a_splice_may_stand_inside_the_end_of_a_comment) {
  const Source *source = source_parse(arena, STR("/*/ a *\\\n\\ \r\n/ b /* *\n/ */"));
  CHECK_INT(source->code_end, 2);
  CHECK_STR(token_text(source, 1), "b");
}
