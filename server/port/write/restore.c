#include "port/write/restore.h"

#include "base/path.h"
#include "port/write/editor_text.h"

#include <assert.h>

static Holding holding_of(Arena *arena, const Record *record, const DiskEntry *entry,
                          Str *original) {
  FileType type = entry->info.type;
  if (type == record->was &&
      (type == FILE_MISSING || (entry->bytes.ptr && str_eq(entry->bytes, record->before))))
    return HOLDS_ORIGINAL;
  if (record_is_by_editor(record) && record->was == FILE_REGULAR) {
    bool was_never_saved = record->saved.size == 0 && record->saved.hash == 0;
    if (disk_entry_matches(entry, was_never_saved ? FILE_MISSING : FILE_REGULAR, record->saved))
      return HOLDS_ORIGINAL;
  }
  /* A power cut can leave a new file empty. */
  if (disk_entry_matches(entry, record->becomes, record->after) ||
      (type == FILE_REGULAR && entry->info.size == 0))
    return HOLDS_PORT;
  if (type == FILE_REGULAR && entry->bytes.ptr &&
      editor_find_edits(arena, record, entry->bytes, original, NULL))
    return str_eq(*original, entry->bytes) ? HOLDS_ORIGINAL : HOLDS_PORT;
  return type == FILE_MISSING ? HOLDS_NOTHING : HOLDS_OTHER;
}

static DiskState inspect_at(Arena *arena, const Record *record, Str path) {
  DiskEntry entry = disk_entry_read(arena, path);
  DiskState state = {.path = path, .bytes = entry.bytes, .original = record->before};
  state.holding = holding_of(arena, record, &entry, &state.original);
  return state;
}

DiskState restore_inspect(Arena *arena, const Record *record) {
  DiskState old = inspect_at(arena, record, record->path);
  if (record->new_path.len == 0 || old.holding == HOLDS_OTHER) return old;
  DiskState renamed = inspect_at(arena, record, record->new_path);
  if (renamed.holding == HOLDS_NOTHING && old.holding != HOLDS_NOTHING) return old;
  if (renamed.holding == HOLDS_ORIGINAL) renamed.holding = HOLDS_PORT; /* the name is the port's */
  return renamed;
}

/* Empty unless the port made it, and it is as it was made. */
static Str intact_backup(Arena *arena, const Record *record) {
  if (!record->has_backup) return STR("");
  Str path = str_concat(arena, record->path, STR(BACKUP_SUFFIX));
  DiskEntry backup = disk_entry_read(arena, path);
  bool is_intact =
      backup.info.type == FILE_REGULAR && backup.bytes.ptr && str_eq(backup.bytes, record->before);
  return is_intact ? path : STR("");
}

void restore_remove_backup(Arena *arena, const Record *record) {
  Str backup = intact_backup(arena, record);
  if (backup.len) file_remove(backup);
}

static int write_original(Arena *arena, const JournalRun *run, const Record *record, Str original) {
  FileInfo now = link_info(record->path);
  NewFile how =
      now.type == FILE_REGULAR ? (NewFile){now.mode, record->path} : (NewFile){record->mode};
  /* Renaming the backup needs no room, so it comes first: the disk may be full. */
  Str backup = intact_backup(arena, record);
  if (backup.len && file_info(backup).mode == how.mode) {
    file_touch(backup); /* or a build would take the restored file for an old one */
    return file_rename(backup, record->path);
  }
  Str staged = journal_staging_path(arena, run, record, false);
  int err = folder_create(path_folder(record->path));
  if (err == 0)
    err = record->was == FILE_LINK ? link_create(staged, original)
                                   : file_write_new(staged, original, how);
  return err < 0 ? err : file_rename(staged, record->path);
}

int restore_record(Arena *arena, const JournalRun *run, const Record *record,
                   const DiskState *state) {
  assert(state->holding != HOLDS_OTHER);
  int err = 0;
  if (state->holding == HOLDS_PORT && !str_eq(state->path, record->path))
    err = file_rename(state->path, record->path);
  if (err == 0 && state->holding != HOLDS_ORIGINAL) {
    if (record->becomes == FILE_FOLDER)
      folder_remove(record->path);
    else if (record->was == FILE_MISSING)
      err = file_remove(record->path);
    else
      err = write_original(arena, run, record, state->original);
  }
  if (err == 0) restore_remove_backup(arena, record);
  return err;
}

void restore_remove_created_root(Str root, unsigned created_folders) {
  for (; created_folders > 0 && folder_remove(root) == 0; created_folders--)
    root = path_folder(root);
}
