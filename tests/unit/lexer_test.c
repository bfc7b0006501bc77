/* The fast paths of the lexer agree with the plain ones. */
#include "base/strbuf.h"
#include "harness.h"
#include "syntax/blocks.h"
#include "syntax/source.h"

TEST(each_width_finds_the_blocks_that_the_scalar_code_does) {
  uint64_t seed = 1;
  for (int round = 0; round < 2000; round++) {
    Str text = {NULL, test_random(&seed, 300)};
    char *bytes = arena_alloc(arena, text.len);
    for (size_t i = 0; i < text.len; i++)
      bytes[i] = (char)(test_random(&seed, 4) ? "a \n"[round % 3] : (int)test_random(&seed, 256));
    text.ptr = bytes;
    Blocks plain = blocks_scan(arena, text, SCAN_BYTES);
    size_t size = plain.count * sizeof(uint64_t);
    for (ScanWidth width = SCAN_16_BYTES; width <= scan_width(); width++) {
      Blocks wide = blocks_scan(arena, text, width);
      CHECK(memcmp(wide.starts, plain.starts, size) == 0);
      CHECK(memcmp(wide.line_ends, plain.line_ends, size) == 0);
      CHECK(memcmp(wide.continues, plain.continues, size) == 0);
    }
  }
}

static Str padded(Arena *arena, size_t before, Str text, size_t after) {
  return str_format(arena, "%*s%.*s%*s", (int)before, "", STR_ARG(text), (int)after, "");
}

/* A text of under two blocks never takes the fast path, so it shows what the general code does. */
TEST(a_long_text_gives_the_tokens_of_a_short_one) {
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
                                      " / ",
                                      "// c\n",
                                      "\n",
                                      "\r",
                                      "#",
                                      "\n#if ",
                                      "\n#include ",
                                      "\n#define ",
                                      "__has_include(",
                                      "@"};
  uint64_t seed = 2;
  for (int round = 0; round < 8000; round++) {
    StrBuf line = {arena};
    while (line.len < 90) strbuf_add(&line, str_from(PARTS[test_random(&seed, COUNT_OF(PARTS))]));
    strbuf_add(&line, STR("*/;\n"));
    Str text = strbuf_str(&line);
    uint32_t shift = test_random(&seed, BLOCK_BYTES);
    const Source *plain = source_parse(arena, text);
    const Source *fast = source_parse(arena, padded(arena, shift, text, (size_t)2 * BLOCK_BYTES));
    CHECK_INT(fast->code_end, plain->code_end);
    CHECK(fast->token_count == plain->token_count);
    for (TokenId id = 1; id < plain->token_count; id++) {
      const Token *a = &fast->tokens[id], *b = &plain->tokens[id];
      CHECK(a->kind == b->kind && a->keyword == b->keyword && a->link == b->link);
      bool reaches_end = b->end == text.len;
      CHECK(reaches_end || id == plain->code_end ||
            (a->start == b->start + shift && a->end == b->end + shift));
    }
  }
}

TEST(a_word_may_span_blocks) {
  for (size_t length = 1; length < 200; length++) {
    Str word = str_replace_all(arena, padded(arena, length, STR(""), 0), STR(" "), STR("1"));
    const Source *source = source_parse(
        arena, padded(arena, length % 7, str_format(arena, "a%s %s;", word.ptr, word.ptr), 200));
    CHECK_INT(source->code_end, 4);
    CHECK_INT(token_text(source, 1).len, length + 1);
    CHECK_STR(token_text(source, 2), word.ptr);
  }
}

TEST(a_splice_may_stand_inside_the_end_of_a_comment) {
  const Source *source = source_parse(arena, STR("/*/ a *\\\n\\ \r\n/ b /* *\n/ */"));
  CHECK_INT(source->code_end, 2);
  CHECK_STR(token_text(source, 1), "b");
}

TEST(unicodes_other_spaces_part_tokens) {
  const Source *source =
      source_parse(arena, STR("\xC2\xA0#if\xE3\x80\x80X\nint\xC2\xA0n\xC3\xA9;"));
  CHECK_INT(source->directives.len, 1);
  CHECK_STR(span_text(source, source->directives.items[0].operands), "X");
  CHECK_STR(token_text(source, 1), "int");
  CHECK_STR(token_text(source, 2), "n\xC3\xA9");
}
