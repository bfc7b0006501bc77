#include "port/write/out_folder.h"

#include "base/path.h"
#include "model/parsed_file.h"
#include "port/write/in_place.h"
#include "port/write/out_manifest.h"
#include "project/files/walk.h"

#include <uv.h>

typedef struct {
  bool is_new; /* so none of its files is there yet */
  bool is_blocked;
} OutSubfolder;

static Str relative_to(Str folder, Str path) {
  return str_skip(path, folder.len + (folder.len > 1));
}

static void tell(OutFolder *self, ProblemVec *list, Str name, Str message) {
  VEC_PUSH(self->arena, list,
           (Problem){path_resolve(self->arena, self->to, name), .message = message});
}

/* One level at a time, so that no link below `to` is followed. */
static const OutSubfolder *prepare_folder(OutFolder *self, Str name) {
  OutSubfolder *folder = map_get(&self->folders, name);
  if (folder) return folder;
  const OutSubfolder *parent = prepare_folder(self, path_folder(name));
  folder = ARENA_NEW(self->arena, OutSubfolder);
  map_put(self->arena, &self->folders, str_copy(self->arena, name), folder);
  folder->is_blocked = parent->is_blocked;
  if (folder->is_blocked) return folder;

  Str path = path_resolve(self->arena, self->real_to, name);
  FileType type = parent->is_new ? FILE_MISSING : link_info(path).type;
  *folder = (OutSubfolder){type == FILE_MISSING, type != FILE_MISSING && type != FILE_FOLDER};
  if (folder->is_new)
    VEC_PUSH(self->arena, &self->writes,
             (FileWrite){{path, .was = FILE_MISSING, .becomes = FILE_FOLDER}});
  if (folder->is_blocked)
    tell(self, &self->failures, name,
         type == FILE_LINK ? STR("a symbolic link is in the way of this folder")
                           : STR("a file is in the way of this folder"));
  return folder;
}

static bool would_overwrite_sources(const OutFolder *self) {
  Arena *arena = self->arena;
  Str from = self->file_set->base, real_from = file_real_path(arena, from);
  if (str_eq(real_from, self->real_to)) return true;
  if (!path_is_within(self->real_to, real_from) && !path_is_within(real_from, self->real_to))
    return false;
  Str to = path_resolve(arena, from, path_relative(arena, real_from, self->real_to));
  VEC_EACH (const FileSetItem, file, &self->file_set->files) {
    Str target = path_resolve(arena, to, path_relative(arena, from, file->path));
    if (path_is_within(to, from) ? path_is_within(file->path, to) : path_is_within(target, from))
      return true;
  }
  return false;
}

const char *out_folder_open(OutFolder *self, Str root) {
  Arena *arena = self->arena;
  self->real_to = real_target(arena, self->to);
  FileType type = file_info(self->to).type;
  if (self->real_to.len == 0 || (type != FILE_MISSING && type != FILE_FOLDER))
    return file_error_text(UV_ENOTDIR);
  if (would_overwrite_sources(self))
    return "there are sources in it; name another folder, or use --write to port in place";
  OutSubfolder *top = ARENA_NEW(arena, OutSubfolder);
  top->is_new = type == FILE_MISSING;
  map_put(arena, &self->folders, STR(""), top);

  FolderEntryVec entries = {0};
  folder_list(arena, self->real_to, &entries);
  self->needs_mark = path_is_within(self->real_to, file_real_path(arena, root)) &&
                     (entries.len == 0 ||
                      path_is_within(self->real_to, file_real_path(arena, self->file_set->base)));
  Str text;
  if (file_read(arena, path_resolve(arena, self->real_to, STR(OUT_MANIFEST)), &text) == 0)
    self->manifest = out_manifest_parse(arena, text);
  return NULL;
}

static DiskEntry present_at(Arena *scratch, OutFolder *self, Str name) {
  if (prepare_folder(self, path_folder(name))->is_new) return (DiskEntry){{FILE_MISSING}};
  return disk_entry_read(scratch, path_resolve(scratch, self->real_to, name));
}

static void remember(OutFolder *self, Str name, const Fingerprint *fingerprint) {
  void *copy = fingerprint
                   ? memcpy(ARENA_NEW(self->arena, Fingerprint), fingerprint, sizeof *fingerprint)
                   : NULL;
  map_put(self->arena, &self->manifest, str_copy(self->arena, name), copy);
}

static bool is_as_written(const OutFolder *self, Str name, const DiskEntry *present) {
  const Fingerprint *written = map_get(&self->manifest, name);
  return written && present->error == 0 && fingerprint_eq(*written, present->fingerprint);
}

static void replace(OutFolder *self, Str name, const DiskEntry *present, FileWrite write) {
  Record *record = &write.record;
  record->path = path_resolve(self->arena, self->real_to, name);
  record->was = present->info.type;
  if (record->was != FILE_MISSING && !present->bytes.ptr) {
    bool is_large = record->was == FILE_REGULAR && present->error == 0;
    tell(self, &self->failures, name,
         present->error < 0 ? str_from(file_error_text(present->error))
         : is_large
             ? STR("it is larger than 64 MiB, so an undo could not bring it back; delete it first")
             : STR("it is not a regular file"));
    return;
  }
  if (present->bytes.ptr) record->before = str_copy(self->arena, present->bytes);
  if (record->was == FILE_REGULAR) record->mode = present->info.mode;
  if (write.after.len) write.after = str_copy(self->arena, write.after);
  VEC_PUSH(self->arena, &self->writes, write);
}

/* False if the place holds something of the user's. An unchanged file keeps its time for builds. */
static bool try_place(OutFolder *self, Str name, const DiskEntry *present, const FileWrite *write,
                      bool forces) {
  if (!disk_entry_matches(present, write->record.becomes, write->record.after)) {
    if (present->info.type != FILE_MISSING && !forces && !is_as_written(self, name, present))
      return false;
    replace(self, name, present, *write);
  }
  remember(self, name, &write->record.after);
  return true;
}

/* The user may be merging in the first of them. */
static void put_beside(Arena *scratch, OutFolder *self, Str name, const FileWrite *write) {
  for (unsigned number = 1;; number++) {
    Str beside = number == 1
                     ? str_concat(scratch, name, STR(NEW_PORT_SUFFIX))
                     : str_format(scratch, "%.*s.%u" NEW_PORT_SUFFIX, STR_ARG(name), number);
    DiskEntry present = present_at(scratch, self, beside);
    if (!try_place(self, beside, &present, write, false)) continue;
    tell(
        self, &self->conflicts, name,
        str_format(
            self->arena,
            "kept, because it has changed since hipls wrote it; the new port is beside it as %.*s. "
            "Merge the two and delete "
            "that file, or overwrite yours with --force",
            STR_ARG(path_name(beside))));
    remember(self, name, &write->record.after);
    return;
  }
}

static bool add(OutFolder *self, Str path, FileWrite write) {
  Str name = relative_to(self->file_set->base, path);
  if (prepare_folder(self, path_folder(name))->is_blocked) return false;
  Arena scratch = {0};
  DiskEntry present = present_at(&scratch, self, name);
  const Fingerprint *written = map_get(&self->manifest, name);
  Str beside = written ? str_concat(&scratch, name, STR(NEW_PORT_SUFFIX)) : STR("");
  DiskEntry unmerged = written && map_get(&self->manifest, beside)
                           ? present_at(&scratch, self, beside)
                           : (DiskEntry){{FILE_MISSING}};
  bool is_unmerged = unmerged.info.type != FILE_MISSING;
  bool is_placed = try_place(self, name, &present, &write, self->forces);
  if (is_placed) {
    if (is_unmerged && is_as_written(self, beside, &unmerged)) {
      replace(self, beside, &unmerged, (FileWrite){.record.becomes = FILE_MISSING});
      remember(self, beside, NULL);
    }
  } else if (written && fingerprint_eq(*written, write.record.after) && !is_unmerged) {
    tell(self, &self->notes, name, STR("kept with your edits, as its source has not changed"));
  } else {
    put_beside(&scratch, self, name, &write);
  }
  arena_release(&scratch);
  return is_placed;
}

static FileWrite write_of(FileType type, Str bytes, int mode) {
  return (FileWrite){{.becomes = type, .after = fingerprint_of(bytes), .mode = mode}, bytes};
}

bool out_folder_add(OutFolder *self, Str path, Str text, int mode) {
  if (path_is_within(path, self->file_set->base))
    return add(self, path, write_of(FILE_REGULAR, text, mode));
  VEC_PUSH(self->arena, &self->failures,
           (Problem){str_copy(self->arena, path),
                     .message = STR("the port needs to change it, but it lies outside the tree")});
  return false;
}

/* Templates for configure_file(), vendored headers, and the standard library's bare names. */
static bool may_be_needed(const FileSet *file_set, Str path) {
  if (str_in(path_extension(path), "in def cmake mk") || is_source_path(path)) return true;
  VEC_EACH (Vendored *const, vendored, &file_set->vendored)
    if (!(*vendored)->is_ported && path_is_within(path, (*vendored)->folder))
      return path_extension(path).len == 0 || str_is(path_name(path), "CMakeLists.txt");
  return false;
}

/* A link within the tree leads to the ported file; any other, to where it did. */
static void add_copy(Arena *scratch, OutFolder *self, Str path) {
  DiskEntry original = disk_entry_read(scratch, path);
  if (original.error < 0) {
    VEC_PUSH(self->arena, &self->conflicts,
             (Problem){path, .message = str_format(self->arena, "not copied: %s",
                                                   file_error_text(original.error))});
  } else if (original.info.type == FILE_LINK) {
    Str end = path_resolve(scratch, path_folder(path), original.bytes);
    bool is_inside = path_is_within(end, self->file_set->base);
    add(self, path,
        write_of(FILE_LINK, is_inside ? path_relative(scratch, path_folder(path), end) : end, 0));
  } else if (original.info.type == FILE_REGULAR) {
    add(self, path,
        (FileWrite){{.becomes = FILE_REGULAR, .after = original.fingerprint}, .copied = path});
  }
}

static void add_copies(OutFolder *self) {
  Arena scratch = {0};
  VEC_EACH (const Str, path, &self->file_set->others) {
    if (str_ends_with(*path, STR(BACKUP_SUFFIX))) continue;
    arena_reset(&scratch);
    if (self->with_all_files || may_be_needed(self->file_set, *path))
      add_copy(&scratch, self, *path);
    else
      self->left_out++;
  }
  VEC_EACH (const Str, path, &self->file_set->links) add_copy(&scratch, self, *path);
  arena_release(&scratch);
}

static void add_own_file(OutFolder *self, Str name, Str text) {
  DiskEntry present = present_at(self->arena, self, name);
  FileWrite write = write_of(FILE_REGULAR, text, 0666);
  if (!disk_entry_matches(&present, FILE_REGULAR, write.record.after))
    replace(self, name, &present, write);
}

WriteResult out_folder_write(OutFolder *self, unsigned jobs) {
  add_copies(self);
  /* The manifest appears last. If it were ahead of a file, that would pass for the user's edit. */
  FileWriteVec files = self->writes;
  self->writes = (FileWriteVec){0};
  add_own_file(self, STR(OUT_MANIFEST), out_manifest_text(self->arena, &self->manifest));
  VEC_EACH (const FileWrite, write, &files) VEC_PUSH(self->arena, &self->writes, *write);
  if (self->needs_mark)
    add_own_file(self, STR(OUTPUT_MARK),
                 STR("hipls port --out wrote this folder, and skips it in the tree around it.\n"));
  if (self->failures.len) return (WriteResult){self->failures};
  return transaction_commit(self->arena, &(Transaction){self->real_to, self->writes, .jobs = jobs});
}
