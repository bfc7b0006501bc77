#include "project/ignore.h"

#include "base/path.h"
#include "base/utf8.h"
#include "project/files.h"

const IgnoreList *ignore_enter(Arena *arena, const IgnoreList *outer, Str folder) {
  Str text;
  if (file_read(arena, path_resolve(arena, folder, STR(".gitignore")), &text) < 0) return outer;
  IgnoreList *self = ARENA_NEW(arena, IgnoreList);
  *self = (IgnoreList){folder, .outer = outer};
  for (text = str_skip(text, utf8_bom_length(text)); text.len;) {
    Str line = str_trim(str_cut(&text, '\n'));
    if (line.len && line.ptr[0] != '#') VEC_PUSH(arena, &self->patterns, line);
  }
  return self;
}

/* Matches one character against the start of `*pattern`, and moves past that part of it. */
static bool match_character(Str *pattern, char c) {
  size_t close = pattern->ptr[0] == '[' ? str_find_char(str_skip(*pattern, 2), ']') : STR_NPOS;
  if (close == STR_NPOS) {
    size_t escaped = pattern->ptr[0] == '\\' && pattern->len > 1;
    bool matches = pattern->ptr[escaped] == c || pattern->ptr[0] == '?';
    *pattern = str_skip(*pattern, escaped + 1);
    return matches;
  }
  Str set = str_slice(*pattern, 1, close + 2);
  *pattern = str_skip(*pattern, close + 3);
  bool is_negated = set.ptr[0] == '!' || set.ptr[0] == '^', is_in = false;
  for (size_t i = is_negated; i < set.len; i++) {
    bool is_range = i + 2 < set.len && set.ptr[i + 1] == '-';
    is_in |= c >= set.ptr[i] && c <= set.ptr[is_range ? i + 2 : i];
    if (is_range) i += 2;
  }
  return is_in != is_negated;
}

/* Only the latest star is ever retried, here and below, so no pattern takes exponential time. */
static bool match_name(Str pattern, Str name) {
  Str after_star = {0}, retry = {0};
  while (name.len) {
    if (pattern.len && pattern.ptr[0] == '*') {
      after_star = pattern = str_skip(pattern, 1);
      retry = name;
    } else if (pattern.len && match_character(&pattern, name.ptr[0])) {
      name = str_skip(name, 1);
    } else if (after_star.ptr) {
      pattern = after_star;
      name = retry = str_skip(retry, 1);
    } else {
      return false;
    }
  }
  while (pattern.len && pattern.ptr[0] == '*') pattern = str_skip(pattern, 1);
  return pattern.len == 0;
}

static bool match_path(Str pattern, Str path) {
  Str after_stars = {0}, retry = {0};
  while (path.len) {
    Str part = str_cut(&pattern, '/');
    if (str_is(part, "**")) {
      if (pattern.len == 0) return true;
      after_stars = pattern;
      retry = path;
    } else if (!match_name(part, str_cut(&path, '/'))) {
      if (!after_stars.ptr) return false;
      pattern = after_stars;
      str_cut(&retry, '/');
      path = retry;
    }
  }
  return pattern.len == 0;
}

static bool matches(Str pattern, Str relative, bool is_folder) {
  if (str_ends_with(pattern, STR("/"))) {
    if (!is_folder) return false;
    pattern.len--;
  }
  if (str_find_char(pattern, '/') == STR_NPOS) return match_name(pattern, path_name(relative));
  if (str_starts_with(pattern, STR("./"))) pattern = str_skip(pattern, 1);
  return match_path(str_skip(pattern, pattern.ptr[0] == '/'), relative);
}

bool is_ignored(const IgnoreList *self, Str path, bool is_folder) {
  for (; self; self = self->outer) {
    if (!path_is_within(path, self->folder)) continue;
    Str relative = str_skip(path, self->folder.len + (self->folder.len > 1));
    for (size_t i = self->patterns.len; i-- > 0;) {
      Str pattern = self->patterns.items[i];
      bool is_exception = str_starts_with(pattern, STR("!"));
      if (matches(str_skip(pattern, is_exception), relative, is_folder)) return !is_exception;
    }
  }
  return false;
}
