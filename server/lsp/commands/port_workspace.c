/* Ports whole folders in one edit, to the bytes that `hipls port --write FOLDER` gives. */
#include "base/path.h"
#include "lsp/commands/background_job.h"
#include "lsp/commands/handlers.h"
#include "lsp/commands/port_edit.h"
#include "lsp/documents/tally.h"
#include "port/planner.h"
#include "port/unported.h"
#include "port/write/editor_text.h"
#include "project/files/files.h"

typedef struct {
  Plan plan;
  Plan safe; /* made only for the files that the server must write, where nobody can confirm */
  UnportedVec unported;
} FolderPlan;

typedef struct {
  VEC(FolderPlan) folders;
  Map files; /* by path */
  Tally left;
  bool with_review;
  RepairResult compiled;
} Port;

static void *count_left(void *port, Arena *scratch, Arena *kept, const FileResult *ported) {
  (void)port;
  if (!ported->analysis) return NULL;
  Tally *left = ARENA_NEW(kept, Tally);
  *left = tally_after(scratch, &ported->change.patch, ported->analysis);
  return left;
}

static void add_left(void *port, const FileSetItem *file, void *left) {
  (void)file;
  tally_add(&((Port *)port)->left, left);
}

/* The server writes such a file, so nobody can confirm an edit in it. */
static bool is_raw(const Change *change) {
  return change->utf16.len || text_is_raw(change->before);
}

static bool has_raw_reviews(const Plan *plan) {
  VEC_EACH (const Change, change, &plan->changes)
    if (change->needs_review && is_raw(change)) return true;
  return false;
}

static Port *plan_folders(FolderWork *work, bool compiles) {
  Arena *arena = work->arena;
  Port *self = ARENA_NEW(arena, Port);
  self->with_review = work->request.with_review;
  PlanRequest request = work->request, safe = {.progress = request.progress};
  request.watcher = (Watcher){self, count_left, add_left};
  VEC_EACH (const Str, folder, &work->folders) {
    FileSet file_set = {0};
    if (!folder_work_add_files(work, &file_set, *folder)) break;
    RepairResult compiled = compiles ? folder_work_compile(work, &file_set) : (RepairResult){0};
    if (compiled.was_cancelled) break;
    repair_result_add(&self->compiled, &compiled);
    FolderPlan planned = {plan_port(arena, &file_set, &request)};
    if (has_raw_reviews(&planned.plan)) planned.safe = plan_port(arena, &file_set, &safe);
    planned.unported = unported_files(arena, &file_set, request.jobs);
    VEC_EACH (const Problem, problem, &file_set.problems)
      VEC_PUSH(arena, &planned.plan.skipped, *problem);
    VEC_PUSH(arena, &self->folders, planned);
    VEC_EACH (const FileSetItem, file, &file_set.files) map_add(arena, &self->files, file->path);
  }
  return self;
}

static void *plan_checked(FolderWork *work) { return plan_folders(work, true); }

static void *plan_unchecked(FolderWork *work) {
  Port *self = plan_folders(work, false);
  self->compiled.unavailable = STR("The command asked for a port of the text alone.");
  return self;
}

/* A file that the server writes is compared when it is written. */
static bool still_applies(Client *client, const Change *change) {
  const Document *open = document_with_path(client, change->path);
  if (change->is_new) return file_info(change->path).type == FILE_MISSING;
  if (open) return str_eq(text_bytes(open->text), change->before);
  if (client->leaves_closed_files && !change->needs_review) return true;
  Str bytes;
  bool is_same = file_read(&client->scratch, change->path, &bytes) == 0 &&
                 str_eq(bytes, change_bytes_before(change));
  arena_reset(&client->scratch);
  return is_same;
}

static bool is_current(Client *client, const void *port) {
  const Port *self = port;
  VEC_EACH (const FolderPlan, folder, &self->folders)
    VEC_EACH (const Change, change, &folder->plan.changes)
      if (!still_applies(client, change)) return false;
  return true;
}

static const Change *find_change(const Plan *plan, Str path) {
  VEC_EACH (const Change, change, &plan->changes)
    if (str_eq(change->path, path)) return change;
  return NULL;
}

static void add_plan(LspCall *call, PendingEdit *edit, const FolderPlan *folder, Tally *left) {
  const Plan *plan = &folder->plan;
  VEC_EACH (const Change, planned, &plan->changes) {
    Document *open = document_with_path(call->client, planned->path);
    bool is_unconfirmable = planned->needs_review && !open && is_raw(planned);
    const Change *change = is_unconfirmable ? find_change(&folder->safe, planned->path) : planned;
    size_t made = change ? change->fixes : 0;
    if (made < planned->fixes) left->review += planned->fixes - made;
    if (change) port_edit_add(edit, change, open);
  }
  ProblemVec unported = unported_notes(call->arena, &folder->unported);
  VEC_EACH (const Problem, problem, &plan->skipped)
    client_log(call->client, MESSAGE_WARNING, problem_text(call->arena, problem));
  VEC_EACH (const Problem, note, &unported)
    client_log(call->client, MESSAGE_WARNING, problem_text(call->arena, note));
  VEC_EACH (const Problem, note, &plan->notes)
    client_log(call->client, MESSAGE_INFO, problem_text(call->arena, note));
}

static Str remark_on(LspCall *call, const Port *self) {
  StrBuf text = {call->arena};
  size_t skipped = 0, unported = 0;
  VEC_EACH (const FolderPlan, folder, &self->folders) {
    skipped += folder->plan.skipped.len;
    unported += folder->unported.len;
  }
  if (skipped)
    strbuf_format(&text, " Skipped %s; the log says why.",
                  str_count(text.arena, skipped, "file", "files").ptr);
  if (unported)
    strbuf_format(
        &text, " %s not ported; the log says why.",
        str_count(text.arena, unported, "file uses CUDA and is", "files use CUDA and are").ptr);
  if (!self->with_review && str_is(json_str(json_at(call->params, "fixes")), "all"))
    strbuf_add(&text, STR(" This editor cannot confirm fixes that need review, so only the safe "
                          "fixes were made. Apply the others one at a time, as code actions."));
  strbuf_format(&text, " %s", repair_result_text(text.arena, &self->compiled).ptr);
  return strbuf_str(&text);
}

/* Lists the open files whose unsaved edits the client would save along with the port. */
static void find_unsaved(LspCall *call, const Port *self, PendingEdit *edit) {
  StrBuf names = {call->arena};
  VEC_EACH (const FolderPlan, folder, &self->folders)
    VEC_EACH (const Change, change, &folder->plan.changes) {
      const Document *open = document_with_path(call->client, change->path);
      Str bytes;
      if (!open || (file_read(call->arena, open->path, &bytes) == 0 &&
                    editor_text_is_saved(call->arena, change->before, bytes)))
        continue;
      VEC_PUSH(&edit->arena, &edit->unsaved, str_copy(&edit->arena, open->uri));
      strbuf_format(&names, "%s%.*s", names.len ? ", " : "", STR_ARG(path_name(open->path)));
    }
  edit->message = str_format(&edit->arena, "The port will also save your unsaved edits in %s.",
                             strbuf_str(&names).ptr);
}

static void send_port(LspCall *call, const void *port, Arena *arena) {
  const Port *self = port;
  Tally left = self->left;
  VEC_EACH (Document *const, open, &call->client->documents) {
    if (!map_get(&self->files, (*open)->path)) continue;
    if (self->compiled.units == self->compiled.unchecked)
      tally_add_findings(&left, &(*open)->compiler_findings.findings);
    if (!(*open)->is_out_of_step) continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s: %s", (*open)->path.ptr, document_obstacle(*open));
    return;
  }
  PendingEdit *edit = port_edit_new(call, STR("Port the workspace to HIP"), true);
  if (!edit) return;
  if (json_is_true(json_at(call->params, "ifSaved"))) find_unsaved(call, self, edit);
  if (edit->unsaved.len) {
    pending_edit_send(edit, call);
    return;
  }
  edit->adopted = *arena;
  *arena = (Arena){0};
  VEC_EACH (const FolderPlan, folder, &self->folders) add_plan(call, edit, folder, &left);
  port_edit_send(edit, call, &left, remark_on(call, self));
}

void execute_port_workspace(LspCall *call) {
  static const FolderTask CHECKED = {"Porting to HIP", plan_checked, is_current, send_port, true};
  static const FolderTask UNCHECKED = {"Porting to HIP", plan_unchecked, is_current, send_port};
  PortRequest request = {0};
  if (port_edit_read_fixes(call, &request) && pending_edit_is_possible(call, true))
    folder_job_start(call, json_is_false(json_at(call->params, "verify")) ? &UNCHECKED : &CHECKED,
                     request.with_review && client_confirms_edits(call->client));
}
