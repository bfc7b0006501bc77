#include "lsp/documents/workspace.h"

#include "base/path.h"

void workspace_release(Workspace *self) { arena_release(&self->arena); }

static int compare_with_file(const void *path, const void *file) {
  return str_compare(*(const Str *)path, ((const WorkspaceFile *)file)->path);
}

WorkspaceFile *workspace_files_find(const WorkspaceFileVec *files, Str path) {
  if (files->len == 0) return NULL;
  return bsearch(&path, files->items, files->len, sizeof *files->items, compare_with_file);
}

WorkspaceFile *workspace_file(const Client *client, Str path) {
  return workspace_files_find(&client->workspace.files, path);
}

void workspace_file_take_results(WorkspaceFile *self, const WorkspaceFile *other) {
  self->tally = other->tally;
  self->diagnostics_hash = other->diagnostics_hash;
  self->most_diagnostics = other->most_diagnostics;
  self->shown_diagnostics = other->shown_diagnostics;
}

Document *workspace_load(Client *client, const WorkspaceFile *file) {
  Document *document = document_load(client, file->path);
  document->workspace = file->folder;
  return document;
}

void workspace_add_folder(Client *client, Str path) {
  StrVec *folders = &client->workspace.folders;
  if (!path_is_absolute(path)) return;
  path = path_resolve(&client->scratch, STR(""), path);
  if (!strvec_contains(folders, path))
    VEC_PUSH(&client->arena, folders, str_copy(&client->arena, path));
}

bool workspace_is_indexing(const Client *client) {
  const Workspace *self = &client->workspace;
  return !self->has_files || self->stale_count > 0 || self->is_analysing;
}

static int compare_members(const void *a, const void *b) {
  return str_compare(((const Member *)a)->name, ((const Member *)b)->name);
}

MemberVec workspace_members(Arena *arena, Client *client) {
  MemberVec members = {0};
  VEC_EACH (Document *const, each, &client->documents) {
    Document *open = *each;
    if (open->tally.findings)
      VEC_PUSH(arena, &members,
               (Member){open, workspace_file(client, open->path),
                        open->path.len ? open->path : open->uri, open->tally});
  }
  VEC_EACH (const WorkspaceFile, file, &client->workspace.files)
    if (file->tally.findings && !document_with_path(client, file->path))
      VEC_PUSH(arena, &members, (Member){NULL, file, file->path, file->tally});
  VEC_SORT(&members, compare_members);
  return members;
}
