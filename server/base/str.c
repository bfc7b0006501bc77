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

/* The searches below skip eight bytes at a time, on any processor. */
enum { WORD = sizeof(uint64_t) };

static uint64_t word_at(const char *at) {
  uint64_t word;
  memcpy(&word, at, WORD);
  return word;
}

static uint64_t repeated(char byte) { return 0x0101010101010101U * (unsigned char)byte; }
static bool has_zero_byte(uint64_t word) { return (word - repeated(1)) & ~word & repeated(-128); }

static bool has_line_end(uint64_t word) {
  return has_zero_byte(word ^ repeated('\n')) || has_zero_byte(word ^ repeated('\r'));
}

size_t str_find_line_end(Str s) {
  size_t at = 0;
  while (at + WORD <= s.len && !has_line_end(word_at(s.ptr + at))) at += WORD;
  for (; at < s.len; at++)
    if (is_line_end(s.ptr[at])) return at;
  return STR_NPOS;
}

size_t str_find_last_char(Str s, char c) {
  while (s.len >= WORD && !has_zero_byte(word_at(s.ptr + s.len - WORD) ^ repeated(c)))
    s.len -= WORD;
  for (size_t i = s.len; i-- > 0;)
    if (s.ptr[i] == c) return i;
  return STR_NPOS;
}

/* SSE2 or NEON. */
typedef char Lanes __attribute__((vector_size(16)));

static Lanes lanes_at(const char *at) {
  Lanes lanes;
  memcpy(&lanes, at, sizeof lanes);
  return lanes;
}

/* The next place where the first and last bytes of `needle` match, but for the `ignored` bits. */
static inline size_t find_ends(Str s, size_t at, Str needle, char ignored) {
  if (s.len < needle.len) return STR_NPOS;
  size_t places = s.len - needle.len + 1;
  const char *lasts = s.ptr + needle.len - 1;
  char first = needle.ptr[0], last = needle.ptr[needle.len - 1];
  for (; at + sizeof(Lanes) <= places; at += sizeof(Lanes)) {
    Lanes same = (Lanes)((((lanes_at(s.ptr + at) ^ first) | (lanes_at(lasts + at) ^ last)) &
                          (char)~ignored) == 0);
    uint64_t halves[2];
    memcpy(halves, &same, sizeof halves);
    if (halves[0] | halves[1]) break;
  }
  for (; places >= WORD && at < places; at += WORD) {
    size_t from = at + WORD <= places ? at : places - WORD;
    uint64_t differences =
        (word_at(s.ptr + from) ^ repeated(first)) | (word_at(lasts + from) ^ repeated(last));
    if (has_zero_byte(differences & ~repeated(ignored))) break;
  }
  for (; at < places; at++)
    if (!((s.ptr[at] ^ first) & ~ignored) && !((lasts[at] ^ last) & ~ignored)) return at;
  return STR_NPOS;
}

size_t str_find(Str s, Str needle) {
  if (needle.len == 0) return 0;
  size_t at = 0;
  while ((at = find_ends(s, at, needle, 0)) != STR_NPOS &&
         memcmp(s.ptr + at, needle.ptr, needle.len) != 0)
    at++;
  return at;
}

size_t str_find_ignoring_case(Str s, Str needle) {
  if (needle.len == 0) return 0;
  size_t at = 0;
  while ((at = find_ends(s, at, needle, 'a' - 'A')) != STR_NPOS &&
         !str_eq_ignoring_case((Str){s.ptr + at, needle.len}, needle))
    at++;
  return at;
}

bool str_is_among(Str s, Str words) {
  if (s.len == 0) return false;
  for (size_t at = 0; (at = find_ends(words, at, s, 0)) != STR_NPOS; at++) {
    if ((at && words.ptr[at - 1] != ' ') ||
        (at + s.len < words.len && words.ptr[at + s.len] != ' '))
      continue;
    size_t same = 0;
    while (same < s.len && words.ptr[at + same] == s.ptr[same] && s.ptr[same] != ' ') same++;
    if (same == s.len) return true;
  }
  return false;
}

Str str_trim(Str s) {
  size_t start = 0, end = s.len;
  while (start < end && is_space(s.ptr[start])) start++;
  while (end > start && is_space(s.ptr[end - 1])) end--;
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
