#include "port/write/out_folder.h"

#include "base/path.h"
#include "model/parsed_file.h"
#include "port/write/in_place.h"
#include "project/files/files.h"
#include "project/files/walk.h"

#include <uv.h>

typedef struct {
  const char *failure;
  bool is_new; /* so none of its files is there yet */
} Folder;

Str mirror_path(Arena *arena, const Mirror *self, Str path) {
  return path_resolve(arena, self->to, str_skip(path, self->from.len + (self->from.len > 1)));
}

/* One level at a time, so that no link below `to` is followed. */
static const Folder *prepare_folder(Arena *arena, Mirror *self, Str source) {
  Folder *folder = map_get(&self->folders, source);
  if (folder) return folder;
  bool is_top = source.len <= self->from.len;
  const Folder *parent = is_top ? &(Folder){0} : prepare_folder(arena, self, path_folder(source));
  folder = ARENA_NEW(arena, Folder);
  map_put(arena, &self->folders, source, folder);
  folder->failure = parent->failure;
  if (folder->failure) return folder;

  Str path = mirror_path(arena, self, source);
  FileType type = parent->is_new ? FILE_MISSING : (is_top ? file_info : link_info)(path).type;
  folder->is_new = type == FILE_MISSING;
  int err = folder->is_new ? folder_create(path) : type == FILE_FOLDER ? 0 : UV_ENOTDIR;
  if (err < 0) folder->failure = file_error_text(err);
  if (type == FILE_FOLDER) folder_sweep(path);
  if (type == FILE_LINK) folder->failure = "not written: a symbolic link stands on the way";
  return folder;
}

static bool would_overwrite_sources(Arena *arena, const Mirror *self, const Tree *tree) {
  Mirror real = {file_real_path(arena, self->from), file_real_path(arena, self->to)};
  if (real.to.len == 0) return false;
  if (str_eq(real.from, real.to)) return true;
  if (!path_is_within(real.to, real.from) && !path_is_within(real.from, real.to)) return false;
  Str to = path_resolve(arena, self->from, path_relative(arena, real.from, real.to));
  VEC_EACH (const TreeFile, file, &tree->files) {
    Str target = path_resolve(arena, to, path_relative(arena, self->from, file->path));
    if (path_is_within(to, self->from) ? path_is_within(file->path, to)
                                       : path_is_within(target, self->from))
      return true;
  }
  return false;
}

const char *mirror_prepare(Arena *arena, Mirror *self, const Tree *tree, Str root) {
  if (would_overwrite_sources(arena, self, tree))
    return "there are sources in it; name another folder, or use --write to port in place";
  const Folder *top = prepare_folder(arena, self, self->from);
  if (top->failure) return top->failure;
  FolderEntryVec entries = {0};
  Str real = file_real_path(arena, self->to);
  if (path_is_within(real, file_real_path(arena, root)) &&
      folder_list(arena, real, &entries) == 0 &&
      (entries.len == 0 || path_is_within(real, file_real_path(arena, self->from))))
    file_create(path_resolve(arena, real, STR(OUTPUT_MARK)),
                STR("hipls port --out wrote this folder, and passes over it in the tree around.\n"),
                0666);
  VEC_EACH (const TreeFile, file, &tree->files)
    prepare_folder(arena, self, path_folder(file->path));
  return NULL;
}

const char *mirror_write(Arena *scratch, const Mirror *self, Str path, Str model, Str text) {
  const Folder *folder = map_get(&self->folders, path_folder(path));
  if (!folder || folder->failure) return folder ? folder->failure : "it lies outside the tree";
  Str target = mirror_path(scratch, self, path), present;
  /* An unchanged file keeps its time, so that builds stay incremental. */
  if (!folder->is_new && link_info(target).type == FILE_REGULAR &&
      file_read(scratch, target, &present) == 0 && str_eq(present, text))
    return NULL;
  FileInfo info = file_info(model);
  int err = (folder->is_new ? file_put : file_replace)(
      target, text, info.type == FILE_REGULAR ? info.mode : 0666);
  return err < 0 ? file_error_text(err) : NULL;
}

/* Templates for configure_file(), vendored headers, and the standard library's bare names. */
static bool may_be_needed(const Tree *tree, Str path) {
  if (str_in(path_extension(path), "in def cmake mk") || is_source_path(path)) return true;
  VEC_EACH (Vendored *const, vendored, &tree->vendored)
    if (!(*vendored)->is_ported && path_is_within(path, (*vendored)->folder))
      return path_extension(path).len == 0 || str_is(path_name(path), "CMakeLists.txt");
  return false;
}

static int copy_file(Arena *arena, const Mirror *self, Str path) {
  Str target = mirror_path(arena, self, path);
  FileInfo original = file_info(path), copy = link_info(target);
  if (copy.type == FILE_REGULAR && copy.size == original.size && copy.modified == original.modified)
    return 0;
  return file_copy(path, target);
}

/* A link within the tree leads to the ported file; any other, to where it did. */
static int copy_link(Arena *arena, const Mirror *self, Str path) {
  Str target = mirror_path(arena, self, path), contents, present;
  int err = link_read(arena, path, &contents);
  if (err < 0) return err;
  Str end = path_resolve(arena, path_folder(path), contents);
  contents = path_is_within(end, self->from) ? path_relative(arena, path_folder(path), end) : end;
  if (link_read(arena, target, &present) == 0) {
    if (str_eq(present, contents)) return 0;
    file_remove(target);
  }
  return link_create(target, contents);
}

static void copy(Arena *arena, Mirror *self, Str path, int (*how)(Arena *, const Mirror *, Str),
                 ProblemVec *problems) {
  const char *failure = prepare_folder(arena, self, path_folder(path))->failure;
  int err = failure ? 0 : how(arena, self, path);
  if (err < 0) failure = file_error_text(err);
  if (failure)
    VEC_PUSH(arena, problems,
             (Problem){mirror_path(arena, self, path), .message = str_from(failure)});
}

size_t mirror_copy_rest(Arena *arena, Mirror *self, const Tree *tree, ProblemVec *problems) {
  size_t left_out = 0;
  VEC_EACH (const Str, path, &tree->others) {
    if (str_ends_with(*path, STR(BACKUP_SUFFIX))) continue;
    if (self->with_all_files || may_be_needed(tree, *path))
      copy(arena, self, *path, copy_file, problems);
    else
      left_out++;
  }
  VEC_EACH (const Str, path, &tree->links) copy(arena, self, *path, copy_link, problems);
  return left_out;
}
