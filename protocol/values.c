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

void put_position(JsonWriter *out, const char *key, Text *text, uint32_t offset) {
  Position position = text_position(text, offset);
  begin_object(out, key);
  put_int(out, "line", position.line);
  put_int(out, "character", position.character);
  end_object(out);
}

void put_range(JsonWriter *out, const char *key, Text *text, Range range) {
  begin_object(out, key);
  put_position(out, "start", text, range.start);
  put_position(out, "end", text, range.end);
  end_object(out);
}
