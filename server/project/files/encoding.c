#include "project/files/encoding.h"

#include "project/files/files.h"

#include <iconv.h>

static bool is_utf32(Str bytes) {
  return str_starts_with(bytes, STR("\xFF\xFE\0\0")) || str_starts_with(bytes, STR("\0\0\xFE\xFF"));
}

bool encoding_is_utf16(Str bytes) {
  return !is_utf32(bytes) &&
         (str_starts_with(bytes, STR("\xFF\xFE")) || str_starts_with(bytes, STR("\xFE\xFF")));
}

Str encoding_decode(Arena *arena, Str bytes) {
  if (!encoding_is_utf16(bytes)) return bytes;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1) return bytes;
  size_t unread = bytes.len, room = bytes.len / 2 * 3;
  char *from = (char *)bytes.ptr, *text = arena_alloc(arena, room + 1), *to = text;
  bool is_valid = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
  iconv_close(converter);
  return is_valid ? (Str){text, (size_t)(to - text)} : bytes;
}

int file_read_text(Arena *arena, Str path, Str *text) {
  int err = file_read(arena, path, text);
  if (err == 0) *text = encoding_decode(arena, *text);
  return err;
}

const char *encoding_refusal(Str text) {
  if (is_utf32(text)) return "the file is UTF-32; save it as UTF-8";
  if (encoding_is_utf16(text))
    return "the file starts like UTF-16, but is not valid UTF-16; save it as UTF-8";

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
    return "the file is UTF-16 with no byte-order mark; save it as UTF-8";
  return controls > 8 && controls > head.len / 48 ? "the file is binary, not source text" : NULL;
}
