/* LSP's positions and ranges, to and from byte offsets. */
#pragma once

#include "protocol/json_read.h"
#include "protocol/json_writer.h"
#include "protocol/text.h"

typedef enum {
  PLACE_MALFORMED,
  PLACE_CLAMPED, /* no such place in the text: the result is the nearest */
  PLACE_EXACT,
} PlaceFit;

/* Takes any JSON value, and NULL. `*offset` is set unless the result is PLACE_MALFORMED. */
PlaceFit read_position(Text *text, const json_t *position, uint32_t *offset);

/* A range that ends before it starts is turned round, and counts as clamped. */
PlaceFit read_range(Text *text, const json_t *value, Range *range);

void put_position(JsonWriter *out, const char *key, Text *text, uint32_t offset);

/* The value alone, for the next two. */
void put_positions(JsonWriter *out, Position start, Position end);

static inline void put_range(JsonWriter *out, const char *key, Text *text, Range range) {
  put_raw(out, key, STR(""));
  Position start = text_position(text, range.start);
  put_positions(out, start, text_position(text, range.end));
}

/* An empty range, in a text that is not at hand. */
static inline void put_line_start(JsonWriter *out, const char *key, uint32_t line) {
  put_raw(out, key, STR(""));
  put_positions(out, (Position){line, 0}, (Position){line, 0});
}
