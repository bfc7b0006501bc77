#include "buildfiles/survey/cmake/assignments.h"

#include "base/path.h"

static Str as_list(Arena *arena, const StrVec *items) {
  return join_with(arena, items->items, items->len, STR(";"));
}

static void set_cached(CMakeScope *scope, Str name, Str value, bool is_forced) {
  Reading *reading = scope->reading;
  CMakeScope *cache = scope_cache(scope);
  if (scope_get(cache, name).ptr && (!is_forced || str_eq(name, reading->chosen.name))) return;
  scope_set(cache, name, value);
  if (value.len && is_false_constant(value)) reading_note_option(reading, name, STR("ON"));
}

static void apply_set(CMakeScope *scope, const CMakeCall *call) {
  size_t count = call->arguments.len, end = call_find(call, 1, "CACHE PARENT_SCOPE");
  Str name = call_word(call, 0), value = call_list(scope->reading->arena, call, 1, end);
  if (str_is(call_word(call, end), "CACHE"))
    set_cached(scope, name, value, call_find(call, end, "FORCE INTERNAL") < count);
  else
    scope_set(end < count && scope->parent ? scope->parent : scope, name,
              end > 1 ? value : (Str){0});
}

static bool stays_in_list(CMakeScope *scope, const CMakeCall *call, Str item) {
  if (str_is(call_word(call, 0), "FILTER"))
    return scope_match(scope, call_word(call, 4), item) == str_is(call_word(call, 2), "INCLUDE");
  return reading_spend(scope->reading, call->arguments.len) &&
         !strvec_contains(&(StrVec){call->arguments.items + 2, call->arguments.len - 2}, item);
}

static void apply_list(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  size_t count = call->arguments.len;
  Str action = call_word(call, 0), name = call_word(call, 1), old = scope_get(scope, name);
  if (count < 3) return;
  if (str_in(action, "APPEND PREPEND INSERT")) {
    Str added = call_list(arena, call, str_is(action, "INSERT") ? 3 : 2, count);
    Str parts[] = {added, old, added};
    scope_set(scope, name,
              old.len ? join_with(arena, parts + str_is(action, "APPEND"), 2, STR(";")) : added);
    return;
  }
  if (!reading_spend(scope->reading, old.len * 8)) return;
  StrVec items = split_at(arena, old, ";"), result = {0};
  Str last = call_word(call, count - 1), operand = call_word(call, 2);
  if (str_in(action, "FILTER REMOVE_ITEM")) {
    VEC_EACH (const Str, item, &items)
      if (stays_in_list(scope, call, *item)) VEC_PUSH(arena, &result, *item);
    scope_set(scope, name, as_list(arena, &result));
  } else if (str_is(action, "TRANSFORM") && str_in(operand, "APPEND PREPEND")) {
    Str text = call_word(call, 3);
    for (size_t i = 0; i < items.len && reading_spend(scope->reading, text.len); i++)
      items.items[i] = str_is(operand, "APPEND") ? str_concat(arena, items.items[i], text)
                                                 : str_concat(arena, text, items.items[i]);
    scope_set(scope, call_find(call, 4, "OUTPUT_VARIABLE") < count ? last : name,
              as_list(arena, &items));
  } else if (str_is(action, "JOIN")) {
    scope_set(scope, last, join_with(arena, items.items, items.len, operand));
  } else if (str_is(action, "LENGTH")) {
    scope_set(scope, last, str_format(arena, "%zu", items.len));
  } else if (str_is(action, "GET")) {
    long index = strtol(str_copy(arena, operand).ptr, NULL, 10);
    size_t at = index < 0 ? items.len + (size_t)index : (size_t)index;
    scope_set(scope, last, at < items.len ? items.items[at] : STR(UNKNOWN_TEXT));
  }
}

static Str concatenated(Arena *arena, const CMakeCall *call, size_t first) {
  size_t count = call->arguments.len;
  return first < count ? join_with(arena, call->arguments.items + first, count - first, STR(""))
                       : STR("");
}

static void apply_string(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  Str action = call_word(call, 0), first = call_word(call, 1), second = call_word(call, 2);
  if (str_in(action, "APPEND PREPEND CONCAT")) {
    Str old = str_is(action, "CONCAT") ? STR("") : scope_get(scope, first);
    Str added = concatenated(arena, call, 2);
    scope_set(scope, first,
              str_is(action, "PREPEND") ? str_concat(arena, added, old)
                                        : str_concat(arena, old, added));
  } else if (str_is(action, "REPLACE") && first.len) {
    Str text = concatenated(arena, call, 4);
    if (reading_spend(scope->reading, text.len / first.len * second.len))
      scope_set(scope, call_word(call, 3), str_replace_all(arena, text, first, second));
  } else if (str_is(action, "STRIP")) {
    scope_set(scope, second, str_trim(first));
  } else if (str_in(action, "TOLOWER TOUPPER")) {
    StrBuf out = {arena};
    for (size_t i = 0; i < first.len; i++)
      strbuf_add_char(&out, (str_is(action, "TOLOWER") ? to_lower : to_upper)(first.ptr[i]));
    scope_set(scope, second, strbuf_str(&out));
  } else if (str_is(action, "REGEX")) {
    bool replaces = str_is(first, "REPLACE");
    Str text = concatenated(arena, call, 4 + replaces);
    scope_set(scope, call_word(call, 3 + replaces),
              replaces && !scope_match(scope, second, text) ? text : STR(UNKNOWN_TEXT));
  }
}

static void apply_glob(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  StrVec paths = {0};
  Str base = STR("");
  for (size_t i = 2; i < call->arguments.len; i++) {
    Str word = call_word(call, i);
    if (str_is(word, "RELATIVE")) base = scope_resolve(scope, call_word(call, i + 1));
    if (str_in(word, "RELATIVE LIST_DIRECTORIES"))
      i++;
    else if (!str_in(word, "CONFIGURE_DEPENDS FOLLOW_SYMLINKS"))
      reading_glob(scope->reading, scope_resolve(scope, word),
                   str_is(call_word(call, 0), "GLOB_RECURSE"), &paths);
  }
  if (base.len)
    VEC_EACH (Str, path, &paths) *path = path_relative(arena, base, *path);
  scope_set(scope, call_word(call, 1), as_list(arena, &paths));
}

static void apply_source_directory(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  Str name = call_word(call, 1), folder = scope_resolve(scope, call_word(call, 0));
  StrVec paths = {0};
  if (scope_get(scope, name).len) VEC_PUSH(arena, &paths, scope_get(scope, name));
  reading_glob(scope->reading, path_resolve(arena, folder, STR("*.c*")), false, &paths);
  scope_set(scope, name, as_list(arena, &paths));
}

static Str filename_component(const CMakeScope *scope, Str path, Str part) {
  Str name = path_name(path);
  if (str_in(part, "DIRECTORY PATH")) return path_folder(path);
  if (str_in(part, "ABSOLUTE REALPATH")) return scope_resolve(scope, path);
  if (str_in(part, "NAME_WE NAME_WLE")) return str_cut(&name, '.');
  return str_is(part, "NAME") ? name : STR(UNKNOWN_TEXT);
}

/* Of cmake_parse_arguments(PREFIX OPTIONS SINGLE MULTIPLE ARGUMENTS...), and its PARSE_ARGV form.
 */
static void apply_parse_arguments(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  size_t first = str_is(call_word(call, 0), "PARSE_ARGV") ? 2 : 0;
  StrVec words = split_at(
      arena, first ? scope_get(scope, STR("ARGV")) : call_list(arena, call, 4, SIZE_MAX), ";");
  StrVec flags = split_at(arena, call_word(call, first + 1), ";");
  StrVec keywords = split_at(arena, call_list(arena, call, first + 1, first + 4), ";");
  Str prefix = str_concat(arena, call_word(call, first), STR("_"));
  Str unparsed = str_concat(arena, prefix, STR("UNPARSED_ARGUMENTS")), name = unparsed;
  scope_set(scope, unparsed, (Str){0});
  VEC_EACH (const Str, keyword, &keywords)
    if (reading_spend(scope->reading, prefix.len + flags.len))
      scope_set(scope, str_concat(arena, prefix, *keyword),
                strvec_contains(&flags, *keyword) ? STR("FALSE") : (Str){0});
  size_t skipped = first ? strtoul(str_copy(arena, call_word(call, 1)).ptr, NULL, 10) : 0;
  for (size_t i = skipped; i < words.len && reading_spend(scope->reading, keywords.len); i++) {
    Str word = words.items[i], old = scope_get(scope, name);
    if (!strvec_contains(&keywords, word)) {
      scope_set(scope, name, old.len ? join_with(arena, (Str[]){old, word}, 2, STR(";")) : word);
      continue;
    }
    name = str_concat(arena, prefix, word);
    if (!strvec_contains(&flags, word)) continue;
    scope_set(scope, name, STR("TRUE"));
    name = unparsed;
  }
}

static void apply_find_package(CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  Str name = call_word(call, 0);
  if (str_in(name, "CUDA CUDAToolkit hip HIP Threads") ||
      call_find(call, 1, "REQUIRED") < call->arguments.len)
    scope_set(scope, str_concat(arena, name, STR("_FOUND")), STR("TRUE"));
}

bool assignment_apply(CMakeScope *scope, const CMakeCall *call) {
  Str name = call->name, first = call_word(call, 0);
  if (str_is(name, "set"))
    apply_set(scope, call);
  else if (str_is(name, "unset"))
    scope_set(scope, first, (Str){0});
  else if (str_in(name, "option cmake_dependent_option"))
    set_cached(scope, first, call->arguments.len > 2 ? call_word(call, 2) : STR("OFF"), false);
  else if (str_is(name, "list"))
    apply_list(scope, call);
  else if (str_is(name, "string"))
    apply_string(scope, call);
  else if (str_is(name, "file") && str_in(first, "GLOB GLOB_RECURSE"))
    apply_glob(scope, call);
  else if (str_is(name, "aux_source_directory"))
    apply_source_directory(scope, call);
  else if (str_is(name, "get_filename_component"))
    scope_set(scope, first, filename_component(scope, call_word(call, 1), call_word(call, 2)));
  else if (str_is(name, "cmake_parse_arguments"))
    apply_parse_arguments(scope, call);
  else if (str_is(name, "find_package"))
    apply_find_package(scope, call);
  else if (str_in(name, "math execute_process"))
    scope_set(scope, call_word(call, call_find(call, 0, "EXPR OUTPUT_VARIABLE") + 1),
              STR(UNKNOWN_TEXT));
  else
    return false;
  return true;
}
