#include "project/files/ignore.h"

#include "base/path.h"
#include "base/utf8.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

void ignore_add(Arena *arena, IgnoreList *self, Str line) {
  while (line.len && (line.ptr[line.len - 1] == '\r' || line.ptr[line.len - 1] == ' ') &&
         !str_ends_with(line, STR("\\ ")))
    line.len--;
  if (line.len == 0 || line.ptr[0] == '#') return;
  IgnorePattern pattern = {.is_exception = line.ptr[0] == '!',
                           .is_for_folders = str_ends_with(line, STR("/"))};
  line = str_slice(line, pattern.is_exception, line.len - pattern.is_for_folders);
  pattern.is_anchored = str_find_char(line, '/') != STR_NPOS;
  if (str_starts_with(line, STR("./"))) line = str_skip(line, 1);
  pattern.text = str_skip(line, str_starts_with(line, STR("/")));
  if (pattern.text.len) VEC_PUSH(arena, &self->patterns, pattern);
}

const IgnoreList *ignore_add_file(Arena *arena, const IgnoreList *outer, Str folder, Str name) {
  Str text;
  if (file_read_text(arena, path_resolve(arena, folder, name), &text) < 0) return outer;
  IgnoreList *self = ARENA_NEW(arena, IgnoreList);
  *self = (IgnoreList){folder, .outer = outer};
  for (text = str_skip(text, utf8_bom_length(text)); text.len;)
    ignore_add(arena, self, str_cut(&text, '\n'));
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

/* Most patterns end in a plain character, which rules out most names at once. */
static bool may_match(const IgnorePattern *pattern, Str name) {
  char last = pattern->text.ptr[pattern->text.len - 1];
  return last == name.ptr[name.len - 1] || last == '*' || last == '?' || last == ']';
}

bool is_ignored(const IgnoreList *self, Str path, bool is_folder) {
  Str name = path_name(path);
  for (; self && name.len; self = self->outer) {
    if (!path_is_within(path, self->folder)) continue;
    Str relative = str_skip(path, self->folder.len + (self->folder.len > 1));
    for (size_t i = self->patterns.len; i-- > 0;) {
      const IgnorePattern *pattern = &self->patterns.items[i];
      if ((is_folder || !pattern->is_for_folders) && may_match(pattern, name) &&
          (pattern->is_anchored ? match_path(pattern->text, relative)
                                : match_name(pattern->text, name)))
        return !pattern->is_exception;
    }
  }
  return false;
}
