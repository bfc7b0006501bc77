#include "lsp/commands/undo.h"

#include "base/path.h"
#include "lsp/edits/apply_edit.h"
#include "lsp/session/handlers.h"
#include "port/write/journal.h"
#include "project/files/files.h"

typedef struct {
  const Change *change;
  Str uri; /* empty if the change is of a file's bytes, and not of the text that the client sees */
  bool is_written;
} PortedText;

/* In a journal of tree/journal.h. */
typedef struct {
  Str root;
  unsigned number;
} Run;

struct Undo {
  Arena arena, adopted;
  unsigned references;
  VEC(PortedText) texts;
  VEC(Run) runs;
};

Undo *undo_new(void) { return undo_retain(heap_alloc(sizeof(Undo))); }

Undo *undo_retain(Undo *self) {
  self->references++;
  return self;
}

void undo_release(Undo *self) {
  if (!self || --self->references) return;
  arena_release(&self->arena);
  arena_release(&self->adopted);
  free(self);
}

void undo_adopt_texts(Undo *self, Arena *arena) {
  self->adopted = *arena;
  *arena = (Arena){0};
}

const Change *undo_note(Undo *self, const Change *change, const Document *known, bool is_written) {
  Arena *arena = &self->arena;
  Change *kept = ARENA_NEW(arena, Change);
  *kept = (Change){str_copy(arena, change->path), .is_new = change->is_new};
  if (self->adopted.blocks) {
    kept->before = change->before;
    kept->after = change->after;
    kept->patch.edits = change->patch.edits;
  } else {
    kept->before = str_copy(arena, change->before);
    kept->after = str_copy(arena, change->after);
    VEC_EACH (const TextEdit, edit, &change->patch.edits)
      VEC_PUSH(arena, &kept->patch.edits, (TextEdit){edit->range, str_copy(arena, edit->text)});
  }
  VEC_PUSH(arena, &self->texts,
           (PortedText){kept, known ? str_copy(arena, known->uri) : STR(""), is_written});
  return kept;
}

/* Where `hipls undo` looks when it is run in the file's workspace folder. */
static Str journal_root(Arena *arena, const StrVec *folders, Str path) {
  Str outermost = path_folder(path);
  VEC_EACH (const Str, folder, folders)
    if (path_is_within(outermost, *folder)) outermost = *folder;
  return project_find_root(arena, outermost, outermost);
}

static void note_run(Arena *arena, Undo *self, Str root) {
  Journal journal = {0};
  if (journal_open(arena, &journal, root) < 0) return;
  VEC_PUSH(&self->arena, &self->runs, (Run){str_copy(&self->arena, root), journal.number});
  journal_close(arena, &journal);
}

ProblemVec undo_write_port(Arena *arena, Undo *self, const StrVec *folders,
                           const ChangeVec *writes) {
  ProblemVec problems = {0};
  for (size_t first = 0, end = 0; first < writes->len; first = end) {
    Str root = journal_root(arena, folders, writes->items[first].path);
    for (end++; end < writes->len && path_is_within(writes->items[end].path, root);) end++;
    Outcome outcome =
        changes_write(arena, root, &(ChangeVec){writes->items + first, end - first}, false);
    VEC_EACH (const Problem, problem, &outcome.problems) VEC_PUSH(arena, &problems, *problem);
    if (outcome.files) note_run(arena, self, root);
  }
  return problems;
}

/* Returns why it failed, or NULL. */
static const char *restore(Arena *arena, const Change *write) {
  Str present;
  int err = file_read(arena, write->path, &present);
  if (err == 0 && !str_eq(present, write->before)) return "it has changed meanwhile";
  if (err == 0)
    err =
        write->after.ptr ? file_replace(write->path, write->after, 0666) : file_remove(write->path);
  return err < 0 ? file_error_text(err) : NULL;
}

ProblemVec undo_write_reversal(Arena *arena, const Undo *self, const ChangeVec *writes) {
  ProblemVec problems = {0};
  VEC_EACH (const Change, write, writes) {
    const char *failure = restore(arena, write);
    if (failure) VEC_PUSH(arena, &problems, (Problem){write->path, .message = str_from(failure)});
  }
  if (problems.len) return problems;
  VEC_EACH (const Run, run, &self->runs) {
    Journal journal = {0};
    if (journal_open(arena, &journal, run->root) < 0) continue;
    if (journal.number == run->number) file_remove(journal_path(arena, &journal));
    journal_close(arena, &journal);
  }
  return problems;
}

/* Editors add a last line end when they save. */
static bool is_same_ending(Str a, Str b) { return str_eq(str_trim(a), str_trim(b)); }

/*
 * The edits that turn `present` back into `original`. False unless it is that text with some
 * of the port's edits: the user may have declined the others.
 */
static bool reverse(Arena *arena, Str original, const Patch *patch, Str present, Patch *reversed) {
  const TextEdit *edits = patch->edits.items;
  size_t count = patch->edits.len, at = edits[0].range.start;
  if (!str_starts_with(present, str_slice(original, 0, at))) return false;
  for (size_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count;
    Str old = str_range(original, edits[i].range), rest = str_skip(present, at);
    Str gap =
        str_slice(original, edits[i].range.end, is_last ? original.len : edits[i + 1].range.start);
    bool (*follows)(Str, Str) = is_last ? is_same_ending : str_starts_with;
    if (str_starts_with(rest, edits[i].text) && follows(str_skip(rest, edits[i].text.len), gap)) {
      Range range = {(uint32_t)at, (uint32_t)(at + edits[i].text.len)};
      VEC_PUSH(arena, &reversed->edits, (TextEdit){range, old});
      at = range.end + gap.len;
    } else if (str_starts_with(rest, old) && follows(str_skip(rest, old.len), gap)) {
      at += old.len + gap.len;
    } else {
      return false;
    }
  }
  return true;
}

/* These three return false if the file has changed since. */
static bool undo_creation(Arena *arena, PendingEdit *pending_edit, const Change *change) {
  const Client *client = pending_edit->edits.client;
  const Document *open = document_with_path(client, change->path);
  Str on_disk;
  if (file_read(&pending_edit->arena, change->path, &on_disk) < 0) return true;
  Str present = open ? text_bytes(open->text) : on_disk;
  if (!str_eq(str_replace_all(arena, present, STR("\r\n"), STR("\n")), change->after)) return false;
  if (client_creates_files(client))
    edit_set_delete_file(&pending_edit->edits, change->path);
  else
    VEC_PUSH(&pending_edit->arena, &pending_edit->writes,
             (Change){change->path, .before = on_disk});
  return true;
}

static bool undo_on_disk(Arena *arena, PendingEdit *pending_edit, const Change *change) {
  Str present;
  if (file_read(arena, change->path, &present) < 0) return false;
  if (!str_eq(present, change->after)) return str_eq(present, change->before);
  VEC_PUSH(&pending_edit->arena, &pending_edit->writes,
           (Change){change->path, .before = change->after, .after = change->before});
  return true;
}

static bool undo_edits(Arena *arena, PendingEdit *pending_edit, const PortedText *record) {
  Client *client = pending_edit->edits.client;
  const Change *change = record->change;
  Document *open = change->path.len ? document_with_path(client, change->path)
                                    : document_with_uri(client, record->uri);
  if (record->is_written && (!open || text_is_raw(change->before)))
    return undo_on_disk(arena, pending_edit, change);
  if (!open && change->path.len == 0) return true;

  Document *earlier =
      record->uri.len ? NULL : document_of_bytes(client, change->path, change->before);
  Str original = earlier ? text_bytes(earlier->text) : change->before;
  Patch patch = earlier ? document_adopt_patch(arena, earlier, change->before, &change->patch)
                        : change->patch;
  Document *document = open ? open : document_load(client, change->path);
  Patch reversed = {0};
  bool is_possible = !document_obstacle(document) && !document->is_raw &&
                     reverse(arena, original, &patch, text_bytes(document->text), &reversed);
  if (is_possible) edit_set_add_edits(&pending_edit->edits, document, &reversed, NULL);
  if (earlier) document_free(earlier);
  if (!open) document_free(document);
  return is_possible;
}

void execute_undo(LspCall *call) {
  const Undo *undo = call->client->undo;
  if (!pending_edit_is_possible(call, DELIVERS_UNDO)) return;
  if (!undo) {
    call_fail(call, ERROR_REQUEST_FAILED, "there is no port to undo");
    return;
  }
  PendingEdit *pending_edit = pending_edit_new(call, DELIVERS_UNDO, STR("Undo the port to HIP"));
  if (!pending_edit) return;
  VEC_EACH (const PortedText, record, &undo->texts) {
    const Change *change = record->change;
    arena_reset(call->arena);
    if (change->is_new ? undo_creation(call->arena, pending_edit, change)
                       : undo_edits(call->arena, pending_edit, record))
      continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s has changed since the port, so nothing was undone",
              change->path.len ? change->path.ptr : record->uri.ptr);
    pending_edit_free(pending_edit);
    return;
  }
  size_t files = pending_edit_file_count(pending_edit);
  pending_edit->message = files ? str_format(&pending_edit->arena, "Undid the port of %s.",
                                             str_count(call->arena, files, "file", "files").ptr)
                                : STR("The port is undone already.");
  pending_edit_send(pending_edit, call);
}
