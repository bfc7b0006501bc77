#include "buildfiles/survey/make/values.h"

#include "base/path.h"
#include "buildfiles/make/make.h"

#define BLANKS " \t\r\n"

MakeScope make_scope_inside(const MakeScope *self) {
  return (MakeScope){self->reading, self, self->folder, .evaluated = self->evaluated};
}

MakeValue *make_scope_find(const MakeScope *self, Str name) {
  MakeValue *value = NULL;
  for (; self && !value; self = self->parent) value = map_get(&self->variables, name);
  return value;
}

void make_scope_set(MakeScope *self, Str name, MakeValue value) {
  if (!reading_spend(self->reading, value.text.len)) return;
  MakeValue *kept = ARENA_NEW(self->reading->arena, MakeValue);
  *kept = value;
  map_put(self->reading->arena, &self->variables, name, kept);
}

bool make_pattern_matches(Str pattern, Str word, Str *stem) {
  size_t at = str_find_char(pattern, '%');
  *stem = STR("");
  if (at == STR_NPOS) return str_eq(pattern, word);
  Str suffix = str_skip(pattern, at + 1);
  if (word.len + 1 < pattern.len || !str_starts_with(word, str_slice(pattern, 0, at)) ||
      !str_ends_with(word, suffix))
    return false;
  *stem = str_slice(word, at, word.len - suffix.len);
  return true;
}

Str make_pattern_fill(Arena *arena, Str pattern, Str stem) {
  size_t at = str_find_char(pattern, '%');
  if (at == STR_NPOS) return pattern;
  return join_with(arena, (Str[]){str_slice(pattern, 0, at), str_skip(pattern, at + 1)}, 2, stem);
}

Str make_cut(Str *rest, char separator) {
  uint32_t at = 0, end = (uint32_t)rest->len;
  while (at < end && rest->ptr[at] != separator)
    at = rest->ptr[at] == '$' ? make_skip_reference(*rest, at, end) : at + 1;
  Str part = str_slice(*rest, 0, at);
  *rest = str_skip(*rest, at + 1);
  return part;
}

StrVec make_expand_words(const MakeScope *self, Str text) {
  text = make_expand(self, text);
  return split_at(self->reading->arena, reading_spend(self->reading, text.len * 4) ? text : STR(""),
                  BLANKS);
}

static Str value_of(const MakeScope *self, Str name) {
  MakeValue *value = make_scope_find(self, name);
  if (!value || value->is_being_expanded) return STR("");
  if (!value->is_recursive) return value->text;
  value->is_being_expanded = true;
  Str text = make_expand(self, value->text);
  value->is_being_expanded = false;
  return text;
}

static bool matches_any(const StrVec *patterns, Str word) {
  Str stem;
  VEC_EACH (const Str, pattern, patterns)
    if (make_pattern_matches(*pattern, word, &stem)) return true;
  return false;
}

static Str wildcard(const MakeScope *self, Str pattern, bool recurses) {
  Arena *arena = self->reading->arena;
  StrVec paths = {0};
  reading_glob(self->reading, path_resolve(arena, self->folder, pattern), recurses, &paths);
  const char *dot = str_starts_with(pattern, STR("./")) ? "./" : "";
  if (!path_is_absolute(pattern))
    VEC_EACH (Str, path, &paths)
      *path = str_concat(arena, str_from(dot), path_relative(arena, self->folder, *path));
  return join_with(arena, paths.items, paths.len, STR(" "));
}

/* For the functions that work on each word of their last argument. */
static Str map_word(const MakeScope *self, Str function, Str first, Str second, Str word) {
  Arena *arena = self->reading->arena;
  Str stem, ending = path_extension(word);
  if (str_is(function, "patsubst"))
    return make_pattern_matches(first, word, &stem) ? make_pattern_fill(arena, second, stem) : word;
  if (str_is(function, "addprefix")) return str_concat(arena, first, word);
  if (str_is(function, "addsuffix")) return str_concat(arena, word, first);
  if (str_in(function, "filter filter-out")) {
    StrVec patterns = split_at(arena, first, BLANKS);
    return matches_any(&patterns, word) == str_is(function, "filter") ? word : STR("");
  }
  if (str_is(function, "notdir")) return path_name(word);
  if (str_is(function, "dir"))
    return str_concat(arena, path_folder(word).len ? path_folder(word) : STR("."), STR("/"));
  if (str_is(function, "basename"))
    return str_slice(word, 0, word.len - ending.len - (ending.len > 0));
  if (str_in(function, "abspath realpath")) return path_resolve(arena, self->folder, word);
  return str_is(function, "wildcard") ? wildcard(self, word, false) : word;
}

static Str map_words(const MakeScope *self, Str function, Str first, Str second, Str words) {
  Arena *arena = self->reading->arena;
  StrVec results = {0}, items = split_at(arena, words, BLANKS);
  VEC_EACH (const Str, word, &items) {
    if (!reading_spend(self->reading, first.len * 4 + second.len + self->folder.len)) break;
    Str result = map_word(self, function, first, second, *word);
    if (result.len) VEC_PUSH(arena, &results, result);
  }
  return join_with(arena, results.items, results.len, STR(" "));
}

/* What the few commands that only ask for the system or for files would print. */
static Str shell_output(const MakeScope *self, Str command) {
  Arena *arena = self->reading->arena;
  StrVec words = split_command(arena, command), results = {0};
  Str program = words.len ? words.items[0] : STR("");
  if (str_is(program, "pwd")) return self->folder;
  if (str_is(program, "uname"))
    return str_contains(command, STR("-m")) ? STR("x86_64") : STR("Linux");
  if (words.len > 1 && str_is(program, "which")) return words.items[1];
  if (words.len > 1 && str_in(program, "ls echo") && !str_contains(command, STR("|")) &&
      str_contains(command, STR("*")))
    return map_words(self, STR("wildcard"), STR(""), STR(""),
                     str_skip(str_trim(command), program.len));
  for (size_t i = 3; str_is(program, "find") && i < words.len; i++)
    if (str_is(words.items[i - 1], "-name"))
      VEC_PUSH(arena, &results,
               wildcard(self,
                        join_with(arena, (Str[]){words.items[1], words.items[i]}, 2, STR("/")),
                        true));
  return results.len ? join_with(arena, results.items, results.len, STR(" ")) : STR(UNKNOWN_TEXT);
}

static Str take(const MakeScope *self, Str *rest) { return make_expand(self, make_cut(rest, ',')); }

static Str call_foreach(const MakeScope *self, Str rest) {
  Str name = str_trim(take(self, &rest));
  StrVec items = make_expand_words(self, make_cut(&rest, ','));
  MakeScope inner = make_scope_inside(self);
  VEC_EACH (Str, item, &items) {
    make_scope_set(&inner, name, (MakeValue){*item});
    *item = make_expand(&inner, rest);
  }
  return join_with(self->reading->arena, items.items, items.len, STR(" "));
}

static Str call_variable(const MakeScope *self, Str rest) {
  Str name = str_trim(take(self, &rest));
  MakeScope inner = make_scope_inside(self);
  for (int i = 1; rest.len; i++)
    make_scope_set(&inner, str_format(self->reading->arena, "%d", i),
                   (MakeValue){take(self, &rest)});
  return value_of(&inner, name);
}

static Str call_on_text(const MakeScope *self, Str function, Str rest) {
  Arena *arena = self->reading->arena;
  size_t leading = str_in(function, "subst patsubst")
                       ? 2
                       : str_in(function, "addprefix addsuffix filter filter-out findstring word");
  Str first = leading ? take(self, &rest) : STR("");
  Str second = leading > 1 ? take(self, &rest) : STR(""), text = make_expand(self, rest);
  if (str_is(function, "shell")) return shell_output(self, text);
  if (str_is(function, "findstring")) return str_contains(text, first) ? first : STR("");
  if (str_is(function, "eval")) VEC_PUSH(arena, self->evaluated, text);
  if (str_in(function, "eval info warning error")) return STR("");
  if (str_is(function, "subst"))
    return first.len && reading_spend(self->reading, text.len / first.len * second.len)
               ? str_replace_all(arena, text, first, second)
               : text;
  if (str_in(function, "word firstword lastword")) {
    StrVec words = split_at(arena, text, BLANKS);
    size_t number = leading                        ? strtoul(str_copy(arena, first).ptr, NULL, 10)
                    : str_is(function, "lastword") ? words.len
                                                   : 1;
    return number && number <= words.len ? words.items[number - 1] : STR("");
  }
  if (!leading && !str_in(function, "strip sort notdir dir basename abspath realpath wildcard"))
    return STR(UNKNOWN_TEXT);
  return map_words(self, function, str_trim(first), str_trim(second), text);
}

static Str call_function(const MakeScope *self, Str function, Str rest) {
  if (str_is(function, "foreach")) return call_foreach(self, rest);
  if (str_is(function, "call")) return call_variable(self, rest);
  if (!str_in(function, "if or")) return call_on_text(self, function, rest);
  Str first = str_trim(take(self, &rest));
  if (str_is(function, "or")) {
    while (first.len == 0 && rest.len) first = str_trim(take(self, &rest));
    return first;
  }
  Str then = make_cut(&rest, ',');
  return make_expand(self, first.len ? then : rest);
}

/* `inside` is what the parentheses of a reference hold. */
static Str expand_reference(const MakeScope *self, Str inside) {
  Arena *arena = self->reading->arena;
  size_t length = 0;
  while (length < inside.len && (is_lower(inside.ptr[length]) || inside.ptr[length] == '-'))
    length++;
  if (length && length < inside.len && is_blank(inside.ptr[length]))
    return call_function(self, str_slice(inside, 0, length), str_skip(inside, length + 1));
  Str value = value_of(self, make_expand(self, make_cut(&inside, ':')));
  if (inside.len == 0) return value;
  Str from = make_expand(self, make_cut(&inside, '=')), to = make_expand(self, inside);
  Str percent = str_contains(from, STR("%")) ? STR("") : STR("%");
  return map_words(self, STR("patsubst"), str_concat(arena, percent, from),
                   str_concat(arena, percent, to), value);
}

Str make_expand(const MakeScope *self, Str text) {
  Reading *reading = self->reading;
  if (!reading_spend(reading, text.len) || !reading_enter(reading)) return STR("");
  StrBuf out = {reading->arena};
  for (uint32_t at = 0, end; at < text.len; at = end) {
    char c = text.ptr[at], next = (char)(at + 1 < text.len ? text.ptr[at + 1] : ' ');
    end = c == '$' ? make_skip_reference(text, at, (uint32_t)text.len) : at + 1;
    if (c == '\\' && is_line_end(next)) {
      strbuf_add_char(&out, ' ');
      end = next_line_start(text, at);
    } else if (c != '$' || next == '$') {
      strbuf_add_char(&out, c);
    } else {
      Str value = next == '(' || next == '{'
                      ? expand_reference(self, str_slice(text, at + 2, end - 1))
                      : value_of(self, str_slice(text, at + 1, end));
      if (reading_spend(reading, value.len)) strbuf_add(&out, value);
    }
  }
  reading_leave(reading);
  return strbuf_str(&out);
}
