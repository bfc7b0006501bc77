/* Borrowed slices of bytes. Source text may hold NUL, so C strings stay at the edges. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NEVER_INLINE __attribute__((noinline))

typedef struct {
  const char *ptr;
  size_t len;
} Str;

/* Byte offsets into one text; `end` is excluded. */
typedef struct {
  uint32_t start, end;
} Range;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The same, for the initialiser of a static object. */
#define STR_INIT(literal) {"" literal, sizeof(literal) - 1}
/* The two arguments of a "%.*s" conversion. It evaluates `s` more than once. */
#define STR_ARG(s) (int)(s).len, ((s).len ? (s).ptr : "")
#define STR_NPOS SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* NULL gives the empty slice. */
static inline Str str_from(const char *text) { return (Str){text, text ? strlen(text) : 0}; }

static inline bool str_eq(Str a, Str b) {
  return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str a, const char *b) { return str_eq(a, str_from(b)); }

static inline bool str_starts_with(Str s, Str prefix) {
  return s.len >= prefix.len && str_eq((Str){s.ptr, prefix.len}, prefix);
}

static inline Str str_slice(Str s, size_t start, size_t end) {
  return start < end ? (Str){s.ptr + start, end - start} : STR("");
}

static inline Str str_skip(Str s, size_t count) { return str_slice(s, count, s.len); }
static inline Str str_range(Str s, Range range) { return str_slice(s, range.start, range.end); }

static inline bool str_ends_with(Str s, Str suffix) {
  return s.len >= suffix.len && str_eq(str_skip(s, s.len - suffix.len), suffix);
}

static inline bool range_contains(Range outer, Range inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/* Also true of ranges that merely touch, as a cursor at the end of a word does. */
static inline bool range_touches(Range a, Range b) { return a.start <= b.end && b.start <= a.end; }

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool is_space(char c) { return is_blank(c) || is_line_end(c); }
static inline bool is_word_char(char c) {
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_';
}
static inline char to_lower(char c) { return (char)(is_upper(c) ? c - 'A' + 'a' : c); }
static inline char to_upper(char c) { return (char)(is_lower(c) ? c - 'a' + 'A' : c); }

/* Reads whole words, and never outside the slice. Values differ between byte orders. */
static inline uint32_t str_hash(Str s) {
  const uint64_t multiplier = 0x9E3779B97F4A7C15U;
  uint64_t hash = s.len, word = 0;
  if (s.len >= 8) {
    for (size_t at = 0; at + 8 < s.len; at += 8) {
      memcpy(&word, s.ptr + at, 8);
      hash = (hash ^ word) * multiplier;
      hash ^= hash >> 29;
    }
    memcpy(&word, s.ptr + s.len - 8, 8);
  } else if (s.len >= 4) {
    uint32_t head, tail;
    memcpy(&head, s.ptr, 4);
    memcpy(&tail, s.ptr + s.len - 4, 4);
    word = (uint64_t)tail << 32 | head;
  } else if (s.len > 0) {
    const unsigned char *bytes = (const unsigned char *)s.ptr;
    word = (uint64_t)bytes[0] << 8 | (uint64_t)bytes[s.len / 2] << 16 |
           (uint64_t)bytes[s.len - 1] << 24;
  }
  hash = (hash ^ word) * multiplier;
  return (uint32_t)((hash ^ hash >> 32) * multiplier >> 32);
}

int str_compare(Str a, Str b);
bool str_eq_ignoring_case(Str a, Str b);

/* These return an offset, or STR_NPOS. */
size_t str_find(Str s, Str needle);
size_t str_find_ignoring_case(Str s, Str needle);
size_t str_find_line_end(Str s);
size_t str_find_char(Str s, char c);
size_t str_find_last_char(Str s, char c);

static inline bool str_contains(Str s, Str needle) {
  return s.len >= needle.len && str_find(s, needle) != STR_NPOS;
}

static inline bool str_contains_ignoring_case(Str s, const char *needle) {
  return s.len >= strlen(needle) && str_find_ignoring_case(s, str_from(needle)) != STR_NPOS;
}

/* Whether `s` is one of the space-separated `words`. */
bool str_is_among(Str s, Str words);

static inline uint64_t word_sketch(char first, size_t length) {
  return 1ULL << (((unsigned char)first + length * 11) & 63);
}

enum { LONGEST_SKETCHED_LIST = 160 };

/* For a literal, the compiler works this out. */
static ALWAYS_INLINE uint64_t list_sketch(const char *words, size_t length) {
  uint64_t sketch = 0;
  size_t start = 0;
#pragma GCC unroll 161
  for (size_t at = 0; at <= length; at++)
    if (at == length || words[at] == ' ') {
      sketch |= word_sketch(words[start], at - start);
      start = at + 1;
    }
  return sketch;
}

/* Most words are not in the list, which their first byte and length nearly always show. */
static ALWAYS_INLINE bool str_in(Str s, const char *words) {
  size_t length = strlen(words);
  if (__builtin_constant_p(length) && length <= LONGEST_SKETCHED_LIST &&
      (s.len == 0 || !(list_sketch(words, length) & word_sketch(s.ptr[0], s.len))))
    return false;
  return str_is_among(s, (Str){words, length});
}

/* Without blanks and line ends on either side. */
Str str_trim(Str s);

/* Returns the text before the next `separator`, and moves `rest` past it. */
Str str_cut(Str *rest, char separator);

/* Edits of one character that turn `a` into `b`, ignoring case; SIZE_MAX past 128 bytes. */
size_t str_distance(Str a, Str b);
