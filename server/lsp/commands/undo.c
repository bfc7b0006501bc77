/* Takes back the last port, whoever made it: the client edits its documents, the server the rest.
 */
#include "port/write/undo.h"
#include "base/path.h"
#include "lsp/client/scheduler.h"
#include "lsp/commands/handlers.h"
#include "lsp/documents/port_history.h"
#include "lsp/edits/apply_edit.h"
#include "port/write/editor_text.h"
#include "port/write/in_place.h"

#define LABEL STR("Undo the port to HIP")

typedef struct {
  StrVec roots;
  Map open_texts;          /* as they were before the undo */
  VEC(UndoResult) results; /* one for each root */
} JournalUndo;

static Str shown_name(Arena *arena, const Client *client, Str path) {
  VEC_EACH (const Str, folder, &client->workspace.folders)
    if (path_is_within(path, *folder)) return path_relative(arena, *folder, path);
  return path;
}

static void add_problems(PendingEdit *self, StrBuf *text, const ProblemVec *problems,
                         bool is_kept) {
  enum { MOST_NAMED = 3 };
  Client *client = self->edits.client;
  Arena *arena = &self->arena;
  for (size_t i = 0; i < problems->len; i++) {
    Problem problem = problems->items[i];
    if (is_kept) VEC_PUSH(arena, &self->kept, client_uri(arena, client, problem.path));
    client_log(client, is_kept ? MESSAGE_WARNING : MESSAGE_INFO, problem_text(arena, &problem));
    problem.path = shown_name(arena, client, problem.path);
    if (i < MOST_NAMED) strbuf_format(text, " %s.", problem_text(arena, &problem).ptr);
  }
  if (problems->len > MOST_NAMED)
    strbuf_format(text, " The server's log lists %zu more.", problems->len - MOST_NAMED);
}

static StrBuf begin_message(PendingEdit *self, size_t restored) {
  StrBuf text = {&self->arena};
  if (restored)
    strbuf_format(&text, "Undid the port of %s.",
                  str_count(text.arena, restored, "file", "files").ptr);
  else
    strbuf_add(&text, STR("No file was restored."));
  return text;
}

static void forget_unsaved_port(PendingEdit *self) {
  Client *client = self->edits.client;
  const uint64_t *time = self->command;
  if (client->unsaved_port && client->unsaved_port->time == *time) history_drop_unsaved(client);
  self->is_applied = self->edits.file_count > 0;
  scheduler_wake(client);
}

/* False, having forgotten the port, if the editor's own undo has taken all of it back. */
static bool undo_unsaved_port(LspCall *call) {
  static const EditSteps STEPS = {.conclude = forget_unsaved_port};
  const UnsavedPort *port = call->client->unsaved_port;
  PendingEdit *self = pending_edit_new(call, &STEPS, LABEL);
  if (!self) return true;
  Arena *arena = &self->arena;
  ProblemVec kept = {0};
  VEC_EACH (const Record, record, &port->records) {
    Document *open = history_document(call->client, record);
    if (!open) continue;
    Str buffer = text_bytes(open->text), original;
    if (document_obstacle(open) || !editor_find_edits(arena, record, buffer, &original, NULL))
      VEC_PUSH(
          arena, &kept,
          (Problem){open->path.len ? open->path : open->uri,
                    .message = STR(
                        "not restored: it has changed since the port; use the editor's own undo")});
    else if (!str_eq(original, buffer))
      edit_set_replace_text(&self->edits, open, editor_text_like(arena, original, buffer));
  }
  if (self->edits.file_count == 0 && kept.len == 0) {
    pending_edit_free(self);
    history_drop_unsaved(call->client);
    return false;
  }
  StrBuf text = begin_message(self, self->edits.file_count);
  add_problems(self, &text, &kept, true);
  self->message = strbuf_str(&text);
  self->command = memcpy(ARENA_NEW(arena, uint64_t), &port->time, sizeof port->time);
  self->has_own_work = true;
  pending_edit_send(self, call);
  return true;
}

static void restore_files(PendingEdit *self) {
  JournalUndo *undo = self->command;
  VEC_EACH (const Str, root, &undo->roots) {
    UndoResult result =
        undo_last_port(&self->arena, *root, &(UndoRequest){.open_texts = &undo->open_texts});
    VEC_PUSH(&self->arena, &undo->results, result);
  }
}

static void conclude(PendingEdit *self) {
  const JournalUndo *undo = self->command;
  Client *client = self->edits.client;
  size_t restored = 0;
  for (size_t i = 0; i < undo->results.len; i++) {
    restored += undo->results.items[i].restored;
    VEC_EACH (const OpenOriginal, file, &undo->results.items[i].open_files)
      history_await_save(client, undo->roots.items[i], file->path);
  }
  StrBuf text = begin_message(self, restored);
  VEC_EACH (const UndoResult, result, &undo->results) {
    add_problems(self, &text, &result->failures, true);
    add_problems(self, &text, &result->kept, true);
    add_problems(self, &text, &result->notes, false);
  }
  self->message = strbuf_str(&text);
  self->is_applied = restored > 0;
  history_refresh(client);
  scheduler_wake(client);
}

static Map copy_open_texts(Arena *arena, const Client *client) {
  Map texts = {0};
  VEC_EACH (Document *const, open, &client->documents) {
    if ((*open)->path.len == 0) continue;
    Str *text = ARENA_NEW(arena, Str);
    *text = str_copy(arena, text_bytes((*open)->text));
    map_put(arena, &texts, real_target(arena, (*open)->path), text);
  }
  return texts;
}

/* It also clears the journals of ports that nothing is left of. */
static void fail_for_lack_of_port(LspCall *call, const StrVec *roots, const UndoRequest *request) {
  Str reason = STR("");
  VEC_EACH (const Str, root, roots) {
    UndoResult result = undo_last_port(call->arena, *root, request);
    const ProblemVec *problems = result.failures.len ? &result.failures : &result.kept;
    if (problems->len)
      reason = str_concat(call->arena, STR("; "), problem_text(call->arena, problems->items));
  }
  history_refresh(call->client);
  scheduler_wake(call->client);
  call_fail(call, ERROR_REQUEST_FAILED, "there is no port to undo%s", reason.ptr);
}

/* False, having failed the call, if a document cannot be edited. */
static bool add_open_files(PendingEdit *self, LspCall *call, const UndoResult *trial) {
  VEC_EACH (const OpenOriginal, file, &trial->open_files) {
    Document *open = history_document(call->client, &(Record){file->path});
    if (open && document_obstacle(open)) {
      call_fail(call, ERROR_REQUEST_FAILED, "%s: %s", open->path.ptr, document_obstacle(open));
      return false;
    }
    if (open) edit_set_replace_text(&self->edits, open, file->original);
  }
  return true;
}

static void undo_from_journal(LspCall *call) {
  static const EditSteps STEPS = {NULL, restore_files, conclude};
  PendingEdit *self = pending_edit_new(call, &STEPS, LABEL);
  if (!self) return;
  JournalUndo *undo = self->command = ARENA_NEW(&self->arena, JournalUndo);
  undo->open_texts = copy_open_texts(&self->arena, call->client);
  UndoRequest request = {.open_texts = &undo->open_texts};
  StrVec roots = history_roots(&self->arena, call->client);
  undo->roots = undo_choose_roots(&self->arena, &roots, &request);
  bool is_possible = undo->roots.len > 0;
  if (!is_possible) fail_for_lack_of_port(call, &roots, &request);
  request.is_trial = true;
  VEC_EACH (const Str, root, &undo->roots) {
    UndoResult trial = undo_last_port(call->arena, *root, &request);
    is_possible = is_possible && add_open_files(self, call, &trial);
  }
  self->has_own_work = true;
  if (is_possible)
    pending_edit_send(self, call);
  else
    pending_edit_free(self);
}

void execute_undo(LspCall *call) {
  while (call->client->unsaved_port)
    if (undo_unsaved_port(call)) return;
  undo_from_journal(call);
}
