#include "base/version.h"

/* The value of one to `most_digits` digits, or -1. */
static int read_number(Str text, size_t most_digits) {
  if (text.len == 0 || text.len > most_digits) return -1;
  int value = 0;
  for (size_t i = 0; i < text.len; i++) {
    if (!is_digit(text.ptr[i])) return -1;
    value = value * 10 + (text.ptr[i] - '0');
  }
  return value;
}

Version version_parse(Str text) {
  if (str_ends_with(text, STR("."))) return 0;
  int major = read_number(str_cut(&text, '.'), 2);
  int minor = text.len ? read_number(str_cut(&text, '.'), 2) : 0;
  if (major < 0 || minor < 0 || (text.len && read_number(text, 8) < 0)) return 0;
  return VERSION(major, minor);
}
