#include "protocol/json_writer.h"

#include "base/utf8.h"
#include "protocol/json_read.h"

/* The length of the leading ASCII that needs no escape, eight bytes at a time. */
static size_t plain_length(Str text) {
  const uint64_t ones = 0x0101010101010101U;
  size_t at = 0;
  for (uint64_t word; at + 8 <= text.len; at += 8) {
    memcpy(&word, text.ptr + at, 8);
    uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
    if ((word | (word - ones * ' ') | (quotes - ones) | (backslashes - ones)) & ones * 0x80) break;
  }
  for (; at < text.len; at++) {
    unsigned char byte = (unsigned char)text.ptr[at];
    if (byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\') break;
  }
  return at;
}

static void add_escape(StrBuf *out, char c) {
  switch (c) {
  case '"': strbuf_add(out, STR("\\\"")); break;
  case '\\': strbuf_add(out, STR("\\\\")); break;
  case '\n': strbuf_add(out, STR("\\n")); break;
  default: strbuf_format(out, "\\u%04x", (unsigned)c);
  }
}

static void put_quoted(JsonWriter *self, const char *key, Str text, bool keeps_stray_bytes) {
  put_raw(self, key, STR("\""));
  for (size_t len; text.len; text = str_skip(text, len)) {
    len = plain_length(text);
    if (len == 0 && (unsigned char)text.ptr[0] >= 0x80)
      len = keeps_stray_bytes ? 1 : utf8_decode(text, NULL);
    if (len) {
      strbuf_add(&self->text, str_slice(text, 0, len));
      continue;
    }
    len = 1;
    if ((unsigned char)text.ptr[0] < 0x80)
      add_escape(&self->text, text.ptr[0]);
    else
      strbuf_add(&self->text, STR("\\ufffd"));
  }
  self->needs_comma = false;
  put_raw(self, NULL, STR("\""));
}

void put_string(JsonWriter *self, const char *key, Str text) { put_quoted(self, key, text, false); }

void put_string_verbatim(JsonWriter *self, const char *key, Str text) {
  put_quoted(self, key, text, true);
}

void put_key(JsonWriter *self, Str key) {
  put_string_verbatim(self, NULL, key);
  strbuf_add_char(&self->text, ':');
  self->needs_comma = false;
}

void put_members(JsonWriter *self, const json_t *object) {
  json_t *members = (json_t *)object; /* jansson's iterators take no const */
  for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
    put_key(self, str_from(json_object_iter_key(at)));
    put_value(self, NULL, json_object_iter_value(at));
  }
}

/* Not json_dumps(), which refuses the stray bytes that json_parse_message() lets in. */
void put_value(JsonWriter *self, const char *key, const json_t *value) {
  if (json_is_object(value)) {
    begin_object(self, key);
    put_members(self, value);
    end_object(self);
  } else if (json_is_array(value)) {
    begin_array(self, key);
    for (size_t i = 0; i < json_array_size(value); i++)
      put_value(self, NULL, json_array_get(value, i));
    end_array(self);
  } else if (json_is_string(value)) {
    put_string_verbatim(self, key, json_str(value));
  } else {
    char scalar[32];
    size_t len = value ? json_dumpb(value, scalar, sizeof scalar, JSON_ENCODE_ANY) : 0;
    put_raw(self, key, len && len <= sizeof scalar ? (Str){scalar, len} : STR("null"));
  }
}
