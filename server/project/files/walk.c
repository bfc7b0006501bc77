#include "project/files/walk.h"

#include "base/path.h"
#include "edits/header_style/compat_header.h"
#include "project/files/files.h"
#include "project/files/git_index.h"
#include "project/files/ignore.h"
#include "project/files/settings_file.h"

/* Most walks never need the index. */
typedef struct {
  Str folder;
  bool is_loaded;
  GitIndex index;
} Checkout;

typedef struct {
  Str path;
  const IgnoreList *ignored;
  Checkout *checkout;
  bool is_ignored, is_hidden; /* so only its tracked files count */
} Folder;

typedef struct {
  Arena *arena;
  const Walk *walk;
  IgnoreList excluded;
  VEC(Folder) queue;
  StrVec files;
} Walker;

static bool has_entry(const FolderEntryVec *entries, Str name) {
  VEC_EACH (const FolderEntry, entry, entries)
    if (str_eq(entry->name, name)) return true;
  return false;
}

static bool is_build_output(const FolderEntryVec *entries) {
  return (has_entry(entries, STR("CMakeCache.txt")) &&
          !has_entry(entries, STR("CMakeLists.txt"))) ||
         has_entry(entries, STR("CACHEDIR.TAG")) || has_entry(entries, STR("pyvenv.cfg")) ||
         has_entry(entries, STR("meson-private")) || has_entry(entries, STR("conda-meta")) ||
         has_entry(entries, STR(OUTPUT_MARK));
}

bool folder_is_build_output(Arena *arena, Str folder) {
  FolderEntryVec entries = {0};
  folder_list(arena, folder, &entries);
  return is_build_output(&entries);
}

/*
 * The patterns of the folders from `root` down to, and without, `folder`. Someone who names an
 * ignored folder means its files, so the patterns that hide it are dropped.
 */
static const IgnoreList *ignored_above(Arena *arena, Str root, Str folder) {
  if (!path_is_within(folder, root)) return NULL;
  if (folder.len <= root.len) return ignore_add_file(arena, NULL, root, STR(".git/info/exclude"));
  Str parent = path_folder(folder);
  const IgnoreList *list =
      ignore_add_file(arena, ignored_above(arena, root, parent), parent, STR(".gitignore"));
  return is_ignored(list, folder, true) ? NULL : list;
}

static Checkout *checkout_at(Arena *arena, Str folder) {
  Checkout *checkout = ARENA_NEW(arena, Checkout);
  checkout->folder = folder;
  return checkout;
}

static bool is_tracked(Arena *arena, Checkout *checkout, Str path) {
  if (!checkout->is_loaded) checkout->index = git_index_load(arena, checkout->folder);
  checkout->is_loaded = true;
  return git_index_tracks(arena, &checkout->index, path);
}

static bool is_a_tools_own(const FolderEntry *entry) {
  return str_starts_with(entry->name, STR(".hipls")) || str_is(entry->name, ".git") ||
         (entry->type == FILE_FOLDER &&
          str_in(entry->name, "CMakeFiles node_modules __pycache__ .hg .svn .jj .cache .ccls-cache "
                              ".history .ipynb_checkpoints"));
}

static void omit(Walker *self, Str path, const FolderEntry *entry, OmissionCause cause) {
  if (self->walk->extras && entry->type != FILE_SPECIAL)
    VEC_PUSH(self->arena, &self->walk->extras->omissions,
             (Omission){path, cause, entry->type == FILE_FOLDER});
}

static void visit(Walker *self, const Folder *folder, const FolderEntry *entry) {
  const Walk *walk = self->walk;
  bool is_folder = entry->type == FILE_FOLDER;
  bool is_wanted = !is_folder && entry->type != FILE_LINK && walk->wants(entry->name);
  if ((!is_folder && !is_wanted && !walk->extras) || is_a_tools_own(entry)) return;
  Str path = path_resolve(self->arena, folder->path, entry->name);
  bool starts_with_dot = entry->name.ptr[0] == '.' && !walk->ignores_nothing;
  Folder below = {path, folder->ignored, folder->checkout,
                  folder->is_ignored || is_ignored(folder->ignored, path, is_folder),
                  folder->is_hidden || starts_with_dot};
  if (is_ignored(&self->excluded, path, is_folder)) {
    omit(self, path, entry, OMITTED_EXCLUDED);
  } else if (starts_with_dot && !is_folder) {
    omit(self, path, entry, OMITTED_HIDDEN);
  } else if ((below.is_ignored || below.is_hidden) &&
             !is_tracked(self->arena, folder->checkout, path)) {
    omit(self, path, entry, below.is_ignored ? OMITTED_IGNORED : OMITTED_HIDDEN);
  } else if (is_wanted) {
    VEC_PUSH(self->arena, &self->files, path);
  } else if (is_folder) {
    VEC_PUSH(self->arena, &self->queue, below);
  } else if (entry->type == FILE_LINK) {
    VEC_PUSH(self->arena, &walk->extras->links, path);
  } else if (entry->type == FILE_REGULAR) {
    VEC_PUSH(self->arena, &walk->extras->others, path);
  }
}

StrVec walk_files(Arena *arena, const Walk *walk, Str folder, ProblemVec *problems) {
  Walker self = {arena, walk, {walk->root}};
  VEC_EACH (const Str, pattern, walk->excludes) ignore_add(arena, &self.excluded, *pattern);
  VEC_PUSH(arena, &self.queue,
           (Folder){folder, walk->ignores_nothing ? NULL : ignored_above(arena, walk->root, folder),
                    checkout_at(arena, folder)});
  Arena scratch = {0};
  size_t seen = 0;
  for (size_t i = 0; i < self.queue.len && (!walk->most_entries || seen < walk->most_entries);
       i++) {
    arena_reset(&scratch);
    Folder current = self.queue.items[i];
    FolderEntryVec entries = {0};
    int err = folder_list(&scratch, current.path, &entries);
    if (err < 0 && problems)
      VEC_PUSH(arena, problems, (Problem){current.path, .message = str_from(file_error_text(err))});
    seen += entries.len;
    if (i > 0 && is_build_output(&entries)) continue;
    if (i > 0 && has_entry(&entries, STR(".git"))) {
      /* As for git, the outer patterns end at another checkout. */
      current = (Folder){current.path, .checkout = checkout_at(arena, current.path)};
      if (walk->extras) VEC_PUSH(arena, &walk->extras->checkouts, current.path);
    }
    if (i > 0 && walk->extras &&
        (has_entry(&entries, STR(SETTINGS_FILE)) || has_entry(&entries, STR(COMPAT_HEADER))))
      VEC_PUSH(arena, &walk->extras->configured, current.path);
    if (!walk->ignores_nothing && has_entry(&entries, STR(".gitignore")))
      current.ignored = ignore_add_file(arena, current.ignored, current.path, STR(".gitignore"));
    VEC_EACH (const FolderEntry, entry, &entries) visit(&self, &current, entry);
  }
  arena_release(&scratch);
  VEC_SORT(&self.files, compare_strs);
  return self.files;
}
