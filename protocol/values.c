#include "protocol/values.h"

PlaceFit read_position(Text *text, const json_t *position, uint32_t *offset) {
  Position place;
  if (!json_to_uint32(json_object_get(position, "line"), &place.line) ||
      !json_to_uint32(json_object_get(position, "character"), &place.character))
    return PLACE_MALFORMED;
  return text_offset(text, place, offset) ? PLACE_EXACT : PLACE_CLAMPED;
}

PlaceFit read_range(Text *text, const json_t *value, Range *range) {
  PlaceFit start = read_position(text, json_object_get(value, "start"), &range->start);
  PlaceFit end = read_position(text, json_object_get(value, "end"), &range->end);
  if (start == PLACE_MALFORMED || end == PLACE_MALFORMED) return PLACE_MALFORMED;
  if (range->start > range->end) {
    *range = (Range){range->end, range->start};
    return PLACE_CLAMPED;
  }
  /* Some clients say "to the end" with a line that is far too large. */
  return range->end == text_bytes(text).len ? start : start < end ? start : end;
}

enum { LONGEST_POSITION = sizeof "{\"line\":4294967295,\"character\":4294967295}" };

static inline char *write_text(char *at, Str text) {
  return (char *)memcpy(at, text.ptr, text.len) + text.len;
}

static inline char *write_number(char *at, uint32_t number) {
  char *end = at + 1;
  for (uint64_t limit = 10; number >= limit; limit *= 10) end++;
  for (char *digit = end; digit > at; number /= 10) *--digit = (char)('0' + number % 10);
  return end;
}

/* In one piece, as positions are half of what a file's diagnostics cost. */
static inline void add_position(JsonWriter *out, Str before, Position position, Str after) {
  char *at = json_extend(out, before.len + LONGEST_POSITION + after.len);
  at = write_number(write_text(write_text(at, before), STR("{\"line\":")), position.line);
  at = write_number(write_text(at, STR(",\"character\":")), position.character);
  out->text.len = (size_t)(write_text(write_text(at, STR("}")), after) - out->text.ptr);
}

void put_position(JsonWriter *out, const char *key, Text *text, uint32_t offset) {
  put_raw(out, key, STR(""));
  add_position(out, STR(""), text_position(text, offset), STR(""));
}

void put_positions(JsonWriter *out, Position start, Position end) {
  add_position(out, STR("{\"start\":"), start, STR(""));
  add_position(out, STR(",\"end\":"), end, STR("}"));
}
