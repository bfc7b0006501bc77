#include "lsp/undo.h"

#include "lsp/delivery.h"
#include "lsp/handlers.h"
#include "lsp/status.h"
#include "project/files.h"

typedef struct {
  Str uri, path;
  Str text; /* before the edits; or all of a file that was created */
  Patch patch;
  bool was_created;
} Record;

struct Undo {
  Arena arena;
  VEC(Record) records;
};

Undo *undo_new(void) { return heap_alloc(sizeof(Undo)); }

void undo_free(Undo *self) {
  if (self) arena_release(&self->arena);
  free(self);
}

void undo_note_edits(Undo *self, const Document *document, const Patch *patch) {
  Arena *arena = &self->arena;
  Record record = {str_copy(arena, document->uri), str_copy(arena, document->path),
                   str_copy(arena, text_bytes(document->text))};
  VEC_EACH (const TextEdit, edit, &patch->edits)
    VEC_PUSH(arena, &record.patch.edits, (TextEdit){edit->range, str_copy(arena, edit->text)});
  VEC_PUSH(arena, &self->records, record);
}

void undo_note_creation(Undo *self, Str path, Str text) {
  Arena *arena = &self->arena;
  VEC_PUSH(arena, &self->records,
           (Record){.path = str_copy(arena, path), str_copy(arena, text), .was_created = true});
}

/* Editors add a last line end when they save. */
static bool is_same_ending(Str a, Str b) { return str_eq(str_trim(a), str_trim(b)); }

/*
 * The edits that turn `present` back into the recorded text. False unless it is that text with some
 * of the port's edits: the user may have declined the others.
 */
static bool reverse(Arena *arena, const Record *record, Str present, Patch *reversed) {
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

static bool undo_creation(LspCall *call, Delivery *delivery, const Record *record) {
  const Document *open = document_with_path(call->client, record->path);
  Str on_disk;
  if (file_read(call->arena, record->path, &on_disk) < 0) return true;
  Str present = open ? text_bytes(open->text) : on_disk;
  if (!str_eq(str_replace_all(call->arena, present, STR("\r\n"), STR("\n")), record->text))
    return false;
  delivery_delete(delivery, record->path, on_disk);
  return true;
}

static bool undo_edits(LspCall *call, Delivery *delivery, const Record *record) {
  Document *open = document_with_uri(call->client, record->uri);
  if (!open && record->path.len == 0) return true;
  Document *document = open ? open : document_load(call->client, record->path);
  Patch reversed = {0};
  bool is_possible = !document_obstacle(document) &&
                     reverse(call->arena, record, text_bytes(document->text), &reversed);
  if (is_possible) delivery_edit(delivery, document, &reversed, NULL);
  if (!open) document_free(document);
  return is_possible;
}

void execute_undo(LspCall *call) {
  const Undo *undo = call->client->undo;
  if (!undo) {
    call_fail(call, ERROR_REQUEST_FAILED, "there is no port to undo");
    return;
  }
  Delivery *delivery = delivery_new(call, STR("Undo the port to HIP"));
  if (!delivery) return;
  VEC_EACH (const Record, record, &undo->records) {
    if ((record->was_created ? undo_creation : undo_edits)(call, delivery, record)) continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s has changed since the port, so nothing was undone",
              record->path.len ? record->path.ptr : record->uri.ptr);
    delivery_free(delivery);
    return;
  }
  size_t files = delivery_file_count(delivery);
  delivery->replaces_undo = true;
  delivery->message = files ? str_format(&delivery->arena, "Undid the port of %s.",
                                         counted(call->arena, files, "file", "files").ptr)
                            : STR("The port is undone already.");
  delivery_send(delivery, call);
}
