/* Any bytes, cut into reads in any way, give the same messages, and a sound one after them arrives.
 */
#include "base/strbuf.h"
#include "protocol/framing.h"
#include "protocol/json_read.h"
#include "protocol/json_writer.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What was read can be written, and is then strict JSON. */
static void check_echo(Arena *arena, const json_t *message) {
  JsonWriter out = {{arena}};
  put_value(&out, NULL, message);
  json_error_t error;
  json_t *again = json_parse_message(json_written(&out), &error);
  if (!again) abort();
  json_decref(again);
}

/* The bodies that are JSON, each with a line end after it. */
static Str read_in_steps(Arena *arena, Str bytes, size_t step) {
  FrameReader reader = {0};
  StrBuf bodies = {arena};
  for (; bytes.len; bytes = str_skip(bytes, step)) {
    size_t len = bytes.len < step ? bytes.len : step;
    memcpy(frame_reader_space(&reader, len), bytes.ptr, len);
    frame_reader_commit(&reader, len);
    for (Frame frame; frame_reader_next(&reader, &frame);) {
      if (frame.is_junk) continue;
      json_error_t error;
      json_t *message = json_parse_message(frame.bytes, &error);
      if (!message) {
        frame_reader_reject(&reader, frame.bytes);
        continue;
      }
      check_echo(arena, message);
      json_decref(message);
      strbuf_add(&bodies, frame.bytes);
      strbuf_add_char(&bodies, '\n');
    }
  }
  frame_reader_release(&reader);
  return strbuf_str(&bodies);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  Arena arena = {0};
  /* A wrong length may swallow the start of the first of these. */
  Str bytes = str_concat(&arena, (Str){(const char *)data + 1, size - 1},
                         STR("Content-Length: 3\r\n\r\n[1]Content-Length: 3\r\n\r\n[2]"));
  Str whole = read_in_steps(&arena, bytes, bytes.len);
  if (!str_eq(whole, read_in_steps(&arena, bytes, data[0] + 1U))) abort();
  if (!str_ends_with(whole, STR("[2]\n"))) abort();
  arena_release(&arena);
  return 0;
}
