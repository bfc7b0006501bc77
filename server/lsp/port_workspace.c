/* Ports whole folders in one edit, to the bytes that `hipls port --write FOLDER` gives. */
#include "base/path.h"
#include "engine/support.h"
#include "lsp/handlers.h"
#include "lsp/porting.h"
#include "lsp/status.h"
#include "project/files.h"
#include "protocol/uri.h"

typedef struct {
  LspCall *call;
  Delivery *delivery;
  PortRequest request;
  Map done; /* paths, as folders may hold each other */
  size_t skipped;

  /* Of the present folder. */
  Str folder, support_path;
  StrVec supports;
} Port;

static Document *fetch(Client *client, Str path, Str folder) {
  const Document *open = document_with_path(client, path);
  Document *document = open ? document_copy(open) : document_load(client, path);
  document->workspace = folder;
  return document;
}

static void port_document(Port *self, Arena *scratch, Document *document) {
  Arena *arena = self->call->arena;
  const Analysis *analysis = document_plain_analysis(document);
  PortRequest safe_request = {
      .support_header = path_relative(scratch, path_folder(document->path), self->support_path)};
  PortRequest request = self->request;
  request.support_header = safe_request.support_header;
  bool with_review = request.with_review && !document->is_raw;
  Patch safe = patch_port(scratch, analysis, &safe_request);
  Patch patch = with_review ? patch_port(scratch, analysis, &request) : safe;
  delivery_edit(self->delivery, document, &patch, with_review ? &safe : NULL);
  self->delivery->fixed += patch.applied.len;
  self->delivery->left += porting_count_left(scratch, &patch, analysis);
  VEC_EACH (const Str, name, &patch.supports)
    if (!strvec_contains(&self->supports, *name))
      VEC_PUSH(arena, &self->supports, str_copy(arena, *name));
}

/* Returns what stands in the way, or nothing. */
static Str add_support_header(Port *self) {
  Arena *arena = self->call->arena;
  Client *client = self->call->client;
  Str path = self->support_path, obstacle = STR("");
  if (!document_with_path(client, path) && file_info(path).type == FILE_MISSING) {
    delivery_create(self->delivery, path, support_header_text(arena, STR(""), &self->supports));
    return obstacle;
  }
  Document *header = fetch(client, path, self->folder);
  Str existing = text_bytes(header->text);
  Str added = str_skip(support_header_text(arena, existing, &self->supports), existing.len);
  uint32_t end = (uint32_t)existing.len;
  Patch patch = {0};
  if (added.len) VEC_PUSH(arena, &patch.edits, (TextEdit){{end, end}, added});
  if (document_obstacle(header))
    obstacle = str_format(arena, "%s: %s", path.ptr, document_obstacle(header));
  else
    delivery_edit(self->delivery, header, &patch, NULL);
  document_free(header);
  return obstacle;
}

/* Returns what stands in the way, or nothing. */
static Str port_folder(Port *self, Str folder) {
  Arena *arena = self->call->arena, scratch = {0};
  Client *client = self->call->client;
  Str obstacle = STR("");
  self->folder = folder;
  self->support_path = path_resolve(arena, folder, STR(SUPPORT_HEADER));
  self->supports = (StrVec){0};
  VEC_EACH (const WorkspaceFile, file, &client->workspace.files) {
    if (obstacle.len || !path_is_within(file->path, folder) ||
        str_eq(file->path, self->support_path) || !map_add(arena, &self->done, file->path))
      continue;
    Document *document = fetch(client, file->path, folder);
    obstacle = configuration_obstacle(arena, document_project(document));
    if (document_obstacle(document)) {
      client_log(client, MESSAGE_WARNING,
                 str_format(&scratch, "%s: %s", file->path.ptr, document_obstacle(document)));
      self->skipped++;
    } else {
      port_document(self, &scratch, document);
    }
    document_free(document);
    arena_reset(&scratch);
  }
  arena_release(&scratch);
  return obstacle.len || self->supports.len == 0 ? obstacle : add_support_header(self);
}

/* Empty, having failed the call, if there are none. */
static StrVec chosen_folders(LspCall *call) {
  const StrVec *all = &call->client->workspace.folders;
  Str uri = json_str(json_at(call->params, "uri")), path = uri_to_path(call->arena, uri);
  bool names_folder = path.len && file_info(path).type == FILE_FOLDER;
  StrVec chosen = {0};
  VEC_EACH (const Str, folder, all)
    if (uri.len == 0 || (path.len && path_is_within(path, *folder)))
      VEC_PUSH(call->arena, &chosen, names_folder ? path : *folder);
  VEC_SORT(&chosen, compare_strs);
  if (all->len == 0)
    call_fail(call, ERROR_REQUEST_FAILED, "no folder is open; open one, or port the file");
  else if (chosen.len == 0)
    call_fail(call, ERROR_REQUEST_FAILED, "%s is outside the workspace", uri.ptr);
  return chosen;
}

static Str remark_on(const Port *self, bool wanted_review) {
  StrBuf text = {self->call->arena};
  if (self->skipped)
    strbuf_format(&text, " Skipped %s; the log says why.",
                  counted(text.arena, self->skipped, "file", "files").ptr);
  if (wanted_review && !self->request.with_review)
    strbuf_add(&text, STR(" This editor cannot confirm fixes that need review, so they are left."));
  return strbuf_str(&text);
}

void execute_port_workspace(LspCall *call) {
  if (!call->has_waited) workspace_look_again(call->client);
  if (workspace_defers(call, execute_port_workspace)) return;
  Port self = {call};
  StrVec folders = chosen_folders(call);
  if (folders.len == 0 || !porting_read_fixes(call, &self.request)) return;
  bool wanted_review = self.request.with_review;
  self.request.with_review &= edit_set_can_confirm(call->client);
  self.delivery = porting_begin(call, STR("Port the workspace to HIP"));
  if (!self.delivery) return;
  VEC_EACH (const Str, folder, &folders) {
    Str obstacle = port_folder(&self, *folder);
    if (obstacle.len == 0) continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s", obstacle.ptr);
    delivery_free(self.delivery);
    return;
  }
  porting_finish(self.delivery, call, remark_on(&self, wanted_review));
}
