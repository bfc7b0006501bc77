#include "project/settings/root.h"

#include "base/path.h"
#include "edits/header_style/compat_header.h"
#include "project/files/files.h"
#include "project/settings/settings.h"

static Str find_upwards(Arena *arena, Str folder, Str name) {
  for (Str parent;; folder = parent) {
    if (file_info(path_resolve(arena, folder, name)).type != FILE_MISSING) return folder;
    parent = path_folder(folder);
    if (parent.len == 0 || parent.len >= folder.len) return STR("");
  }
}

Str project_find_root(Arena *arena, Str folder, Str fallback) {
  Str root = find_upwards(arena, folder, STR(SETTINGS_FILE));
  if (root.len == 0) {
    Str checkout = find_upwards(arena, folder, STR(".git"));
    root = find_upwards(arena, folder, STR(COMPAT_HEADER));
    if (checkout.len > root.len) root = checkout;
  }
  return str_copy(arena, root.len ? root : fallback);
}

Str project_guess_root(Arena *arena, Str folder) {
  static const char *const LICENCES[] = {"LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"};
  Str nearest = STR(""), home = str_from(getenv("HOME"));
  for (size_t i = 0; i < COUNT_OF(LICENCES); i++) {
    Str holder = find_upwards(arena, folder, str_from(LICENCES[i]));
    if (holder.len > nearest.len) nearest = holder;
  }
  bool is_project = nearest.len > 1 && !(home.len && path_is_within(home, nearest));
  return str_copy(arena, is_project ? nearest : folder);
}

bool project_is_marked(Arena *arena, Str folder) {
  return file_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING ||
         file_info(path_resolve(arena, folder, STR(SETTINGS_FILE))).type != FILE_MISSING;
}
