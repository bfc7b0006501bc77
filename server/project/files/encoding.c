#include "project/files/encoding.h"

const char *encoding_refusal(Str text) {
  if (str_starts_with(text, STR("\xFF\xFE\0\0")) || str_starts_with(text, STR("\0\0\xFE\xFF")))
    return "the file is UTF-32; save it as UTF-8";
  const char *utf16 = "the file is UTF-16; save it as UTF-8";
  if (str_starts_with(text, STR("\xFF\xFE")) || str_starts_with(text, STR("\xFE\xFF")))
    return utf16;

  /* A stray NUL is no reason to refuse a file, but many are. */
  Str head = str_slice(text, 0, text.len < 1024 ? text.len : 1024);
  if (str_find_char(head, '\0') == STR_NPOS) return NULL;
  size_t zeros[2] = {0, 0}, controls = 0;
  for (size_t i = 0; i < head.len; i++) {
    zeros[i % 2] += head.ptr[i] == '\0';
    controls += (unsigned char)head.ptr[i] < '\t';
  }
  if ((zeros[0] > head.len / 4 && zeros[1] <= head.len / 64) ||
      (zeros[1] > head.len / 4 && zeros[0] <= head.len / 64))
    return utf16;
  return controls > 8 && controls > head.len / 48 ? "the file is binary, not source text" : NULL;
}
