#include "lsp/undo.h"

#include "base/path.h"
#include "lsp/delivery.h"
#include "lsp/handlers.h"
#include "project/files.h"
#include "tree/journal.h"

typedef struct {
  Str uri, path;
  Str text; /* before the port, as the client sees it */
  Patch patch;
  Str bytes_before, bytes_after; /* where the server wrote the file; the latter of a new one too */
  bool is_written, is_raw, is_new;
} PortedText;

/* In a journal of tree/journal.h. */
typedef struct {
  Str root;
  unsigned number;
} Run;

struct Undo {
  Arena arena;
  VEC(PortedText) texts;
  VEC(Run) runs;
};

Undo *undo_new(void) { return heap_alloc(sizeof(Undo)); }

void undo_free(Undo *self) {
  if (self) arena_release(&self->arena);
  free(self);
}

void undo_note_edits(Undo *self, const Change *change, const Document *document, const Patch *patch,
                     bool is_written) {
  Arena *arena = &self->arena;
  PortedText record = {str_copy(arena, document->uri), str_copy(arena, document->path),
                       str_copy(arena, text_bytes(document->text)), .is_written = is_written,
                       .is_raw = document->is_raw};
  VEC_EACH (const TextEdit, edit, &patch->edits)
    VEC_PUSH(arena, &record.patch.edits, (TextEdit){edit->range, str_copy(arena, edit->text)});
  if (is_written) {
    record.bytes_before =
        str_eq(change->before, record.text) ? record.text : str_copy(arena, change->before);
    record.bytes_after = str_copy(arena, change->after);
  }
  VEC_PUSH(arena, &self->texts, record);
}

void undo_note_creation(Undo *self, const Change *change) {
  Arena *arena = &self->arena;
  VEC_PUSH(arena, &self->texts,
           (PortedText){.path = str_copy(arena, change->path),
                        .bytes_after = str_copy(arena, change->after),
                        .is_new = true});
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
  if (!self || problems.len) return problems;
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
 * The edits that turn `present` back into the recorded text. False unless it is that text with some
 * of the port's edits: the user may have declined the others.
 */
static bool reverse(Arena *arena, const PortedText *record, Str present, Patch *reversed) {
  const TextEdit *edits = record->patch.edits.items;
  size_t count = record->patch.edits.len, at = edits[0].range.start;
  if (!str_starts_with(present, str_slice(record->text, 0, at))) return false;
  for (size_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count;
    Str old = str_range(record->text, edits[i].range), rest = str_skip(present, at);
    Str gap = str_slice(record->text, edits[i].range.end,
                        is_last ? record->text.len : edits[i + 1].range.start);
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
static bool undo_creation(LspCall *call, Delivery *delivery, const PortedText *record) {
  Client *client = call->client;
  const Document *open = document_with_path(client, record->path);
  Str on_disk;
  if (file_read(call->arena, record->path, &on_disk) < 0) return true;
  Str present = open ? text_bytes(open->text) : on_disk;
  if (!str_eq(str_replace_all(call->arena, present, STR("\r\n"), STR("\n")), record->bytes_after))
    return false;
  if (edit_set_can_create(client) && !client->leaves_closed_files)
    edit_set_delete_file(&delivery->edits, record->path);
  else
    delivery_add_write(delivery, &(Change){record->path, .before = on_disk});
  return true;
}

static bool undo_on_disk(LspCall *call, Delivery *delivery, const PortedText *record) {
  Str present;
  if (file_read(call->arena, record->path, &present) < 0) return false;
  if (!str_eq(present, record->bytes_after)) return str_eq(present, record->bytes_before);
  delivery_add_write(delivery,
                     &(Change){record->path, .before = present, .after = record->bytes_before});
  return true;
}

static bool undo_edits(LspCall *call, Delivery *delivery, const PortedText *record) {
  Document *open = document_with_uri(call->client, record->uri);
  if (record->is_raw || (record->is_written && !open)) return undo_on_disk(call, delivery, record);
  if (!open && record->path.len == 0) return true;
  Document *document = open ? open : document_load(call->client, record->path);
  Patch reversed = {0};
  bool is_possible = !document_obstacle(document) && !document->is_raw &&
                     reverse(call->arena, record, text_bytes(document->text), &reversed);
  if (is_possible) edit_set_add_edits(&delivery->edits, document, &reversed, NULL);
  if (!open) document_free(document);
  return is_possible;
}

void execute_undo(LspCall *call) {
  const Undo *undo = call->client->undo;
  if (!delivery_is_possible(call, DELIVERS_UNDO)) return;
  if (!undo) {
    call_fail(call, ERROR_REQUEST_FAILED, "there is no port to undo");
    return;
  }
  Delivery *delivery = delivery_new(call, DELIVERS_UNDO, STR("Undo the port to HIP"));
  if (!delivery) return;
  VEC_EACH (const PortedText, record, &undo->texts) {
    if ((record->is_new ? undo_creation : undo_edits)(call, delivery, record)) continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s has changed since the port, so nothing was undone",
              record->path.len ? record->path.ptr : record->uri.ptr);
    delivery_free(delivery);
    return;
  }
  size_t files = delivery_file_count(delivery);
  delivery->message = files ? str_format(&delivery->arena, "Undid the port of %s.",
                                         str_count(call->arena, files, "file", "files").ptr)
                            : STR("The port is undone already.");
  delivery_send(delivery, call);
}
