#include "cli/excludes.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"
#include "project/files/ignore.h"

static StrVec given_excludes(const Invocation *invocation) {
  const json_t *list = json_object_get(invocation->overrides, "exclude");
  StrVec values = {0};
  for (size_t i = 0; i < json_array_size(list); i++)
    VEC_PUSH(invocation->arena, &values, str_from(json_string_value(json_array_get(list, i))));
  return values;
}

/* The real path of the entry that `value` names from the current folder; else empty. */
static Str named_path(Arena *arena, Str value) {
  Str path = path_resolve(arena, current_folder(arena), value);
  if (value.len == 0 || link_info(path).type == FILE_MISSING) return STR("");
  return path_resolve(arena, file_real_path(arena, path_folder(path)), path_name(path));
}

/* What `value` means as a path, as a pattern from `root`; empty if it means nothing below `root`.
 */
static Str path_pattern(Arena *arena, Str value, Str root) {
  Str path = named_path(arena, value), real_root = file_real_path(arena, root);
  bool is_literal = path.len > 0;
  if (!is_literal && str_find_char(value, '/') != STR_NPOS) /* such as project/tests/a_*.cu */
    path = path_resolve(arena, current_folder(arena), value);
  Str top = path_is_within(path, real_root) ? real_root : root;
  if (path.len <= top.len || !path_is_within(path, top)) return STR("");
  StrBuf pattern = {arena};
  for (size_t i = top.len > 1 ? top.len : 0; i < path.len; i++) {
    if (is_literal && strchr("\\*?[ ", path.ptr[i])) strbuf_add_char(&pattern, '\\');
    strbuf_add_char(&pattern, path.ptr[i]);
  }
  return strbuf_str(&pattern);
}

json_t *overrides_for_root(const Invocation *invocation, Str root) {
  json_t *overrides = json_deep_copy(invocation->overrides);
  StrVec values = given_excludes(invocation);
  for (size_t i = values.len; i-- > 0;) {
    Str pattern = path_pattern(invocation->arena, values.items[i], root);
    if (pattern.len) /* in its place, so that a later "!" still overrules it */
      json_array_insert_new(json_object_get(overrides, "exclude"), i,
                            json_stringn_nocheck(pattern.ptr, pattern.len));
  }
  return overrides;
}

bool is_excluded_by_path(const Invocation *invocation, Str folder) {
  Arena *arena = invocation->arena;
  StrVec values = given_excludes(invocation);
  VEC_EACH (const Str, value, &values)
    if (str_eq(named_path(arena, *value), named_path(arena, folder))) return true;
  return false;
}

static bool matches_an_omission(Arena *arena, const FileSet *file_set, Str value, Str root) {
  IgnoreList list = {root};
  ignore_add(arena, &list, value);
  ignore_add(arena, &list, path_pattern(arena, value, root));
  Str path = named_path(arena, value);
  VEC_EACH (const Omission, omission, &file_set->omissions)
    if (is_ignored(&list, omission->path, omission->is_folder) ||
        (path.len && path_is_within(path, omission->path)))
      return true;
  return false;
}

void tell_idle_excludes(const Invocation *invocation, const FileSet *file_set) {
  Arena *arena = invocation->arena;
  StrVec values = given_excludes(invocation);
  VEC_EACH (const Str, value, &values) {
    bool matches = str_starts_with(*value, STR("!"));
    VEC_EACH (const Str, folder, &file_set->folders)
      matches = matches || matches_an_omission(arena, file_set, *value,
                                               project_find_root(arena, *folder, *folder));
    if (!matches)
      complain("warning: --exclude %s matches nothing%s", value->ptr,
               file_set->folders.len ? "" : ", as it does not apply to files that you name");
  }
}
