/* Three steps: record the run, write each new file beside its place, then rename them all. */
#include "port/write/transaction.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "port/write/restore.h"
#include "project/parallel.h"

#include <sys/stat.h>
#include <uv.h>

typedef struct {
  int error;
  bool is_in_new_folder; /* where nothing can be lost, so it needs no turn of its own */
  bool is_placed, loses_attributes, has_other_links, is_read_only;
} WriteStatus;

typedef struct {
  Arena *arena;
  const FileWriteVec *writes;
  WriteStatus *statuses;
  Journal journal;
  JournalRun run;
  WriteResult result;
} Committer;

static void fail(Committer *self, Str path, const char *why) {
  VEC_PUSH(self->arena, &self->result.failures, (Problem){path, .message = str_from(why)});
}

static bool has_failed(const Committer *self) { return self->result.failures.len > 0; }

static void check_paths(Committer *self) {
  Map new_folders = {0};
  for (size_t i = 0; i < self->writes->len; i++) {
    const Record *record = &self->writes->items[i].record;
    bool is_in_new_folder = map_get(&new_folders, path_folder(record->path)) != NULL;
    self->statuses[i].is_in_new_folder = is_in_new_folder;
    if (!is_in_new_folder && !journal_may_write(self->arena, &self->journal, record->path))
      fail(self, record->path, "a symbolic link leads out of the tree");
    if (record->becomes == FILE_FOLDER) map_add(self->arena, &new_folders, record->path);
    VEC_PUSH(self->arena, &self->run.records, *record);
  }
}

static void create_folders(Committer *self) {
  for (size_t i = 0; i < self->writes->len && !has_failed(self); i++) {
    const Record *record = &self->writes->items[i].record;
    if (record->becomes != FILE_FOLDER) continue;
    int err = folder_create(record->path);
    if (err < 0) fail(self, record->path, file_error_text(err));
    self->statuses[i].is_placed = err == 0;
  }
}

static int stage(Arena *scratch, const JournalRun *run, const FileWrite *write,
                 WriteStatus *status) {
  const Record *record = &write->record;
  Str staged = journal_staging_path(scratch, run, record, false);
  if (record->becomes == FILE_LINK) return link_create(staged, write->after);
  if (write->copied.len) return file_copy_new(write->copied, staged);
  NewFile how = {record->mode};
  if (record->was == FILE_REGULAR) {
    how = (NewFile){record->mode, record->path, .loses_attributes = &status->loses_attributes};
    status->has_other_links = link_info(record->path).hard_links > 1;
    status->is_read_only = !(record->mode & S_IWUSR);
  }
  int err = file_write_new(staged, write->after, how);
  if (err < 0 || !record->has_backup) return err;
  return file_write_new(journal_staging_path(scratch, run, record, true), record->before, how);
}

static int place(Arena *scratch, const JournalRun *run, const Record *record, WriteStatus *status) {
  status->is_placed = true;
  if (record->becomes == FILE_MISSING) return file_remove(record->path);
  int err = 0;
  if (record->has_backup)
    err = file_rename(journal_staging_path(scratch, run, record, true),
                      str_concat(scratch, record->path, STR(BACKUP_SUFFIX)));
  if (err == 0) err = file_rename(journal_staging_path(scratch, run, record, false), record->path);
  if (err == 0 && record->new_path.len) err = file_rename(record->path, record->new_path);
  return err;
}

static void *stage_one(void *committer, Arena *scratch, Arena *kept, size_t index) {
  (void)kept;
  const Committer *self = committer;
  const FileWrite *write = &self->writes->items[index];
  const Record *record = &write->record;
  WriteStatus *status = &self->statuses[index];
  if (status->is_placed || record_is_by_editor(record) || record->becomes == FILE_MISSING)
    return status;
  status->error = stage(scratch, &self->run, write, status);
  if (status->error == 0 && status->is_in_new_folder)
    status->error = place(scratch, &self->run, record, status);
  return status;
}

static void note_staged(void *committer, size_t index, void *status) {
  Committer *self = committer;
  int err = ((const WriteStatus *)status)->error;
  if (err < 0 && !(error_is_no_space(err) && has_failed(self)))
    fail(self, self->writes->items[index].record.path, file_error_text(err));
}

static bool is_as_recorded(Arena *scratch, const Record *record) {
  if (record->new_path.len && link_info(record->new_path).type != FILE_MISSING) return false;
  DiskEntry entry = disk_entry_read(scratch, record->path);
  return entry.info.type == record->was &&
         (record->was == FILE_MISSING || (entry.bytes.ptr && str_eq(entry.bytes, record->before)));
}

/* Backwards, so that the shared headers are there before the files that include them. */
static void place_all(Committer *self) {
  Arena scratch = {0};
  for (size_t i = self->writes->len; i-- > 0 && !has_failed(self);) {
    const Record *record = &self->writes->items[i].record;
    if (self->statuses[i].is_placed || record_is_by_editor(record)) continue;
    arena_reset(&scratch);
    int err = 0;
    if (is_as_recorded(&scratch, record))
      err = place(&scratch, &self->run, record, &self->statuses[i]);
    else
      fail(self, record->path, "it changed while hipls was working");
    if (err < 0) fail(self, record->path, file_error_text(err));
  }
  arena_release(&scratch);
}

/* What cannot be put back stays on record. */
static void roll_back(Committer *self) {
  Arena *arena = self->arena;
  journal_clear_staging(arena, &self->journal, &self->run);
  self->run.records.len = 0;
  for (size_t i = self->writes->len; i-- > 0;) {
    const Record *record = &self->writes->items[i].record;
    if (!self->statuses[i].is_placed) continue;
    DiskState state = restore_inspect(arena, record);
    if (state.holding != HOLDS_OTHER && restore_record(arena, &self->run, record, &state) == 0)
      continue;
    VEC_PUSH(arena, &self->run.records, *record);
    fail(self, record->path, "it was ported and could not be put back; an undo restores it");
  }
  journal_save(arena, &self->journal, &self->run);
}

/* One note for each kind, as whole checkouts are read-only or made of hard links. */
static void add_note(Committer *self, size_t flag_offset, const char *what) {
  Problem note = {0};
  size_t count = 0;
  for (size_t i = 0; i < self->writes->len; i++)
    if (*((const bool *)((const char *)&self->statuses[i] + flag_offset)) && count++ == 0)
      note.path = record_final_path(&self->writes->items[i].record);
  if (count == 0) return;
  note.message = count == 1
                     ? str_from(what)
                     : str_format(self->arena, "%s (and so for %s)", what,
                                  str_count(self->arena, count - 1, "more file", "more files").ptr);
  VEC_PUSH(self->arena, &self->result.notes, note);
}

static void add_notes(Committer *self) {
  add_note(self, offsetof(WriteStatus, has_other_links),
           "the ported file is no longer a hard link, so its other names are separate files now");
  add_note(self, offsetof(WriteStatus, loses_attributes),
           "some extended attributes could not be copied to the ported file");
  add_note(self, offsetof(WriteStatus, is_read_only),
           "the file is read-only; it was ported, and is still read-only");
}

static void carry_out(Committer *self, unsigned jobs) {
  Arena *arena = self->arena;
  const Journal *journal = &self->journal;
  JournalRun previous; /* it may have been killed */
  if (journal->numbers.len &&
      !journal_load(arena, journal, *VEC_LAST(&journal->numbers), &previous))
    journal_clear_staging(arena, journal, &previous);
  self->run.number = journal->numbers.len ? *VEC_LAST(&journal->numbers) + 1 : 1;
  check_paths(self);
  int err = has_failed(self) ? 0 : journal_save(arena, journal, &self->run);
  if (err < 0) fail(self, journal->folder, file_error_text(err));
  if (has_failed(self)) return;

  create_folders(self);
  if (!has_failed(self)) batch_run(&(Batch){self, stage_one, note_staged}, self->writes->len, jobs);
  place_all(self);
  if (has_failed(self))
    roll_back(self);
  else
    add_notes(self);
}

WriteResult transaction_commit(Arena *arena, const Transaction *transaction) {
  Str root = transaction->root;
  Committer self = {arena, &transaction->writes,
                    ARENA_ARRAY(arena, WriteStatus, transaction->writes.len),
                    .run.time = transaction->time ? transaction->time : journal_clock()};
  if (self.writes->len == 0) return self.result;
  for (Str folder = root; folder.len > 1 && link_info(folder).type == FILE_MISSING;
       folder = path_folder(folder))
    self.run.created_folders++;
  int err = self.run.created_folders ? folder_create(root) : 0;
  if (err == 0) err = journal_open(arena, &self.journal, root);
  if (err == 0) {
    carry_out(&self, transaction->jobs);
    journal_close(arena, &self.journal);
  } else {
    fail(&self, self.journal.folder.len ? self.journal.folder : root, file_error_text(err));
  }
  if (has_failed(&self)) restore_remove_created_root(root, self.run.created_folders);
  return self.result;
}
