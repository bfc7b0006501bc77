/* Reading what a client sent. Every accessor takes NULL, and a value of the wrong type. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

/* Each value costs jansson some tens of bytes, however short its text. */
enum { JSON_MOST_VALUES = 1000000 };

/*
 * Parses as jansson does, but takes all that editors put into strings, so that no position shifts:
 * NUL and bytes that are not UTF-8 stay as they are, and a lone surrogate becomes U+FFFD.
 * The caller owns the result. NULL, with `*error` set, if the text is not JSON.
 */
json_t *json_parse_message(Str text, json_error_t *error);

/* Follows member names with dots between them. NULL when absent. */
json_t *json_at(const json_t *value, const char *path);

/* Borrowed, with a NUL after it; empty for anything but a string. */
static inline Str json_str(const json_t *value) {
  return json_is_string(value) ? (Str){json_string_value(value), json_string_length(value)}
                               : STR("");
}

/* A member of an object: a copy of its text, or its number. Empty or 0 when absent. */
static inline Str json_member_text(Arena *arena, const json_t *object, const char *key) {
  return str_copy(arena, json_str(json_object_get(object, key)));
}

static inline uint32_t json_member_number(const json_t *object, const char *key) {
  return (uint32_t)json_integer_value(json_object_get(object, key));
}

/* LSP's uinteger. Larger numbers, which some clients send for "the end", give UINT32_MAX. */
bool json_to_uint32(const json_t *value, uint32_t *number);

bool json_array_has(const json_t *array, const char *text);
