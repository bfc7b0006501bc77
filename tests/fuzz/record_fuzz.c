/*
 * Reads any bytes as a record. It then takes them for two records in a row, gives those the right
 * lengths and checksums, and compares them. A record must agree with itself.
 */
#include "fuzz.h"

#include "compare/as_json.h"
#include "recording/reader.h"
#include "recording/writer.h"

/* The whole frames of `bytes`, as a record. */
static Str mended(Arena *arena, Str bytes) {
  StrBuf out = {arena};
  strbuf_add(&out, record_header(arena));
  for (Str rest = str_skip(bytes, RECORD_HEADER_BYTES); rest.len >= 3;) {
    const unsigned char *start = (const unsigned char *)rest.ptr;
    size_t head = start[1] < 0x80 ? 2 : 3,
           size = head == 2 ? start[1] : (start[1] & 0x7F) | start[2] << 7;
    if (head + size + 4 > rest.len) break;
    uint32_t checksum = frame_checksum(start[0], str_slice(rest, head, head + size));
    strbuf_add(&out, str_slice(rest, 0, head + size));
    strbuf_add(&out, (Str){(const char *)&checksum, 4});
    rest = str_skip(rest, head + size + 4);
  }
  REQUIRE(out.ptr);
  memcpy(out.ptr + RECORD_LENGTH_AT, &(uint64_t){out.len}, 8);
  return strbuf_str(&out);
}

static void compare(Arena *arena, RunComparison *comparison, const RunRecord *noise) {
  RunRecord *runs = comparison->runs;
  comparison->difference = first_difference(
      arena, &(ComparisonInput){{&runs[0], &runs[1]}, noise, default_tolerances()});
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_comparison(&out, comparison);
  end_object(&out);
  json_t *parsed = json_loadb(out.text.ptr, out.text.len, JSON_ALLOW_NUL, NULL);
  REQUIRE(parsed);
  json_decref(parsed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str bytes = {(const char *)data, size};
  RunComparison both = {{STR_INIT("a"), STR_INIT("b")}};
  record_parse(&arena, bytes, &both.runs[0]);

  size_t second = str_find(str_skip(bytes, 1), STR(RECORD_MAGIC));
  second = second == STR_NPOS ? 0 : second + 1;
  const Str parts[] = {str_slice(bytes, 0, second ? second : size), str_skip(bytes, second)};
  bool are_read = true;
  for (int run = 0; run < 2; run++)
    are_read &= !record_parse(&arena, mended(&arena, parts[run]), &both.runs[run]).len &&
                both.runs[run].calls.len;
  if (are_read) {
    compare(&arena, &both, NULL);
    compare(&arena, &both, &both.runs[1]);
    both.runs[1] = both.runs[0];
    compare(&arena, &both, NULL);
    REQUIRE(both.difference.kind == RUNS_AGREE);
  }
  arena_release(&arena);
  return 0;
}
