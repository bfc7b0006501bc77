/* Three steps: record the run, write each new text beside its file, then rename them all. */
#include "port/write/in_place.h"

#include "base/path.h"
#include "port/generated_headers.h"
#include "port/write/journal.h"
#include "project/files/files.h"

typedef struct {
  Arena *arena;
  Journal journal;
  StrVec afters; /* for each record */
  Map taken;
  Outcome outcome;
} Writer;

static void refuse(Writer *self, Str path, const char *why) {
  VEC_PUSH(self->arena, &self->outcome.problems, (Problem){path, .message = str_from(why)});
}

static Str backup_path(Arena *arena, const Record *record) {
  return str_concat(arena, record->path, STR(BACKUP_SUFFIX));
}

/* The file that a write to `path` would reach; empty if a link there leads nowhere. */
static Str real_target(Arena *arena, Str path) {
  if (link_info(path).type != FILE_MISSING) return file_real_path(arena, path);
  Str folder = file_real_path(arena, path_folder(path));
  return folder.len ? path_resolve(arena, folder, path_name(path)) : STR("");
}

static void add_record(Writer *self, const Change *change, bool with_backups) {
  Arena *arena = self->arena;
  Record record = {real_target(arena, change->path), .is_new = change->is_new,
                   .before = change->before, .after = fingerprint_of(change->after)};
  if (!journal_may_write(arena, &self->journal, record.path)) {
    refuse(self, change->path, "not written: a symbolic link leads out of the tree");
    return;
  }
  if (!map_add(arena, &self->taken, record.path)) return;
  if (change->new_path.len)
    record.new_path = path_resolve(arena, path_folder(record.path), path_name(change->new_path));
  record.mode = record.is_new ? 0666 : file_info(record.path).mode;
  record.has_backup = with_backups && !record.is_new && !is_shared_header(record.path) &&
                      link_info(backup_path(arena, &record)).type == FILE_MISSING;
  VEC_PUSH(arena, &self->journal.records, record);
  VEC_PUSH(arena, &self->afters, change->after);
}

static int stage(Writer *self, size_t index) {
  const Record *record = &self->journal.records.items[index];
  NewFile how = {record->mode, record->is_new ? STR("") : record->path};
  int err = file_write_new(journal_staging_path(self->arena, &self->journal, record, false),
                           self->afters.items[index], how);
  if (err == 0 && record->has_backup)
    err = file_write_new(journal_staging_path(self->arena, &self->journal, record, true),
                         record->before, how);
  return err;
}

static bool is_as_analysed(const Record *record) {
  if (record->new_path.len && link_info(record->new_path).type != FILE_MISSING) return false;
  if (record->is_new) return link_info(record->path).type == FILE_MISSING;
  Arena scratch = {0};
  Str text;
  bool is_same = file_read(&scratch, record->path, &text) == 0 && str_eq(text, record->before);
  arena_release(&scratch);
  return is_same;
}

/* False if it left the tree as it was. */
static bool commit(Writer *self, const Record *record) {
  Arena *arena = self->arena;
  if (!is_as_analysed(record)) {
    refuse(self, record->path, "not written: it changed while hipls was at work");
    return false;
  }
  int err = 0;
  if (record->has_backup)
    err = file_rename(journal_staging_path(arena, &self->journal, record, true),
                      backup_path(arena, record));
  if (err == 0)
    err = file_rename(journal_staging_path(arena, &self->journal, record, false), record->path);
  if (err == 0 && record->new_path.len) err = file_rename(record->path, record->new_path);
  if (err < 0) refuse(self, record->path, file_error_text(err));
  self->outcome.files += err == 0;
  return true;
}

/* Sets `is_done` for each record that it stages. An error means that nothing should be written. */
static int stage_all(Writer *self, bool *is_done) {
  for (size_t i = 0; i < self->journal.records.len; i++) {
    int err = stage(self, i);
    if (error_is_no_space(err)) return err;
    if (err < 0) refuse(self, self->journal.records.items[i].path, file_error_text(err));
    is_done[i] = err == 0;
  }
  return 0;
}

/* An undo must not take a file that the run left alone for one that changed since. */
static void forget_the_rest(Writer *self, const bool *is_done) {
  Journal *journal = &self->journal;
  size_t count = journal->records.len, kept = 0;
  for (size_t i = 0; i < count; i++) kept += is_done[i];
  if (kept == count && self->outcome.problems.len == 0) return;
  journal_clear_staging(self->arena, journal);
  journal->records.len = 0;
  for (size_t i = 0; i < count; i++)
    if (is_done[i]) journal->records.items[journal->records.len++] = journal->records.items[i];
  if (kept == 0)
    file_remove(journal_path(self->arena, journal));
  else if (kept < count)
    journal_save(self->arena, journal);
}

static int carry_out(Writer *self) {
  Journal *journal = &self->journal;
  int err = journal_save(self->arena, journal);
  if (err < 0) return err;
  size_t count = journal->records.len;
  bool *is_done = ARENA_ARRAY(self->arena, bool, count);
  err = stage_all(self, is_done);
  /* Backwards, so that the shared headers are there before the files that include them. */
  for (size_t i = count; i-- > 0;)
    is_done[i] = err == 0 && is_done[i] && commit(self, &journal->records.items[i]);
  forget_the_rest(self, is_done);
  return err;
}

Outcome changes_write(Arena *arena, Str root, const ChangeVec *changes, bool with_backups) {
  Writer self = {arena};
  if (changes->len == 0) return self.outcome;
  int err = journal_open(arena, &self.journal, root);
  if (err == 0) {
    Journal previous = self.journal; /* it may have been killed */
    if (previous.number && !journal_load(arena, &previous)) journal_clear_staging(arena, &previous);
    self.journal.number++;
    VEC_EACH (const Change, change, changes) add_record(&self, change, with_backups);
    if (self.journal.records.len) err = carry_out(&self);
    journal_close(arena, &self.journal);
  }
  if (err < 0)
    refuse(&self, error_is_no_space(err) ? root : self.journal.folder,
           str_format(arena, "%s; no file was changed", file_error_text(err)).ptr);
  return self.outcome;
}
