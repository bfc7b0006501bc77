#include "protocol/json_read.h"

#include "base/strbuf.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

enum { PARSE_FLAGS = JSON_ALLOW_NUL | JSON_DECODE_ANY, ESCAPE_LEN = 6 };

/* The value of the \uXXXX that starts `text`, or -1. */
static long escaped_unit(Str text) {
  if (text.len < ESCAPE_LEN || !str_starts_with(text, STR("\\u"))) return -1;
  char digits[5] = {0};
  memcpy(digits, text.ptr + 2, 4);
  return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_surrogate(long unit, long first) { return unit >= first && unit < first + 0x400; }

/* Spells each byte that jansson refuses, and NUL itself, as a NUL and two letters. */
static Str disguise(Arena *arena, Str text) {
  StrBuf out = {arena};
  for (size_t len; text.len; text = str_skip(text, len)) {
    long unit = escaped_unit(text);
    unsigned byte = (unsigned char)text.ptr[0];
    len = unit >= 0 ? ESCAPE_LEN : utf8_decode(text, NULL);
    if (unit == 0 || byte == 0 || len == 0) {
      if (unit == 0) byte = 0;
      const char letters[] = {(char)('a' + byte / 16), (char)('a' + byte % 16)};
      strbuf_add(&out, STR("\\u0000"));
      strbuf_add(&out, (Str){letters, 2});
      len = len ? len : 1;
    } else if (is_surrogate(unit, 0xD800) &&
               is_surrogate(escaped_unit(str_skip(text, ESCAPE_LEN)), 0xDC00)) {
      len += ESCAPE_LEN;
      strbuf_add(&out, str_slice(text, 0, len));
    } else if (is_surrogate(unit, 0xD800) || is_surrogate(unit, 0xDC00)) {
      strbuf_add(&out, STR("\\ufffd"));
    } else {
      if (str_starts_with(text, STR("\\\\"))) len = 2;
      strbuf_add(&out, str_slice(text, 0, len));
    }
  }
  return strbuf_str(&out);
}

static void undisguise(Arena *arena, json_t *value) {
  for (size_t i = 0; i < json_array_size(value); i++) undisguise(arena, json_array_get(value, i));
  for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
    undisguise(arena, json_object_iter_value(at));

  Str text = json_str(value);
  if (str_find_char(text, '\0') == STR_NPOS) return;
  char *bytes = arena_alloc_raw(arena, text.len);
  size_t len = 0;
  for (size_t at = 0; at < text.len; at++) {
    char byte = text.ptr[at];
    if (byte == '\0' && at + 2 < text.len) {
      byte = (char)((text.ptr[at + 1] - 'a') * 16 + (text.ptr[at + 2] - 'a'));
      at += 2;
    }
    bytes[len++] = byte;
  }
  json_string_setn_nocheck(value, bytes, len);
}

/* The offset at which the values become too many, or STR_NPOS. */
static size_t find_excess(Str text) {
  if (text.len <= JSON_MOST_VALUES) return STR_NPOS;
  bool is_in_string = false;
  for (size_t at = 0, values = 0; at < text.len; at++) {
    char c = text.ptr[at];
    if (c == '"')
      is_in_string = !is_in_string;
    else if (is_in_string)
      at += c == '\\';
    else if ((c == ',' || c == '[' || c == '{') && ++values > JSON_MOST_VALUES)
      return at;
  }
  return STR_NPOS;
}

json_t *json_parse_message(Str text, json_error_t *error) {
  size_t excess = find_excess(text);
  if (excess != STR_NPOS) {
    *error = (json_error_t){.position = (int)excess};
    (void)snprintf(error->text, sizeof error->text, "over the limit of %d values",
                   JSON_MOST_VALUES);
    return NULL;
  }
  json_t *value = json_loadb(text.len ? text.ptr : "", text.len, PARSE_FLAGS, error);
  if (value) return value;

  Arena arena = {0};
  Str disguised = disguise(&arena, text);
  value = json_loadb(disguised.ptr, disguised.len, PARSE_FLAGS, NULL);
  undisguise(&arena, value);
  arena_release(&arena);
  return value;
}

json_t *json_at(const json_t *value, const char *path) {
  json_t *member = NULL;
  for (Str rest = str_from(path); rest.len; value = member) {
    Str name = str_cut(&rest, '.');
    member = json_object_getn(value, name.ptr, name.len);
  }
  return member;
}

bool json_to_uint32(const json_t *value, uint32_t *number) {
  double real = json_number_value(value);
  if (!json_is_number(value) || real < 0) return false;
  *number = real < UINT32_MAX ? (uint32_t)real : UINT32_MAX;
  return real >= UINT32_MAX || *number == real;
}

bool json_array_has(const json_t *array, const char *text) {
  for (size_t i = 0; i < json_array_size(array); i++)
    if (str_is(json_str(json_array_get(array, i)), text)) return true;
  return false;
}
