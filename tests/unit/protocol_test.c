#include "harness.h"

#include "base/lines.h"
#include "base/utf8.h"
#include "protocol/framing.h"
#include "protocol/markup.h"
#include "protocol/uri.h"
#include "protocol/values.h"

/* Each body in brackets, and a "!" for each fault. A body that is no JSON counts as one. */
static Str read_frames(Arena *arena, Str stream, size_t step) {
  FrameReader reader = {0};
  StrBuf seen = {arena};
  for (; stream.len; stream = str_skip(stream, step)) {
    size_t size = step < stream.len ? step : stream.len;
    memcpy(frame_reader_space(&reader, size), stream.ptr, size);
    frame_reader_commit(&reader, size);
    for (Frame frame; frame_reader_next(&reader, &frame);) {
      json_t *value = frame.is_junk ? NULL : json_parse_message(frame.bytes, NULL);
      if (value) strbuf_format(&seen, "[%.*s]", STR_ARG(frame.bytes));
      if (!value && !frame.is_junk) frame_reader_reject(&reader, frame.bytes);
      if (frame.error || (!value && !frame.is_junk)) strbuf_add_char(&seen, '!');
      json_decref(value);
    }
  }
  frame_reader_release(&reader);
  return strbuf_str(&seen);
}

#define GOOD "Content-Length: 7\r\n\r\n{\"a\":1}"
#define SEEN "[{\"a\":1}]"

TEST(frames_survive_any_split_and_any_fault) {
  static const char *const cases[][2] = {
      {GOOD GOOD, SEEN SEEN},
      {"content-length:2\r\nContent-Type: a/b; charset=utf-8\r\n\r\n{}", "[{}]"},
      {"Content-Type: a/b\nContent-Length: 2\n\n{}\r\n" GOOD, "[{}]" SEEN},
      {"Content-Length: 24\r\n\r\n{\"a\":\"Content-Length:\"\n}",
       "[{\"a\":\"Content-Length:\"\n}]"},
      {"Content-Length: abc\r\n\r\n{}" GOOD, "!" SEEN},
      {"Content-Length: -2\r\n\r\n{}" GOOD, "!" SEEN},
      {"Content-Length:\r\n\r\n{}" GOOD, "!" SEEN},
      {"Content-Length: 99999999999999999999999\r\n\r\n{}" GOOD, "!" SEEN},
      {"Content-Length: 5000\r\n\r\n{}" GOOD GOOD, "!" SEEN SEEN},
      {"Content-Length: 9\r\n\r\n{}" GOOD, "!" SEEN},
      {"Content-Length: 3\r\n\r\n{\"a\":1}" GOOD, "!" SEEN},
      {"Content-Length: 0\r\n\r\n" GOOD, "!" SEEN},
      {"Content-Type: a/b\r\n\r\n{}" GOOD, "!" SEEN},
      {"hello\r\nthere\r\n" GOOD, "!" SEEN},
      {"Content-Length: x\r\n\r\nContent-Length: y\r\n\r\n" GOOD, "!!" SEEN},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    for (size_t step = 1; step < 100; step++)
      CHECK_STR(read_frames(arena, str_from(cases[i][0]), step), cases[i][1]);
}

TEST(junk_without_a_line_end_is_not_hoarded) {
  FrameReader reader = {0};
  for (int i = 0; i < 1000; i++) {
    memset(frame_reader_space(&reader, 4096), 'x', 4096);
    frame_reader_commit(&reader, 4096);
    for (Frame frame; frame_reader_next(&reader, &frame);) CHECK_INT(frame.is_junk, true);
  }
  CHECK_INT(reader.cap < 100000, true);
  frame_reader_release(&reader);
}

static bool parses_to(Str json, Str expected) {
  json_t *value = json_parse_message(json, NULL);
  bool is_equal = str_eq(json_str(json_at(json_array_get(value, 0), "a.b")), expected);
  json_decref(value);
  return is_equal;
}

#define HOLDING(text) STR("[{\"a\":{\"b\":\"" text "\"}}]")

TEST(strings_keep_their_length_whatever_they_hold) {
  CHECK(parses_to(HOLDING("x\\u0000ab"), STR("x\0ab")));
  CHECK(parses_to(HOLDING("\xE9 \\u0000ab \0 é"), STR("\xE9 \0ab \0 é")));
  CHECK(parses_to(HOLDING("\\ud83d \\ud83d\\ude00 \\ude00"), STR("\uFFFD \U0001F600 \uFFFD")));
  CHECK(parses_to(HOLDING("\\\\ud83d \\\\u0000 \xFF"), STR("\\ud83d \\u0000 \xFF")));
  CHECK(!json_parse_message(STR("{\xFF}"), NULL));
}

TEST(what_is_written_reads_back_the_same) {
  uint64_t seed = 1;
  for (int round = 0; round < 2000; round++) {
    char bytes[40];
    Str text = {bytes, test_random(&seed, sizeof bytes)};
    for (size_t i = 0; i < text.len; i++)
      bytes[i] = (char)(test_random(&seed, 6) ? 'a' : test_random(&seed, 256));
    JsonWriter out = {{arena}};
    begin_array(&out, NULL);
    put_string(&out, NULL, text);
    put_int(&out, NULL, INT64_MIN + round);
    end_array(&out);
    json_t *strict = json_loadb(out.text.ptr, out.text.len, JSON_ALLOW_NUL, NULL);
    CHECK(str_eq(json_str(json_array_get(strict, 0)), utf8_repair(arena, text)));
    CHECK(json_integer_value(json_array_get(strict, 1)) == INT64_MIN + round);
    json_decref(strict);

    out = (JsonWriter){{arena}};
    put_string_verbatim(&out, NULL, text);
    json_t *lenient = json_parse_message(json_written(&out), NULL);
    CHECK(str_eq(json_str(lenient), text));
    json_decref(lenient);
  }
}

/* Counts from the start of each line, with no index. */
static void check_every_position(Arena *arena, Text *text, Encoding encoding, uint64_t *seed) {
  Str bytes = text_bytes(text);
  Lines lines = lines_index(arena, bytes);
  uint32_t first = test_random(seed, (uint32_t)lines.starts.len);
  for (uint32_t i = 0; i < lines.starts.len; i++) {
    uint32_t line = (first + i) % (uint32_t)lines.starts.len, column = 0, offset;
    Range range = lines_range(&lines, line);
    for (uint32_t at = range.start, len;; at += len) {
      Position position = text_position(text, at);
      CHECK(position.line == line && position.character == column);
      CHECK(text_offset(text, position, &offset) && offset == at);
      if (at == range.end) break;
      len = (uint32_t)utf8_decode(str_skip(bytes, at), NULL);
      if (len == 0) len = 1;
      column += encoding == ENCODING_UTF8 ? len : encoding == ENCODING_UTF16 && len == 4 ? 2 : 1;
    }
    CHECK(text_offset(text, (Position){line, column + 9}, &offset) && offset == range.end);
  }
}

TEST(positions_stay_right_through_edits) {
  static const Str pieces[] = {STR_INIT("abcdefghijk"), STR_INIT("é"),  STR_INIT("\U0001F600"),
                               STR_INIT("語"),          STR_INIT("\0"), STR_INIT("\xF0\x9F"),
                               STR_INIT("\x98\x80"),    STR_INIT("\r"), STR_INIT("\n")};
  uint64_t seed = 2;
  for (int round = 0; round < 12; round++) {
    Encoding encoding = (Encoding)(round % 3);
    Text *text = text_new(STR(""), encoding);
    for (int edit = 0; edit < 60; edit++) {
      StrBuf insertion = {arena};
      size_t choices = COUNT_OF(pieces) - (round < 6 && edit % 25 ? 2 : 0);
      for (uint32_t n = test_random(&seed, 16); n > 0; n--)
        strbuf_add(&insertion, pieces[test_random(&seed, (uint32_t)choices)]);
      uint32_t len = (uint32_t)text_bytes(text).len, start = test_random(&seed, len + 1);
      uint32_t end = start + test_random(&seed, 9);
      text_replace(text, (Range){start, end < len ? end : len}, strbuf_str(&insertion));
      check_every_position(arena, text, encoding, &seed);
    }
    text_free(text);
  }
}

TEST(places_outside_the_text_are_told_apart) {
  Text *text = text_new(STR("\U0001F600\nb"), ENCODING_UTF16);
  uint32_t offset;
  CHECK_INT(text_offset(text, (Position){0, 1}, &offset), false);
  CHECK_INT(text_offset(text, (Position){2, 0}, &offset), true);
  CHECK_INT(text_offset(text, (Position){3, 0}, &offset), false);
  CHECK_INT(offset, 6);
  text_free(text);
}

TEST(every_editors_uri_gives_the_same_path) {
  static const char *const spellings[] = {
      "file:///a%20b%20%c3%a9@c+d/k.cu",     "file:///a%20b%20%C3%A9@c+d/k.cu",
      "file:///a%20b%20%C3%A9%40c%2Bd/k.cu", "file://localhost/a b é@c+d/x/../k.cu",
      "FILE:/a%20b%20é@c+d//k.cu",
  };
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    CHECK_STR(uri_to_path(arena, str_from(spellings[i])), "/a b é@c+d/k.cu");
  CHECK_STR(uri_from_path(arena, STR("/a b é@c+d/k.cu")), spellings[2]);
  CHECK_STR(uri_to_path(arena, STR("file:///100%/%23%4")), "/100%/#%4");
  CHECK_STR(uri_unescape_non_ascii(arena, STR("file:///%20%C3%A9")), "file:///%20é");
  CHECK_STR(uri_unescape_non_ascii(arena, STR("file:///%E9")), "file:///%E9");
}

TEST(other_uris_name_no_file) {
  static const char *const uris[] = {"untitled:Untitled-1", "file://",       "file://host/a",
                                     "git:/a.cu",           "file:///a%00b", ""};
  for (size_t i = 0; i < COUNT_OF(uris); i++) CHECK_STR(uri_to_path(arena, str_from(uris[i])), "");
}

static Str render(Arena *arena, bool is_markdown) {
  Markup text = {{arena}, is_markdown};
  markup_prose(&text, STR("# <b>[x](y) `a*b` *c* __d__ E_F\n- g"));
  markup_code(&text, STR("`h"));
  markup_code_block(&text, "c", STR("```"));
  return strbuf_str(&text.out);
}

TEST(users_text_stays_text) {
  CHECK_STR(render(arena, true), "\\# \\<b\\>\\[x\\](y) `a*b` \\*c\\* \\_\\_d\\_\\_ E_F - g`` `h ``"
                                 "\n\n````c\n```\n````\n\n");
  CHECK_STR(render(arena, false), "# <b>[x](y) a*b *c* __d__ E_F - g`h\n\n```\n\n");
}
