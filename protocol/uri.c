#include "protocol/uri.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "base/utf8.h"

static int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

/* Decodes the escapes of bytes from `least` on. A stray percent sign stays. */
static Str unescape(Arena *arena, Str text, int least) {
  StrBuf out = {arena};
  for (size_t at = 0; at < text.len; at++) {
    char c = text.ptr[at];
    if (c == '%' && at + 2 < text.len) {
      int high = hex_value(text.ptr[at + 1]), low = hex_value(text.ptr[at + 2]);
      if (high >= 0 && low >= 0 && high * 16 + low >= least) {
        c = (char)(high * 16 + low);
        at += 2;
      }
    }
    strbuf_add_char(&out, c);
  }
  return strbuf_str(&out);
}

Str uri_to_path(Arena *arena, Str uri) {
  if (!str_eq_ignoring_case(str_cut(&uri, ':'), STR("file"))) return STR("");
  if (str_starts_with(uri, STR("//"))) {
    size_t slash = str_find_char(str_skip(uri, 2), '/');
    if (slash == STR_NPOS) return STR("");
    Str host = str_slice(uri, 2, 2 + slash);
    if (host.len && !str_eq_ignoring_case(host, STR("localhost"))) return STR("");
    uri = str_skip(uri, 2 + slash);
  }
  Str path = unescape(arena, uri, 0);
#ifdef _WIN32
  if (path.len > 2 && path.ptr[2] == ':')
    path = str_format(arena, "%c%s", to_upper(path.ptr[1]), path.ptr + 2);
#endif
  if (!path_is_absolute(path) || str_find_char(path, '\0') != STR_NPOS) return STR("");
  return path_resolve(arena, STR(""), path);
}

Str uri_from_path(Arena *arena, Str path) {
  StrBuf out = {arena};
  strbuf_add(&out, str_starts_with(path, STR("/")) ? STR("file://") : STR("file:///"));
  for (size_t at = 0; at < path.len; at++) {
    char c = path.ptr[at];
    if (is_word_char(c) || str_find_char(STR("/-.~"), c) != STR_NPOS)
      strbuf_add_char(&out, c);
    else
      strbuf_format(&out, "%%%02X", (unsigned char)c);
  }
  return strbuf_str(&out);
}

Str uri_unescape_non_ascii(Arena *arena, Str uri) {
  Str plain = unescape(arena, uri, 0x80);
  return utf8_repair(arena, plain).len == plain.len ? plain : str_copy(arena, uri);
}
