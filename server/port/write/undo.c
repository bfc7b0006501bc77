/* Takes a run back from whatever state it, or an earlier try at undoing it, was left in. */
#include "base/path.h"
#include "port/generated_headers.h"
#include "port/write/in_place.h"
#include "port/write/journal.h"
#include "project/files/files.h"

typedef enum { HOLDS_NOTHING, HOLDS_BEFORE, HOLDS_AFTER, HOLDS_OTHER } Contents;

static Contents contents_of(Arena *scratch, Str path, const Record *record) {
  FileType type = link_info(path).type;
  if (type == FILE_MISSING) return HOLDS_NOTHING;
  Str text;
  if (type != FILE_REGULAR || file_read_up_to(scratch, path, INT32_MAX, &text) < 0)
    return HOLDS_OTHER;
  if (!record->is_new && str_eq(text, record->before)) return HOLDS_BEFORE;
  /* A power cut can leave a new file empty. */
  return text.len == 0 || fingerprint_matches(record->after, text) ? HOLDS_AFTER : HOLDS_OTHER;
}

/* Renaming the backup needs no room, so it comes first: the disk may be full. */
static int restore_text(Arena *scratch, const Journal *journal, const Record *record, Str backup) {
  FileInfo now = link_info(record->path);
  NewFile how =
      now.type == FILE_REGULAR ? (NewFile){now.mode, record->path} : (NewFile){record->mode};
  if (backup.len && file_info(backup).mode == how.mode) {
    file_touch(backup); /* or a build would take the restored file for an old one */
    return file_rename(backup, record->path);
  }
  Str staged = journal_staging_path(scratch, journal, record, false);
  int err = folder_create(path_folder(record->path));
  if (err == 0) err = file_write_new(staged, record->before, how);
  return err < 0 ? err : file_rename(staged, record->path);
}

static void refuse(Arena *arena, Outcome *outcome, Str path, const char *why) {
  VEC_PUSH(arena, &outcome->problems, (Problem){path, .message = str_from(why)});
}

static void restore(Arena *arena, Arena *scratch, const Journal *journal, const Record *record,
                    Outcome *outcome) {
  if (!journal_may_write(scratch, journal, record->path) ||
      (record->new_path.len && !journal_may_write(scratch, journal, record->new_path))) {
    refuse(arena, outcome, record->path, "not restored: it lies outside the tree");
    return;
  }
  Contents here = contents_of(scratch, record->path, record);
  Contents there =
      record->new_path.len ? contents_of(scratch, record->new_path, record) : HOLDS_NOTHING;
  if (here == HOLDS_OTHER || there == HOLDS_OTHER) {
    refuse(arena, outcome, here == HOLDS_OTHER ? record->path : record->new_path,
           "not restored: it has changed since the port; move it away to get the original back");
    return;
  }
  Str backup = str_concat(scratch, record->path, STR(BACKUP_SUFFIX));
  if (!record->has_backup || contents_of(scratch, backup, record) != HOLDS_BEFORE) backup = STR("");

  bool is_restored = here == (record->is_new ? HOLDS_NOTHING : HOLDS_BEFORE);
  int err = 0;
  if (there != HOLDS_NOTHING) {
    err = file_rename(record->new_path, record->path);
    here = there;
    is_restored = false;
  }
  if (err == 0 && record->is_new && here != HOLDS_NOTHING) err = file_remove(record->path);
  if (err == 0 && !record->is_new && here != HOLDS_BEFORE)
    err = restore_text(scratch, journal, record, backup);
  if (err == 0 && backup.len) file_remove(backup);
  if (err < 0) refuse(arena, outcome, record->path, file_error_text(err));
  outcome->files += err == 0 && !is_restored;
}

static void restore_all(Arena *arena, const Journal *journal, Outcome *outcome) {
  Arena scratch = {0};
  journal_clear_staging(arena, journal);
  VEC_EACH (const Record, record, &journal->records) {
    /* The shared headers come last, and a file that stays ported still needs them. */
    if (outcome->problems.len && is_shared_header(record->path)) continue;
    arena_reset(&scratch);
    restore(arena, &scratch, journal, record, outcome);
  }
  arena_release(&scratch);
}

bool can_undo(Arena *arena, Str root) {
  return link_info(path_resolve(arena, root, STR(JOURNAL_FOLDER))).type == FILE_FOLDER;
}

Str undo_root_above(Arena *arena, Str folder) {
  for (; !can_undo(arena, folder); folder = path_folder(folder))
    if (folder.len <= path_folder(folder).len ||
        link_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING)
      return STR("");
  return folder;
}

Outcome undo_last_run(Arena *arena, Str root) {
  Outcome outcome = {0};
  Journal journal;
  int err = journal_open(arena, &journal, root);
  if (err < 0) {
    refuse(arena, &outcome, journal.folder, file_error_text(err));
    return outcome;
  }
  if (journal.number) {
    Str path = journal_path(arena, &journal);
    const char *failure = journal_load(arena, &journal);
    if (!failure) restore_all(arena, &journal, &outcome);
    if (!failure && outcome.problems.len == 0) err = file_remove(path);
    if (err < 0) failure = file_error_text(err);
    if (failure) refuse(arena, &outcome, path, failure);
  }
  journal_close(arena, &journal);
  return outcome;
}
