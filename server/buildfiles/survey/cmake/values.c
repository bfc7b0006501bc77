#include "buildfiles/survey/cmake/values.h"

#include "base/path.h"

#include <regex.h>

size_t call_find(const CMakeCall *self, size_t from, const char *words) {
  while (from < self->arguments.len && !str_in(self->arguments.items[from], words)) from++;
  return from < self->arguments.len ? from : self->arguments.len;
}

Str call_list(Arena *arena, const CMakeCall *self, size_t first, size_t end) {
  if (end > self->arguments.len) end = self->arguments.len;
  return first < end ? join_with(arena, self->arguments.items + first, end - first, STR(";"))
                     : STR("");
}

Str scope_get(const CMakeScope *self, Str name) {
  for (; self; self = self->parent) {
    const Str *value = map_get(&self->variables, name);
    if (value) return *value;
  }
  return (Str){0};
}

void scope_set(CMakeScope *self, Str name, Str value) {
  if (!reading_spend(self->reading, value.len)) return;
  Str *kept = ARENA_NEW(self->reading->arena, Str);
  *kept = value;
  map_put(self->reading->arena, &self->variables, name, kept);
}

CMakeScope *scope_cache(CMakeScope *self) {
  while (self->parent) self = self->parent;
  return self;
}

Str scope_resolve(const CMakeScope *self, Str path) {
  return path_resolve(self->reading->arena, scope_get(self, STR("CMAKE_CURRENT_SOURCE_DIR")), path);
}

/* Up to the end of `*rest`, or past the brace that closes a reference. */
static Str expand_from(const CMakeScope *self, Str *rest, bool is_in_reference) {
  Reading *reading = self->reading;
  StrBuf out = {reading->arena};
  while (rest->len && !(is_in_reference && rest->ptr[0] == '}')) {
    bool is_environment = str_starts_with(*rest, STR("$ENV{"));
    if ((is_environment || str_starts_with(*rest, STR("${"))) && reading_enter(reading)) {
      *rest = str_skip(*rest, str_find_char(*rest, '{') + 1);
      Str name = expand_from(self, rest, true);
      Str value = is_environment ? STR("") : scope_get(self, name);
      reading_leave(reading);
      if (reading_spend(reading, value.len)) strbuf_add(&out, value);
      continue;
    }
    bool is_escape = rest->ptr[0] == '\\' && rest->len > 1;
    char c = rest->ptr[is_escape];
    if (!is_escape || c != '\n')
      strbuf_add_char(&out, (char)(!is_escape ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c));
    *rest = str_skip(*rest, 1 + is_escape);
  }
  *rest = str_skip(*rest, 1);
  return strbuf_str(&out);
}

Str scope_expand(const CMakeScope *self, Str text) {
  return reading_spend(self->reading, text.len) ? expand_from(self, &text, false) : STR("");
}

bool is_false_constant(Str value) {
  for (Str words = STR("0 off no false n ignore"); words.len;)
    if (str_eq_ignoring_case(value, str_cut(&words, ' '))) return true;
  return value.len == 0 || str_ends_with(value, STR("NOTFOUND"));
}

/* Counted repeats and back references, which CMake lacks, can take the C library for ever. */
static bool is_cheap_pattern(Str pattern) {
  enum { LONGEST = 200, MOST_REPEATS = 6 };
  size_t repeats = 0;
  for (size_t i = 0; i < pattern.len; i++) {
    char c = pattern.ptr[i];
    if (c == '{' || (c == '\\' && i + 1 < pattern.len && is_word_char(pattern.ptr[i + 1])))
      return false;
    repeats += c == '*' || c == '+' || c == '?';
  }
  return pattern.len <= LONGEST && repeats <= MOST_REPEATS;
}

bool scope_match(CMakeScope *self, Str pattern, Str text) {
  enum { GROUPS = 4, COST = 4096 };
  Arena *arena = self->reading->arena;
  regex_t regex;
  if (!is_cheap_pattern(pattern) ||
      !reading_spend(self->reading, COST + text.len * text.len / 16) ||
      regcomp(&regex, str_copy(arena, pattern).ptr, REG_EXTENDED) != 0)
    return false;
  regmatch_t groups[GROUPS];
  bool matches = regexec(&regex, str_copy(arena, text).ptr, GROUPS, groups, 0) == 0;
  regfree(&regex);
  for (int i = 0; matches && i < GROUPS; i++)
    scope_set(self, str_format(arena, "CMAKE_MATCH_%d", i),
              groups[i].rm_so < 0
                  ? STR("")
                  : str_slice(text, (size_t)groups[i].rm_so, (size_t)groups[i].rm_eo));
  return matches;
}

static bool names_language(const StrVec *names, size_t count, Str language) {
  for (size_t i = 0; i < count && i < names->len; i++)
    if (str_eq(names->items[i], language) ||
        (str_is(language, "CUDA") && str_is(names->items[i], "HIP")))
      return true;
  return false;
}

static bool generator_condition(Str name, const StrVec *operands, Str language) {
  Str first = operands->items[0];
  if (str_is(name, "BOOL")) return !is_false_constant(first);
  if (str_is(name, "NOT")) return str_is(first, "0");
  if (str_is(name, "AND")) return !strvec_contains(operands, STR("0"));
  if (str_is(name, "OR")) return strvec_contains(operands, STR("1"));
  if (str_in(name, "STREQUAL EQUAL"))
    return operands->len == 2 && str_eq(first, operands->items[1]);
  if (str_is(name, "COMPILE_LANGUAGE")) return names_language(operands, operands->len, language);
  if (str_is(name, "COMPILE_LANG_AND_ID") && !names_language(operands, 1, language)) return false;
  if (str_ends_with(name, STR("_ID")))
    return strvec_contains(operands, STR("GNU")) || strvec_contains(operands, STR("NVIDIA")) ||
           strvec_contains(operands, STR("Linux"));
  return false;
}

static Str generator_value(Arena *arena, Str name, const StrVec *operands, Str language) {
  if (operands->len == 0) return str_is(name, "COMMA") ? STR(",") : STR(UNKNOWN_TEXT);
  if (str_in(name, "1 BUILD_INTERFACE LINK_ONLY TARGET_OBJECTS"))
    return join_with(arena, operands->items, operands->len, STR(","));
  if (str_in(name, "0 INSTALL_INTERFACE")) return STR("");
  if (str_is(name, "IF") && operands->len == 3)
    return operands->items[str_is(operands->items[0], "1") ? 1 : 2];
  if (str_starts_with(name, STR("TARGET_"))) return STR(UNKNOWN_TEXT);
  return generator_condition(name, operands, language) ? STR("1") : STR("0");
}

/* Up to one of `stops`, which stays in `*rest`. */
static Str generator_text(Reading *reading, Str *rest, const char *stops, Str language) {
  StrBuf out = {reading->arena};
  while (rest->len && (!rest->ptr[0] || !strchr(stops, rest->ptr[0]))) {
    if (!str_starts_with(*rest, STR("$<")) || !reading_enter(reading)) {
      strbuf_add_char(&out, rest->ptr[0]);
      *rest = str_skip(*rest, 1);
      continue;
    }
    *rest = str_skip(*rest, 2);
    Str name = generator_text(reading, rest, ":>", language);
    StrVec operands = {0};
    while (rest->len && rest->ptr[0] != '>') {
      *rest = str_skip(*rest, 1);
      Str operand = generator_text(reading, rest, ",>", language);
      VEC_PUSH(reading->arena, &operands, operand);
    }
    *rest = str_skip(*rest, 1);
    strbuf_add(&out, generator_value(reading->arena, name, &operands, language));
    reading_leave(reading);
  }
  return strbuf_str(&out);
}

Str generator_expand(Reading *reading, Str text, Str language) {
  if (!reading_spend(reading, text.len)) return STR("");
  return str_contains(text, STR("$<")) ? generator_text(reading, &text, "", language) : text;
}
