/* Ports whole folders in one edit, to the bytes that `hipls port --write FOLDER` gives. */
#include "lsp/folders.h"
#include "lsp/handlers.h"
#include "lsp/porting.h"
#include "lsp/status.h"

typedef struct {
  LspCall *call;
  Delivery *delivery;
  bool with_review;
  size_t skipped;
} Port;

static const Change *find_change(const Plan *plan, Str path) {
  VEC_EACH (const Change, change, &plan->changes)
    if (str_eq(change->path, path)) return change;
  return NULL;
}

static void add_plan(Port *self, Arena *arena, const Tree *tree) {
  Client *client = self->call->client;
  Plan plan = plan_port(arena, tree, &(PlanRequest){.with_review = self->with_review}), safe = {0};
  bool has_safe = false;
  VEC_EACH (const Change, planned, &plan.changes) {
    const Change *change = planned;
    Document *open = document_with_path(client, change->path);
    /* What the server must write, nobody can confirm. */
    if (change->needs_review && !open && text_is_raw(change->before)) {
      if (!has_safe) safe = plan_port(arena, tree, &(PlanRequest){0});
      has_safe = true;
      change = find_change(&safe, change->path);
    }
    if (change) delivery_add(self->delivery, change, open);
  }
  VEC_EACH (const Problem, problem, &plan.skipped)
    client_log(client, MESSAGE_WARNING, problem_text(arena, problem));
  VEC_EACH (const Problem, note, &plan.notes)
    client_log(client, MESSAGE_INFO, problem_text(arena, note));
  self->skipped += plan.skipped.len;
  self->delivery->ported_files += plan.changed;
  self->delivery->fixed += plan.fixes;
  self->delivery->left += plan.left;
}

static bool port_folder(Port *self, Str folder) {
  Arena arena = {0};
  Tree tree = {0};
  bool is_possible = folders_add_to_tree(self->call, &arena, &tree, folder);
  if (is_possible) add_plan(self, &arena, &tree);
  arena_release(&arena);
  return is_possible;
}

static Str remark_on(const Port *self, bool wanted_review) {
  StrBuf text = {self->call->arena};
  if (self->skipped)
    strbuf_format(&text, " Skipped %s; the log says why.",
                  counted(text.arena, self->skipped, "file", "files").ptr);
  if (wanted_review && !self->with_review)
    strbuf_add(&text, STR(" This editor cannot confirm fixes that need review, so they are left."));
  return strbuf_str(&text);
}

void execute_port_workspace(LspCall *call) {
  StrVec folders = folders_chosen(call);
  PortRequest request = {0};
  if (folders.len == 0 || !porting_read_fixes(call, &request)) return;
  Port self = {call, delivery_new(call, DELIVERS_PORT, STR("Port the workspace to HIP")),
               request.with_review && edit_set_can_confirm(call->client)};
  if (!self.delivery) return;
  VEC_EACH (const Str, folder, &folders) {
    if (port_folder(&self, *folder)) continue;
    delivery_free(self.delivery);
    return;
  }
  porting_finish(self.delivery, call, remark_on(&self, request.with_review));
}
