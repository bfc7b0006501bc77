#include "syntax/scan.h"

#include "base/utf8.h"

static Str rest_of(Bytes text, const char *at) { return (Str){at, (size_t)(text.end - at)}; }

const char *scan_splices(Bytes text, const char *at) {
  while (at < text.end && *at == '\\') {
    const char *next = at + 1;
    while (next < text.end && is_blank(*next)) next++; /* compilers forgive these */
    if (next == text.end || !is_line_end(*next)) break;
    at = next + (str_starts_with(rest_of(text, next), STR("\r\n")) ? 2 : 1);
  }
  return at;
}

/* In Shift-JIS and GBK a character's second byte can be that of a backslash. */
static bool may_be_trail_byte(Bytes text, const char *backslash) {
  if (backslash == text.begin || (unsigned char)backslash[-1] < 0x81) return false;
  for (size_t len = 2; len <= 4 && len <= (size_t)(backslash - text.begin); len++)
    if (utf8_decode((Str){backslash - len, len}, NULL) == len) {
      /* Two-byte text can pass for UTF-8 by chance, but rarely for a whole word. */
      const char *word = backslash;
      while (word > text.begin && backslash - word < 256 && (unsigned char)word[-1] >= 0x80) word--;
      if (backslash - word == 256) return false;
      for (size_t step; word < backslash; word += step)
        if ((step = utf8_decode(rest_of(text, word), NULL)) == 0) return true;
      return false;
    }
  return true;
}

static const char *find_line_end(Bytes text, const char *at) {
  /* In steps, so that a file with no LF in it is not searched to its end for every line. */
  for (size_t step; at < text.end; at += step) {
    step = text.end - at < 256 ? (size_t)(text.end - at) : 256;
    const char *feed = memchr(at, '\n', step);
    const char *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : step);
    if (carriage || feed) return carriage ? carriage : feed;
  }
  return text.end;
}

const char *scan_line_comment(Bytes text, const char *at) {
  for (;;) {
    const char *end = find_line_end(text, at), *last = end;
    while (last > at && is_blank(last[-1])) last--;
    if (end == text.end || last == at || last[-1] != '\\' || may_be_trail_byte(text, last - 1))
      return end;
    at = scan_splices(text, last - 1);
  }
}

const char *scan_block_comment(Bytes text, const char *at) {
  /* Slashes are rarer in comments than stars. */
  for (const char *slash = at; (slash = memchr(slash, '/', (size_t)(text.end - slash))); slash++) {
    const char *before = slash;
    while (before > at && is_line_end(before[-1])) {
      const char *splice = before;
      while (splice > at && (is_line_end(splice[-1]) || is_blank(splice[-1]))) splice--;
      if (splice == at || scan_splices((Bytes){text.begin, before}, splice - 1) != before) break;
      before = splice - 1;
    }
    if (before > at && before[-1] == '*') return slash + 1;
  }
  return text.end;
}

/* Whether the quotes on the rest of the line pair up without the one before `at`. */
static bool quotes_pair_up(Bytes text, const char *at) {
  const char *end = text.end - at > 4096 ? at + 4096 : text.end;
  bool paired = true;
  for (; at < end && !is_line_end(*at); at++) {
    if (*at == '"') paired = !paired;
    if (*at == '\\' && at + 1 < end && !may_be_trail_byte(text, at)) at++;
  }
  return paired;
}

const char *scan_quoted(Bytes text, const char *at, char quote) {
  while (at < text.end && *at != quote && !is_line_end(*at)) {
    if (*at != '\\') {
      at++;
      continue;
    }
    const char *spliced = scan_splices(text, at);
    if (spliced != at) {
      at = spliced;
      continue;
    }
    const char *escaped = scan_splices(text, at + 1);
    if (escaped == text.end) return text.end;
    if (*escaped == '"' && quote == '"' && may_be_trail_byte(text, at) &&
        quotes_pair_up(text, escaped + 1))
      return escaped + 1;
    at = escaped + !is_line_end(*escaped);
  }
  return at + (at < text.end && *at == quote);
}

const char *scan_raw_string(Bytes text, const char *at) {
  char closer[18] = ")";
  size_t len = 1;
  for (; at < text.end && *at != '('; at++) {
    if (len == 17 || (unsigned char)*at <= ' ' || *at == ')' || *at == '\\') return NULL;
    closer[len++] = *at;
  }
  if (at == text.end) return NULL;
  closer[len++] = '"';
  size_t found = str_find(rest_of(text, at), (Str){closer, len});
  return found == STR_NPOS ? text.end : at + found + len;
}
