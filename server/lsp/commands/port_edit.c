#include "lsp/commands/port_edit.h"

#include "base/path.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/port_history.h"
#include "lsp/documents/tally.h"
#include "port/generated_headers.h"
#include "port/write/editor_text.h"
#include "port/write/in_place.h"
#include "port/write/restore.h"
#include "project/files/encoding.h"
#include "project/settings_loader.h"

/* A file that the client edits. */
typedef struct {
  Change change;
  Record record;
} EditedFile;

typedef struct {
  bool is_saved_at_once;
  VEC(EditedFile) edited;
  ChangeVec written;
  bool has_closed_edits;
  size_t files; /* without the headers that hipls writes */
  Tally left;
  Str remark;

  StrVec folders; /* of the workspace, for the other thread */
  WriteResult result;
} PortEdit;

bool port_edit_read_fixes(LspCall *call, PortRequest *request) {
  const json_t *fixes = json_at(call->params, "fixes");
  request->with_review = request->mark_reviews = str_is(json_str(fixes), "all");
  if (!fixes || json_is_null(fixes) || str_in(json_str(fixes), "safe all")) return true;
  call_fail(call, ERROR_INVALID_PARAMS, "\"fixes\" must be \"safe\" or \"all\"");
  return false;
}

/* Returns false, and adds nothing, if the client could not keep the file's bytes. */
static bool add_edits(PendingEdit *self, const Change *change, Document *known) {
  Document *document =
      known ? known : document_of_bytes(self->edits.client, change->path, change->before);
  bool is_possible = !document->is_raw;
  if (is_possible) {
    Patch patch = document_adopt_patch(&self->arena, document, change->before, &change->patch);
    edit_set_add_edits(&self->edits, document, &patch, change->needs_review);
  }
  if (!known) document_free(document);
  return is_possible;
}

/* False if it is the server's to make. */
static bool give_to_client(PendingEdit *self, const Change *change, Document *known) {
  const Client *client = self->edits.client;
  if (!change->is_new)
    return (known || !client->leaves_closed_files || change->needs_review) && !change->utf16.len &&
           add_edits(self, change, known);
  bool creates_files = client_creates_files(client) && !client->leaves_closed_files;
  if (creates_files) edit_set_create_file(&self->edits, change->path, change->after);
  return creates_files;
}

static Record record_of(Arena *arena, const Change *change, const Document *known) {
  Str name = known && change->path.len == 0 ? known->uri : real_target(arena, change->path);
  Record record = editor_record(arena, name, change->before, &change->patch);
  if (change->is_new) record.was = FILE_MISSING;
  return record;
}

void port_edit_add(PendingEdit *self, const Change *change, Document *known) {
  PortEdit *port = self->command;
  if (change_is_empty(change)) return;
  self->fixed += change->fixes;
  port->files += !is_shared_header(change->path);
  if (!give_to_client(self, change, known)) {
    VEC_PUSH(&self->arena, &port->written, *change);
    self->has_own_work = true;
    return;
  }
  port->has_closed_edits |= !known || !known->is_open;
  VEC_PUSH(&self->arena, &port->edited,
           (EditedFile){*change, record_of(&self->arena, change, known)});
}

/* The user may have declined edits that need review. */
static void discount_declined(PendingEdit *self, const EditedFile *file) {
  PortEdit *port = self->command;
  const Change *change = &file->change;
  const Document *open = history_document(self->edits.client, &file->record);
  Str present =
      open ? text_bytes(open->text) : disk_entry_read(&self->arena, file->record.path).bytes;
  size_t count = change->patch.edits.len, declined = 0, applied_edits = 0;
  bool *is_applied = ARENA_ARRAY(&self->arena, bool, count);
  if (!editor_find_edits(&self->arena, &file->record, present, &(Str){0}, is_applied)) return;
  for (size_t i = 0; i < count; i++) {
    if (!is_applied[i] && !change->needs_review[i]) return; /* the client has not told us yet */
    declined += is_applied[i] ? 0 : change->fixes_by_edit[i];
    applied_edits += is_applied[i];
  }
  if (applied_edits == 0) declined = change->fixes;
  self->fixed -= declined;
  port->files -= applied_edits == 0;
  port->left.review += declined;
}

static void keep_in_memory(PendingEdit *self) {
  const PortEdit *port = self->command;
  Arena arena = {0};
  RecordVec records = {0};
  VEC_EACH (const EditedFile, file, &port->edited) {
    Record copy = file->record;
    copy.path = str_copy(&arena, copy.path);
    copy.before = str_copy(&arena, copy.before);
    copy.edits = (Patch){0};
    VEC_EACH (const TextEdit, edit, &file->record.edits.edits)
      VEC_PUSH(&arena, &copy.edits.edits, (TextEdit){edit->range, str_copy(&arena, edit->text)});
    VEC_PUSH(&arena, &records, copy);
  }
  history_add_unsaved(self->edits.client, &arena, records);
}

static bool prepare(PendingEdit *self) {
  PortEdit *port = self->command;
  Client *client = self->edits.client;
  VEC_EACH (const EditedFile, file, &port->edited)
    if (file->change.needs_review) discount_declined(self, file);
  if (!port->is_saved_at_once && !port->has_closed_edits && port->written.len == 0) {
    keep_in_memory(self);
    /* A client may save a document before it answers. */
    VEC_EACH (const EditedFile, file, &port->edited) {
      Document *open = history_document(client, &file->record);
      if (open) history_note_save(open);
    }
    return false;
  }
  history_flush(client);
  VEC_EACH (const Str, folder, &client->workspace.folders)
    VEC_PUSH(&self->arena, &port->folders, *folder);
  return true;
}

static void write_port(PendingEdit *self) {
  PortEdit *port = self->command;
  FileWriteVec writes = {0};
  VEC_EACH (const EditedFile, file, &port->edited)
    if (path_is_absolute(file->record.path))
      VEC_PUSH(&self->arena, &writes, (FileWrite){file->record});
  in_place_writes(&self->arena, &port->written, false, &writes);
  port->result = history_commit(&self->arena, &port->folders, &writes, journal_clock());
}

/* The server could not write its part, so the client's part goes too. */
static void take_back_edits(PendingEdit *self) {
  const PortEdit *port = self->command;
  Arena *arena = &self->arena;
  EditSet reversal = edit_set_begin(arena, self->edits.client);
  VEC_EACH (const EditedFile, file, &port->edited) {
    Document *open = history_document(self->edits.client, &file->record);
    Str original;
    if (open && editor_find_edits(arena, &file->record, text_bytes(open->text), &original, NULL)) {
      edit_set_replace_text(&reversal, open,
                            editor_text_like(arena, original, text_bytes(open->text)));
    } else if (!open && path_is_absolute(file->record.path)) {
      DiskState state = restore_inspect(arena, &file->record);
      if (state.holding == HOLDS_PORT)
        restore_record(arena, &(JournalRun){0}, &file->record, &state);
    }
  }
  if (reversal.file_count && self->edits.client->phase == PHASE_RUNNING)
    request_apply_edit(&reversal, STR("Undo the port to HIP"), NULL, NULL);
}

static Str refusal(Arena *arena, const Problem *failure) {
  return str_format(arena, "Nothing was ported, because a file cannot be written: %s",
                    problem_text(arena, failure).ptr);
}

/* The editor saves these in the encoding that they have. */
static void name_utf16_files(PendingEdit *self, StrBuf *text) {
  const PortEdit *port = self->command;
  VEC_EACH (const EditedFile, file, &port->edited)
    if (encoding_is_utf16(file->record.before))
      strbuf_format(text, " Save %.*s as UTF-8, because Clang cannot read UTF-16.",
                    STR_ARG(path_name(file->record.path)));
}

static void describe(PendingEdit *self) {
  Arena *arena = &self->arena;
  const PortEdit *port = self->command;
  Client *client = self->edits.client;
  StrBuf text = {arena};
  if (self->is_applied)
    strbuf_format(&text, "Made %s", str_count(arena, self->fixed, "fix", "fixes").ptr);
  else
    strbuf_add(&text, STR("Nothing to port automatically"));
  if (port->files > 1) strbuf_format(&text, " in %zu files", port->files);
  self->left = tally_for_person(&port->left);
  if (self->left || port->left.automatic)
    strbuf_format(&text, ". Left: %s", tally_text(arena, &port->left).ptr);
  strbuf_add_char(&text, '.');
  strbuf_add(&text, port->remark);
  name_utf16_files(self, &text);
  VEC_EACH (const Problem, note, &port->result.notes)
    strbuf_format(&text, " %s.", problem_text(arena, note).ptr);
  const Settings *settings = project_settings(configuration_main_project(client));
  if (self->is_applied && settings->rocm_is_assumed &&
      map_add(&client->arena, &client->told, STR("ROCm")))
    strbuf_format(&text, " No ROCm was found, so this port is for ROCm %d.%d and later.",
                  VERSION_ARG(settings->options.rocm.version));
  Str notice = settings_newer_rocm_notice(arena, settings);
  if (self->is_applied && notice.len && map_add(&client->arena, &client->told, STR("newer ROCm")))
    strbuf_format(&text, " %s", notice.ptr);
  self->message = strbuf_str(&text);
}

static void conclude(PendingEdit *self) {
  const PortEdit *port = self->command;
  Client *client = self->edits.client;
  const ProblemVec *failures = &port->result.failures;
  history_refresh(client);
  scheduler_wake(client);
  if (failures->len == 0) {
    describe(self);
    return;
  }
  VEC_EACH (const Problem, failure, failures)
    client_log(client, MESSAGE_ERROR, problem_text(&self->arena, failure));
  take_back_edits(self);
  self->is_applied = false;
  self->message = refusal(&self->arena, failures->items);
}

PendingEdit *port_edit_new(LspCall *call, Str label, bool is_saved_at_once) {
  static const EditSteps STEPS = {prepare, write_port, conclude};
  PendingEdit *self = pending_edit_new(call, &STEPS, label);
  if (!self) return NULL;
  PortEdit *port = self->command = ARENA_NEW(&self->arena, PortEdit);
  port->is_saved_at_once = is_saved_at_once;
  return self;
}

static void check_writable(Str path, Str checked, Problem *failure) {
  int err = file_check_writable(checked);
  if (err < 0 && err != UV_ENOENT)
    *failure = (Problem){path, .message = str_from(file_error_text(err))};
}

/* Finds the usual obstacles before any document is edited. The client's saves may fail too. */
static Problem find_obstacle(const PortEdit *port) {
  Problem failure = {0};
  VEC_EACH (const Change, change, &port->written)
    check_writable(change->path, path_folder(change->path), &failure);
  VEC_EACH (const EditedFile, file, &port->edited)
    if (port->is_saved_at_once) check_writable(file->record.path, file->record.path, &failure);
  return failure;
}

void port_edit_send(PendingEdit *self, LspCall *call, const Tally *left, Str remark) {
  PortEdit *port = self->command;
  Problem obstacle = find_obstacle(port);
  if (obstacle.message.len) {
    call_fail(call, ERROR_REQUEST_FAILED, "%s", refusal(call->arena, &obstacle).ptr);
    pending_edit_free(self);
    return;
  }
  port->left = *left;
  port->remark = str_copy(&self->arena, remark);
  describe(self); /* for the case that there is nothing to do */
  pending_edit_send(self, call);
}
