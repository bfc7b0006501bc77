#include "port/write/undo.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "port/generated_headers.h"
#include "port/write/editor_text.h"
#include "port/write/restore.h"
#include "project/files/walk.h"

#include <uv.h>

typedef enum {
  STEP_FORGET, /* it is undone already */
  STEP_RESTORE,
  STEP_RESTORE_OPEN,
  STEP_AWAIT_SAVE,
  STEP_KEEP,
} StepKind;

typedef struct {
  StepKind kind;
  DiskState disk;
  Str original;       /* for an open file */
  const char *reason; /* to keep it */
} UndoStep;

typedef struct {
  Arena *arena;
  const UndoRequest *request;
  Journal journal;
  VEC(DiskState) kept; /* the files that stay ported, of this run and of later ones */
  UndoResult result;
} Undoer;

static void tell(Undoer *self, ProblemVec *list, Str path, Str message) {
  VEC_PUSH(self->arena, list, (Problem){path, .message = message});
}

static UndoStep keep(UndoStep step, const char *reason) {
  step.kind = STEP_KEEP;
  step.reason = reason;
  return step;
}

static UndoStep step_on_disk(const Undoer *self, const Record *record, UndoStep step) {
  Holding holding = step.disk.holding;
  step.kind = holding == HOLDS_ORIGINAL ? STEP_FORGET : STEP_RESTORE;
  if (self->request->forces) return step;
  if (holding == HOLDS_OTHER)
    return keep(step, "not restored: it has changed since the port; to get the original back, move "
                      "the file away and undo again");
  if (holding == HOLDS_NOTHING && record->state != RECORD_KEPT)
    return keep(step, "not restored: it was moved or deleted after the port");
  return step;
}

static UndoStep step_in_editor(const Undoer *self, const Record *record, Str buffer,
                               UndoStep step) {
  Arena *arena = self->arena;
  bool is_saved = step.disk.bytes.ptr && editor_text_is_saved(arena, buffer, step.disk.bytes);
  Str original = step.disk.original;
  bool holds_port = editor_find_edits(arena, record, buffer, &original, NULL)
                        ? !str_eq(original, buffer)
                        : is_saved && step.disk.holding == HOLDS_PORT;
  if (!holds_port) {
    if (is_saved || !step.disk.bytes.ptr) return step_on_disk(self, record, step);
    if (step.disk.holding == HOLDS_ORIGINAL) return step_on_disk(self, record, step);
    step.kind = STEP_AWAIT_SAVE;
    return editor_text_is_saved(arena, buffer, record->before)
               ? step
               : keep(step, "not restored: it has unsaved edits; discard them and undo again");
  }
  /* What no edit of a buffer can restore is written, and the editor then reads it again. */
  bool needs_disk = record->new_path.len || record->was != FILE_REGULAR ||
                    (is_saved && step.disk.holding == HOLDS_PORT &&
                     (text_is_raw(step.disk.original) || text_is_raw(step.disk.bytes)));
  if (needs_disk) return step_on_disk(self, record, step);
  step.kind = STEP_RESTORE_OPEN;
  step.original = editor_text_like(arena, original, buffer);
  return step;
}

static UndoStep step_for(const Undoer *self, const Record *record) {
  UndoStep step = {.disk = {HOLDS_OTHER, record->path}};
  if (!journal_may_write(self->arena, &self->journal, record->path) ||
      !journal_may_write(self->arena, &self->journal, record_final_path(record)))
    return keep(step, "not restored: it lies outside the tree");
  step.disk = restore_inspect(self->arena, record);
  const Map *open_texts = self->request->open_texts;
  const Str *buffer = open_texts ? map_get(open_texts, step.disk.path) : NULL;
  return buffer ? step_in_editor(self, record, *buffer, step) : step_on_disk(self, record, step);
}

/* Whether a file that stays ported would break without this one. */
static bool is_still_needed(const Undoer *self, const Record *record) {
  bool is_header = is_shared_header(record->path);
  VEC_EACH (const DiskState, file, &self->kept) {
    if (is_header && (!file->bytes.ptr || str_contains(file->bytes, path_name(record->path))))
      return true;
    if (file->bytes.ptr && str_is(path_name(record->path), OUTPUT_MARK)) return true;
    if (file->bytes.ptr && record->becomes == FILE_FOLDER &&
        path_is_within(file->path, record->path))
      return true;
  }
  return false;
}

static UndoStep *plan_steps(Undoer *self, const JournalRun *run) {
  UndoStep *steps = ARENA_ARRAY(self->arena, UndoStep, run->records.len);
  for (size_t i = 0; i < run->records.len; i++) {
    steps[i] = step_for(self, &run->records.items[i]);
    if (steps[i].kind == STEP_KEEP && !is_shared_header(steps[i].disk.path))
      VEC_PUSH(self->arena, &self->kept, steps[i].disk);
  }
  for (size_t i = 0; i < run->records.len; i++) {
    const Record *record = &run->records.items[i];
    bool restores = steps[i].kind == STEP_RESTORE || steps[i].kind == STEP_RESTORE_OPEN;
    if (restores && is_still_needed(self, record))
      steps[i] = keep(steps[i], is_shared_header(record->path)
                                    ? "kept, because a file that stays ported may include it"
                                    : NULL);
  }
  return steps;
}

static int set_edited_file_aside(Undoer *self, Str path) {
  Str aside = str_concat(self->arena, path, STR(EDITED_SUFFIX));
  for (unsigned number = 2; link_info(aside).type != FILE_MISSING; number++)
    aside = str_format(self->arena, "%.*s" EDITED_SUFFIX ".%u", STR_ARG(path), number);
  int err = file_rename(path, aside);
  if (err == 0)
    tell(self, &self->result.notes, path,
         str_concat(self->arena, STR("your version is now "), path_name(aside)));
  return err;
}

static int restore_on_disk(Undoer *self, const JournalRun *run, const Record *record,
                           DiskState disk) {
  if (disk.holding == HOLDS_NOTHING)
    tell(self, &self->result.notes, record->path, STR("it was missing, and its original is back"));
  while (disk.holding == HOLDS_OTHER) { /* under either name */
    int err = set_edited_file_aside(self, disk.path);
    if (err < 0) return err;
    disk = restore_inspect(self->arena, record);
  }
  return restore_record(self->arena, run, record, &disk);
}

static bool is_users_file(const Record *record) {
  return record->becomes != FILE_FOLDER &&
         !str_starts_with(path_name(record->path), STR(".hipls-"));
}

/* False if the record has served its purpose. */
static bool take_step(Undoer *self, const JournalRun *run, Record *record, const UndoStep *step) {
  bool is_trial = self->request->is_trial;
  int err = 0;
  switch (step->kind) {
  case STEP_FORGET:
    if (!is_trial) restore_remove_backup(self->arena, record);
    return false;
  case STEP_RESTORE:
    if (!is_trial) err = restore_on_disk(self, run, record, step->disk);
    if (err < 0) tell(self, &self->result.failures, record->path, str_from(file_error_text(err)));
    self->result.restored += err == 0 && is_users_file(record);
    return err < 0;
  case STEP_RESTORE_OPEN:
    VEC_PUSH(self->arena, &self->result.open_files, (OpenOriginal){record->path, step->original});
    self->result.restored++;
    __attribute__((fallthrough));
  case STEP_AWAIT_SAVE:
    if (!is_trial) restore_remove_backup(self->arena, record);
    record->state = RECORD_UNSAVED;
    return step->disk.holding != HOLDS_ORIGINAL;
  case STEP_KEEP:
    if (step->reason) tell(self, &self->result.kept, step->disk.path, str_from(step->reason));
    record->state = step->disk.holding == HOLDS_NOTHING ? RECORD_MISSING : RECORD_KEPT;
    return true;
  }
  return true;
}

/* A port that an editor never saved, or that its own undo took back, is no step to go back. */
static bool is_a_step_back(const JournalRun *run, const UndoStep *steps) {
  for (size_t i = 0; i < run->records.len; i++) {
    const Record *record = &run->records.items[i];
    StepKind kind = steps[i].kind;
    if ((kind == STEP_RESTORE && record->becomes != FILE_FOLDER) || kind == STEP_RESTORE_OPEN)
      return true;
    if (record->state == RECORD_PORTED && (kind == STEP_KEEP || !record_is_by_editor(record)))
      return true;
  }
  return false;
}

/* A header goes after the files that include it, and a folder after the files in it. */
static void take_steps(Undoer *self, JournalRun *run, const UndoStep *steps) {
  size_t count = run->records.len;
  bool *stays = ARENA_ARRAY(self->arena, bool, count);
  Record *records = run->records.items;
  for (size_t i = 0; i < count; i++)
    if (records[i].becomes != FILE_FOLDER)
      stays[i] = (self->result.failures.len && is_shared_header(records[i].path)) ||
                 take_step(self, run, &records[i], &steps[i]);
  for (size_t i = count; i-- > 0;)
    if (records[i].becomes == FILE_FOLDER)
      stays[i] = self->result.failures.len || take_step(self, run, &records[i], &steps[i]);
  run->records.len = 0;
  for (size_t i = 0; i < count; i++)
    if (stays[i]) records[run->records.len++] = records[i];
}

static bool has_waiting_port(Undoer *self, size_t count) {
  for (JournalRun run; count-- > 0;) {
    if (journal_load(self->arena, &self->journal, self->journal.numbers.items[count], &run))
      return true;
    VEC_EACH (const Record, record, &run.records)
      if (record->state == RECORD_PORTED) return true;
  }
  return false;
}

static bool lies_below_root(const Undoer *self, const JournalRun *run) {
  VEC_EACH (const Record, record, &run->records)
    if (!path_is_within(record->path, self->journal.root) ||
        !path_is_within(record_final_path(record), self->journal.root))
      return false;
  return true;
}

/* Returns how many folders at the root the finished runs had created. */
static unsigned undo_in_journal(Undoer *self) {
  Arena *arena = self->arena;
  const Journal *journal = &self->journal;
  UndoResult *result = &self->result;
  unsigned created_folders = 0;
  for (size_t i = journal->numbers.len; i-- > 0 && !result->has_found_port;) {
    JournalRun run;
    Str path = journal_run_path(arena, journal, journal->numbers.items[i]);
    const char *failure = journal_load(arena, journal, journal->numbers.items[i], &run);
    if (failure) {
      tell(self, &result->failures, path, str_from(failure));
      break;
    }
    if (self->request->time && self->request->time != run.time) break;
    if (!self->request->is_trial) journal_clear_staging(arena, journal, &run);
    const UndoStep *steps = plan_steps(self, &run);
    result->has_found_port = is_a_step_back(&run, steps);
    if (result->has_found_port) {
      result->kept.len = 0; /* the user has heard of those */
      result->time = run.time;
      result->has_earlier_port = has_waiting_port(self, i);
    }
    take_steps(self, &run, steps);
    if (self->request->is_trial || !lies_below_root(self, &run)) continue;
    int err = journal_save(arena, journal, &run);
    if (err < 0) tell(self, &result->failures, path, str_from(file_error_text(err)));
    created_folders = run.created_folders;
  }
  return created_folders;
}

UndoResult undo_last_port(Arena *arena, Str root, const UndoRequest *request) {
  Undoer self = {arena, request};
  int err = journal_open(arena, &self.journal, root);
  if (err < 0) {
    tell(&self, &self.result.failures, self.journal.folder, str_from(file_error_text(err)));
    return self.result;
  }
  unsigned created_folders = undo_in_journal(&self);
  journal_close(arena, &self.journal);
  restore_remove_created_root(self.journal.root, created_folders);
  return self.result;
}

StrVec undo_choose_roots(Arena *arena, const StrVec *roots, const UndoRequest *request) {
  UndoRequest trial = *request;
  trial.is_trial = true;
  StrVec chosen = {0};
  uint64_t latest = 0;
  VEC_EACH (const Str, root, roots) {
    Arena scratch = {0};
    UndoResult result = undo_last_port(&scratch, *root, &trial);
    arena_release(&scratch);
    /* The first format has no time, so its ports count as separate ones. */
    if (!result.has_found_port || (chosen.len && (result.time < latest || result.time == 0)))
      continue;
    if (result.time > latest) chosen.len = 0;
    latest = result.time;
    VEC_PUSH(arena, &chosen, *root);
  }
  return chosen;
}

void undo_note_saved(Arena *arena, Str root, Str path) {
  Journal journal;
  if (journal_open(arena, &journal, root) < 0) return;
  for (size_t i = journal.numbers.len; i-- > 0;) {
    JournalRun run;
    if (journal_load(arena, &journal, journal.numbers.items[i], &run)) break;
    size_t count = run.records.len;
    bool is_waiting = false;
    run.records.len = 0;
    for (size_t at = 0; at < count; at++) {
      const Record *record = &run.records.items[at];
      is_waiting |= record->state == RECORD_PORTED;
      if (record->state != RECORD_UNSAVED || !str_eq(path, record->path))
        run.records.items[run.records.len++] = *record;
    }
    if (run.records.len < count) journal_save(arena, &journal, &run);
    if (is_waiting) break; /* no undo has gone past it */
  }
  journal_close(arena, &journal);
}
