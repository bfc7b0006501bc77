#include "builder/tree_copy.h"

#include "base/path.h"
#include "port/write/journal.h"
#include "project/files/walk.h"

static int copy_link(Arena *arena, Str from, Str to, Str link, Str copy) {
  Str target;
  int err = link_read(arena, link, &target);
  if (err < 0) return err;
  Str real = file_real_path(arena, link), real_from = file_real_path(arena, from);
  if (real.len == 0) {
    real = path_resolve(arena, path_folder(link), target);
    real_from = from;
  }
  if (path_is_within(real, real_from))
    real = path_resolve(arena, to, path_relative(arena, real_from, real));
  return link_create(copy, real);
}

int tree_copy(Arena *arena, Str from, Str to, Str left_out, Str *culprit) {
  StrVec queue = {0};
  VEC_PUSH(arena, &queue, from);
  int err = 0;
  for (size_t i = 0; i < queue.len && err == 0; i++) {
    Str folder = *culprit = queue.items[i];
    Str new_folder = path_resolve(arena, to, path_relative(arena, from, folder));
    FolderEntryVec entries = {0};
    err = folder_create(new_folder);
    if (err == 0) err = folder_list(arena, folder, &entries);
    VEC_EACH (const FolderEntry, entry, &entries) {
      if (err < 0) break;
      Str path = *culprit = path_resolve(arena, folder, entry->name);
      Str copy = path_resolve(arena, new_folder, entry->name);
      if (str_in(entry->name, ".git .hg .svn " JOURNAL_FOLDER) || str_eq(path, left_out)) continue;
      if (entry->type == FILE_REGULAR) err = file_copy_new(path, copy);
      if (entry->type == FILE_LINK) err = copy_link(arena, from, to, path, copy);
      if (entry->type == FILE_FOLDER && !folder_is_build_output(arena, path))
        VEC_PUSH(arena, &queue, path);
    }
  }
  return err;
}

int tree_remove(Str folder) {
  FileType type = link_info(folder).type;
  if (type != FILE_FOLDER) return type == FILE_MISSING ? 0 : file_remove(folder);
  Arena arena = {0};
  StrVec folders = {0};
  VEC_PUSH(&arena, &folders, folder);
  int err = 0;
  for (size_t i = 0; i < folders.len && err == 0; i++) {
    FolderEntryVec entries = {0};
    err = folder_list(&arena, folders.items[i], &entries);
    VEC_EACH (const FolderEntry, entry, &entries) {
      Str path = path_resolve(&arena, folders.items[i], entry->name);
      if (entry->type == FILE_FOLDER)
        VEC_PUSH(&arena, &folders, path);
      else if (err == 0)
        err = file_remove(path);
    }
  }
  for (size_t i = folders.len; i-- > 0 && err == 0;) err = folder_remove(folders.items[i]);
  arena_release(&arena);
  return err;
}
