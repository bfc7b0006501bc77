#include "base/str.h"

int str_compare(Str a, Str b) {
  size_t shared = a.len < b.len ? a.len : b.len;
  int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
  return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_eq_ignoring_case(Str a, Str b) {
  if (a.len != b.len) return false;
  for (size_t i = 0; i < a.len; i++)
    if (to_lower(a.ptr[i]) != to_lower(b.ptr[i])) return false;
  return true;
}

size_t str_find_char(Str s, char c) {
  const char *hit = s.len ? memchr(s.ptr, c, s.len) : NULL;
  return hit ? (size_t)(hit - s.ptr) : STR_NPOS;
}

size_t str_find_last_char(Str s, char c) {
  for (size_t i = s.len; i-- > 0;)
    if (s.ptr[i] == c) return i;
  return STR_NPOS;
}

size_t str_find(Str s, Str needle) {
  if (needle.len == 0) return 0;
  for (size_t at = 0; at + needle.len <= s.len; at++) {
    size_t gap = str_find_char(str_slice(s, at, s.len - needle.len + 1), needle.ptr[0]);
    if (gap == STR_NPOS) break;
    at += gap;
    if (memcmp(s.ptr + at, needle.ptr, needle.len) == 0) return at;
  }
  return STR_NPOS;
}

static bool has_byte(uint64_t word, unsigned char byte) {
  const uint64_t ones = 0x0101010101010101U;
  word ^= ones * byte;
  return (word - ones) & ~word & ones << 7;
}

bool str_contains_ignoring_case(Str s, const char *lower_case) {
  Str needle = str_from(lower_case);
  if (needle.len == 0) return true;
  for (size_t at = 0; at + needle.len <= s.len;) {
    /* Setting the case bit also merges other bytes, which only lets more through. */
    uint64_t word;
    if (at + sizeof word <= s.len) {
      memcpy(&word, s.ptr + at, sizeof word);
      if (!has_byte(word | 0x2020202020202020U, (unsigned char)lower_case[0] | 0x20)) {
        at += sizeof word;
        continue;
      }
    }
    for (size_t end = at + sizeof word; at < end && at + needle.len <= s.len; at++)
      if (to_lower(s.ptr[at]) == lower_case[0] &&
          str_eq_ignoring_case(str_slice(s, at, at + needle.len), needle))
        return true;
  }
  return false;
}

bool str_in(Str s, const char *words) {
  if (s.len == 0 || s.ptr[0] == '\0') return false;
  for (const char *word = words; (word = strchr(word, s.ptr[0])); word++) {
    if (word != words && word[-1] != ' ') continue;
    size_t same = 1;
    while (same < s.len && word[same] == s.ptr[same] && word[same] > ' ') same++;
    if (same == s.len && (word[same] == ' ' || word[same] == '\0')) return true;
  }
  return false;
}

Str str_trim(Str s) {
  size_t start = 0, end = s.len;
  while (start < end && (is_blank(s.ptr[start]) || is_line_end(s.ptr[start]))) start++;
  while (end > start && (is_blank(s.ptr[end - 1]) || is_line_end(s.ptr[end - 1]))) end--;
  return str_slice(s, start, end);
}

Str str_cut(Str *rest, char separator) {
  size_t at = str_find_char(*rest, separator);
  if (at == STR_NPOS) at = rest->len;
  Str head = str_slice(*rest, 0, at);
  *rest = str_skip(*rest, at + 1);
  return head;
}

size_t str_distance(Str a, Str b) {
  enum { LONGEST = 128 };
  if (a.len > LONGEST || b.len > LONGEST) return SIZE_MAX;
  size_t row[LONGEST + 1];
  for (size_t j = 0; j <= b.len; j++) row[j] = j;
  for (size_t i = 1; i <= a.len; i++) {
    size_t diagonal = row[0];
    row[0] = i;
    for (size_t j = 1; j <= b.len; j++) {
      size_t replaced = diagonal + (to_lower(a.ptr[i - 1]) != to_lower(b.ptr[j - 1]));
      size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = replaced < shifted ? replaced : shifted;
    }
  }
  return row[b.len];
}
