/*
 * Writes JSON straight into a buffer: a tree of thousands of diagnostics would cost more than their
 * analysis. Start with `JsonWriter out = {{arena}}`. Each `key` is plain ASCII, or NULL for an item
 * of an array and for the outermost value.
 */
#pragma once

#include "base/strbuf.h"

#include <jansson.h>

typedef struct {
  StrBuf text;
  bool needs_comma;
} JsonWriter;

/* Adds `len` bytes, for the caller to fill. */
static inline char *json_extend(JsonWriter *self, size_t len) {
  if (self->text.len + len >= self->text.cap) strbuf_reserve(&self->text, len);
  self->text.len += len;
  return self->text.ptr + self->text.len - len;
}

/* Inline, so that the length of a literal key is known when compiling. */
static inline void put_raw(JsonWriter *self, const char *key, Str json) {
  size_t key_len = key ? strlen(key) : 0;
  bool needs_comma = self->needs_comma;
  char *at = json_extend(self, needs_comma + (key ? key_len + 3 : 0) + json.len);
  if (needs_comma) *at++ = ',';
  if (key) {
    *at++ = '"';
    at = (char *)memcpy(at, key, key_len) + key_len; // NOLINT(bugprone-not-null-terminated-result)
    *at++ = '"';
    *at++ = ':';
  }
  memcpy(at, json.ptr, json.len);
  self->needs_comma = true;
}

static inline void begin_object(JsonWriter *self, const char *key) {
  put_raw(self, key, STR("{"));
  self->needs_comma = false;
}

static inline void begin_array(JsonWriter *self, const char *key) {
  put_raw(self, key, STR("["));
  self->needs_comma = false;
}

static inline void end_object(JsonWriter *self) {
  self->needs_comma = false;
  put_raw(self, NULL, STR("}"));
}

static inline void end_array(JsonWriter *self) {
  self->needs_comma = false;
  put_raw(self, NULL, STR("]"));
}

static inline void put_bool(JsonWriter *self, const char *key, bool value) {
  put_raw(self, key, value ? STR("true") : STR("false"));
}

static inline void put_int(JsonWriter *self, const char *key, int64_t value) {
  char digits[20];
  size_t at = sizeof digits;
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do digits[--at] = (char)('0' + rest % 10);
  while (rest /= 10);
  if (value < 0) digits[--at] = '-';
  put_raw(self, key, (Str){digits + at, sizeof digits - at});
}

/* The value alone, for the next two. */
void put_quoted(JsonWriter *self, Str text, bool keeps_stray_bytes);

/* Bytes that are not UTF-8 become U+FFFD. */
static inline void put_string(JsonWriter *self, const char *key, Str text) {
  put_raw(self, key, STR(""));
  put_quoted(self, text, false);
}

/* Keeps such bytes: for text that goes back into the buffer of the client that sent them. */
static inline void put_string_verbatim(JsonWriter *self, const char *key, Str text) {
  put_raw(self, key, STR(""));
  put_quoted(self, text, true);
}

/* A key that is not plain ASCII. The member's value follows, with NULL for its key. */
void put_key(JsonWriter *self, Str key);

/* Echo what the client sent: any value, or the members of an object. */
void put_value(JsonWriter *self, const char *key, const json_t *value);
void put_members(JsonWriter *self, const json_t *object);

/* "null" if nothing was written. */
static inline Str json_written(const JsonWriter *self) {
  return self->text.len ? (Str){self->text.ptr, self->text.len} : STR("null");
}
