#include "protocol/json_writer.h"

#include "base/utf8.h"
#include "protocol/json_read.h"

static bool needs_escape(const char *eight_bytes) {
  const uint64_t ones = 0x0101010101010101U;
  uint64_t word;
  memcpy(&word, eight_bytes, 8);
  uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
  return (word | (word - ones * ' ') | (quotes - ones) | (backslashes - ones)) & ones * 0x80;
}

/* The length of the leading ASCII that needs no escape. */
static size_t plain_length(Str text) {
  size_t at = 0;
  while (at + 8 <= text.len && !needs_escape(text.ptr + at)) at += 8;
  if (at && at + 8 > text.len && !needs_escape(text.ptr + text.len - 8)) return text.len;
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

void put_quoted(JsonWriter *self, Str text, bool keeps_stray_bytes) {
  size_t len = plain_length(text);
  char *at = json_extend(self, len + 1);
  *at = '"';
  if (len) memcpy(at + 1, text.ptr, len);
  while ((text = str_skip(text, len)).len) {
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
  *json_extend(self, 1) = '"';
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
