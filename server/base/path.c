#include "base/path.h"

#include "base/strbuf.h"

/* The length of a leading "/" or "C:/". */
static size_t root_length(Str path) {
  if (path.len && path.ptr[0] == '/') return 1;
  return path.len > 2 && path.ptr[1] == ':' && path.ptr[2] == '/' ? 3 : 0;
}

bool path_is_absolute(Str path) { return root_length(path) > 0; }

Str path_name(Str path) {
  size_t slash = str_find_last_char(path, '/');
  return slash == STR_NPOS ? path : str_skip(path, slash + 1);
}

Str path_folder(Str path) {
  size_t slash = str_find_last_char(path, '/'), root = root_length(path);
  return slash == STR_NPOS ? STR("") : str_slice(path, 0, slash < root ? root : slash);
}

Str path_extension(Str path) {
  size_t start = path.len;
  while (start && path.ptr[start - 1] != '.' && path.ptr[start - 1] != '/') start--;
  bool has_dot = start > 1 && path.ptr[start - 1] == '.' && path.ptr[start - 2] != '/';
  return has_dot ? str_skip(path, start) : STR("");
}

static void add_parts(StrBuf *out, size_t root, Str parts) {
  bool is_plain = parts.len && !str_contains(parts, STR("/.")) && !str_contains(parts, STR("//")) &&
                  parts.ptr[0] != '.' && parts.ptr[0] != '/' && !str_ends_with(parts, STR("/"));
  if (is_plain && out->len > root) strbuf_add_char(out, '/');
  if (is_plain) strbuf_add(out, parts);
  while (parts.len && !is_plain) {
    Str part = str_cut(&parts, '/'), so_far = {out->ptr, out->len};
    if (part.len == 0 || str_is(part, ".")) continue;
    bool goes_up = str_is(part, "..");
    if (goes_up && out->len > root && !str_is(path_name(so_far), "..")) {
      out->len = path_folder(so_far).len;
    } else if (!goes_up || root == 0) {
      if (out->len > root) strbuf_add_char(out, '/');
      strbuf_add(out, part);
    }
  }
}

Str path_resolve(Arena *arena, Str folder, Str path) {
  if (path_is_absolute(path)) {
    folder = path;
    path = STR("");
  }
  size_t root = root_length(folder);
  StrBuf out = {arena};
  strbuf_reserve(&out, folder.len + path.len + 1);
  strbuf_add(&out, str_slice(folder, 0, root));
  add_parts(&out, root, str_skip(folder, root));
  add_parts(&out, root, path);
  if (out.len == 0) strbuf_add_char(&out, '.');
  return strbuf_str(&out);
}

bool path_is_within(Str path, Str folder) {
  return str_starts_with(path, folder) &&
         (path.len == folder.len || path.ptr[folder.len] == '/' || str_ends_with(folder, STR("/")));
}

Str path_relative(Arena *arena, Str folder, Str path) {
  StrBuf out = {arena};
  while (!path_is_within(path, folder)) {
    if (folder.len <= root_length(folder)) return str_copy(arena, path);
    strbuf_add(&out, STR("../"));
    folder = path_folder(folder);
  }
  strbuf_add(&out, str_skip(path, folder.len + !str_ends_with(folder, STR("/"))));
  return path_resolve(arena, STR(""), strbuf_str(&out));
}
