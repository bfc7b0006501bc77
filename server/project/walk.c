#include "project/walk.h"

#include "base/path.h"
#include "project/files.h"
#include "project/ignore.h"

#include <sys/stat.h>
#include <uv.h>

typedef struct {
  Str path;
  const IgnoreList *ignored;
} Folder;

typedef struct {
  Str name;
  uv_dirent_type_t type;
} Entry;

typedef VEC(Entry) EntryVec;

static uv_dirent_type_t type_of(Str path) {
  uv_fs_t request;
  uint64_t mode = uv_fs_lstat(NULL, &request, path.ptr, NULL) == 0 ? request.statbuf.st_mode : 0;
  uv_fs_req_cleanup(&request);
  return S_ISDIR(mode) ? UV_DIRENT_DIR : S_ISREG(mode) ? UV_DIRENT_FILE : UV_DIRENT_UNKNOWN;
}

static int list_folder(Arena *arena, Str path, EntryVec *entries) {
  uv_fs_t request;
  int count = uv_fs_scandir(NULL, &request, str_copy(arena, path).ptr, 0, NULL);
  for (uv_dirent_t entry; count > 0 && uv_fs_scandir_next(&request, &entry) == 0;)
    VEC_PUSH(arena, entries, (Entry){str_copy(arena, str_from(entry.name)), entry.type});
  uv_fs_req_cleanup(&request);
  return count;
}

static bool has_entry(const EntryVec *entries, Str name) {
  VEC_EACH (const Entry, entry, entries)
    if (str_eq(entry->name, name)) return true;
  return false;
}

static bool is_build_output(const EntryVec *entries) {
  return (has_entry(entries, STR("CMakeCache.txt")) &&
          !has_entry(entries, STR("CMakeLists.txt"))) ||
         has_entry(entries, STR("CACHEDIR.TAG")) || has_entry(entries, STR("pyvenv.cfg"));
}

/* The patterns of the folders from `root` down to, and without, `folder`. */
static const IgnoreList *ignored_above(Arena *arena, Str root, Str folder) {
  if (!path_is_within(folder, root) || folder.len <= root.len) return NULL;
  Str parent = path_folder(folder);
  return ignore_enter(arena, ignored_above(arena, root, parent), parent);
}

StrVec walk_files(Arena *arena, const Walk *walk, Str folder, ProblemVec *problems) {
  IgnoreList excluded = {walk->root, *walk->excludes};
  StrVec files = {0};
  VEC(Folder) queue = {0};
  VEC_PUSH(arena, &queue, (Folder){folder, ignored_above(arena, walk->root, folder)});
  Arena scratch = {0};
  size_t seen = 0;
  for (size_t i = 0; i < queue.len && (!walk->most_entries || seen < walk->most_entries); i++) {
    arena_reset(&scratch);
    Folder current = queue.items[i];
    EntryVec entries = {0};
    int err = list_folder(&scratch, current.path, &entries);
    if (err < 0 && problems)
      VEC_PUSH(arena, problems, (Problem){current.path, .message = str_from(file_error_text(err))});
    seen += entries.len;
    if (i > 0 && is_build_output(&entries)) continue;
    if (has_entry(&entries, STR(".gitignore")))
      current.ignored = ignore_enter(arena, current.ignored, current.path);

    VEC_EACH (const Entry, entry, &entries) {
      if (entry->name.ptr[0] == '.' || (entry->type == UV_DIRENT_FILE && !walk->wants(entry->name)))
        continue;
      Str path = path_resolve(arena, current.path, entry->name);
      uv_dirent_type_t type = entry->type == UV_DIRENT_UNKNOWN ? type_of(path) : entry->type;
      bool is_folder = type == UV_DIRENT_DIR;
      if (is_ignored(&excluded, path, is_folder) || is_ignored(current.ignored, path, is_folder))
        continue;
      if (is_folder && !str_in(entry->name, "CMakeFiles node_modules"))
        VEC_PUSH(arena, &queue, (Folder){path, current.ignored});
      else if (type == UV_DIRENT_FILE && walk->wants(entry->name))
        VEC_PUSH(arena, &files, path);
    }
  }
  arena_release(&scratch);
  VEC_SORT(&files, compare_strs);
  return files;
}
