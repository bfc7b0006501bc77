#include "lsp/documents/workspace.h"

#include "base/path.h"
#include "lsp/documents/file_list.h"
#include "lsp/edits/port_history.h"
#include "lsp/features/diagnostics.h"
#include "lsp/session/deferred_reply.h"
#include "lsp/session/handlers.h"
#include "model/parsed_file.h"
#include "protocol/uri.h"

/*
 * Not every client reports changes on disk, so the server looks too: for 1% of the time at most,
 * and only while the editor is in use.
 */
enum { POLL_MS = 2000, POLL_SHARE = 100, IN_USE_MS = 5 * 60 * 1000 };
enum { SETTLE_MS = 150 };

/* The first index of so many files shows its progress; a later one must also be slow. */
enum { WORTH_PROGRESS = 50, SLOW_INDEX_MS = 1500 };

/* How many sources are read in search of CUDA, where no file's name gives it away. */
enum { MOST_PROBES = 5000 };

void workspace_release(Workspace *self) { arena_release(&self->arena); }

static int compare_with_file(const void *path, const void *file) {
  return str_compare(*(const Str *)path, ((const WorkspaceFile *)file)->path);
}

static WorkspaceFile *find_file(const WorkspaceFileVec *files, Str path) {
  if (files->len == 0) return NULL;
  return bsearch(&path, files->items, files->len, sizeof *files->items, compare_with_file);
}

WorkspaceFile *workspace_file(const Client *client, Str path) {
  return find_file(&client->workspace.files, path);
}

Document *workspace_load(Client *client, const WorkspaceFile *file) {
  Document *document = document_load(client, file->path);
  document->workspace = file->folder;
  return document;
}

static void mark_stale(Client *client, WorkspaceFile *file) {
  Workspace *self = &client->workspace;
  size_t index = (size_t)(file - self->files.items);
  if (self->stale_count == 0) self->stale_since = uv_now(client->server->loop);
  self->stale_count += !file->is_stale;
  file->is_stale = true;
  if (index < self->first_stale) self->first_stale = index;
  scheduler_wake(client);
}

void workspace_invalidate(Client *client) {
  VEC_EACH (WorkspaceFile, file, &client->workspace.files) mark_stale(client, file);
}

static void activate(Client *client) {
  if (client->workspace.is_active) return;
  client->workspace.is_active = true;
  workspace_invalidate(client);
  workspace_note_activity(client);
  if (client->can.watcher_registration && client->workspace.folders.len)
    connection_request(
        client->connection, "client/registerCapability",
        STR("{\"registrations\":[{\"id\":\"files\","
            "\"method\":\"workspace/didChangeWatchedFiles\",\"registerOptions\":{"
            "\"watchers\":[{\"globPattern\":\"**/*.{cu,cuh,hip,c,cc,cpp,cxx,cppm,ixx,mpp,h,hh,"
            "hpp,hxx,inl,inc,ipp,tpp,cmake,mk,tsv}\"},{\"globPattern\":\"**/{"
            ".hipls.json,compile_commands.json,compile_flags.txt,.gitignore,"
            "CMakeLists.txt,Makefile,setup.py}\"}]}}]}"),
        NULL, NULL);
}

static bool is_gpu_file(Str path) { return str_in(path_extension(path), "cu cuh hip"); }

static bool is_header(Str path) {
  return is_source_path(path) && file_kind(path) >= FILE_DEVICE_HEADER;
}

void workspace_note_document(Document *document) {
  if (document->client->workspace.is_active || document->language == LANGUAGE_NONE) return;
  if (document->tally.findings || is_gpu_file(document->path) ||
      str_contains(text_bytes(document->text), STR("hip/hip_")))
    activate(document->client);
}

static void look_now(uv_timer_t *timer);

static void poll_later(Client *client) {
  Workspace *self = &client->workspace;
  if (self->is_active && client->phase == PHASE_RUNNING &&
      !uv_is_active((uv_handle_t *)&self->timer) &&
      uv_now(client->server->loop) - self->last_activity < IN_USE_MS)
    uv_timer_start(&self->timer, look_now, POLL_MS + self->listing_ms * POLL_SHARE, 0);
}

static void take_listing(Client *client, FileList listing) {
  Workspace *self = &client->workspace;
  WorkspaceFileVec earlier = self->files;
  Arena earlier_arena = self->arena;
  self->files = listing.files;
  self->arena = listing.arena;
  self->first_stale = self->stale_count = 0;
  bool has_new_files = false, has_lost_files = false, has_gpu_files = false;
  VEC_EACH (WorkspaceFile, file, &self->files) {
    const WorkspaceFile *known = find_file(&earlier, file->path);
    has_new_files |= !known;
    has_gpu_files |= is_gpu_file(file->path);
    if (!known || known->is_stale || known->stamp != file->stamp) mark_stale(client, file);
    if (!known) continue;
    file->tally = known->tally;
    file->diagnostics_hash = known->diagnostics_hash;
  }
  VEC_EACH (const WorkspaceFile, file, &earlier) {
    if (workspace_file(client, file->path)) continue;
    has_lost_files = true;
    if (file->diagnostics_hash && !document_with_path(client, file->path))
      diagnostics_clear(client, file->path);
  }
  arena_release(&earlier_arena);
  if (self->has_files && (has_new_files || has_lost_files)) configuration_rescan(client);
  if (has_gpu_files) activate(client);
  history_refresh(client);
  self->has_files = true;
  self->is_listing = false;
  self->listing_ms = listing.took_ms;
  if (self->needs_listing) workspace_look_again(client);
  poll_later(client);
  scheduler_wake(client);
}

static void look_now(uv_timer_t *timer) {
  Client *client = timer->data;
  Workspace *self = &client->workspace;
  if (client->phase != PHASE_RUNNING || self->is_listing) return;
  if (client->scheduler.is_typing && !self->needs_listing) {
    poll_later(client);
    return;
  }
  configuration_check_disk(client);
  uv_timer_stop(timer);
  self->needs_listing = false;
  self->is_listing = true;
  file_list_start(client, take_listing);
}

void workspace_look_again(Client *client) {
  Workspace *self = &client->workspace;
  if (!self->has_started || client->phase != PHASE_RUNNING) return;
  self->needs_listing = true;
  uv_timer_start(&self->timer, look_now, pending_awaits_index(client) ? 0 : SETTLE_MS, 0);
}

void workspace_start(Client *client) {
  client->workspace.has_started = true;
  workspace_look_again(client);
}

void workspace_note_activity(Client *client) {
  client->workspace.last_activity = uv_now(client->server->loop);
  poll_later(client);
}

static void note_change(Client *client, Str path) {
  if (client->workspace.is_active || is_gpu_file(path)) workspace_look_again(client);
}

void workspace_note_save(Client *client, Str path) {
  /* The index read it from the buffer, so no project will find that the file has changed. */
  if (client->workspace.is_active && is_header(path)) workspace_invalidate(client);
  note_change(client, path);
}

void workspace_note_close(Client *client, Str path) {
  WorkspaceFile *file = workspace_file(client, path);
  scheduler_wake(client);
  if (!file) return;
  file->diagnostics_hash = 0;
  mark_stale(client, file);
}

void workspace_add_folder(Client *client, Str path) {
  StrVec *folders = &client->workspace.folders;
  if (!path_is_absolute(path)) return;
  path = path_resolve(&client->scratch, STR(""), path);
  if (!strvec_contains(folders, path))
    VEC_PUSH(&client->arena, folders, str_copy(&client->arena, path));
}

static Str path_of_item(LspCall *call, const json_t *list, size_t index) {
  return uri_to_path(call->arena, json_str(json_at(json_array_get(list, index), "uri")));
}

void on_did_change_folders(LspCall *call) {
  StrVec *folders = &call->client->workspace.folders;
  const json_t *removed = json_at(call->params, "event.removed");
  for (size_t i = 0; i < json_array_size(removed); i++) {
    Str path = path_of_item(call, removed, i);
    size_t kept = 0;
    VEC_EACH (const Str, folder, folders)
      if (!str_eq(*folder, path)) folders->items[kept++] = *folder;
    folders->len = kept;
  }
  const json_t *added = json_at(call->params, "event.added");
  for (size_t i = 0; i < json_array_size(added); i++)
    workspace_add_folder(call->client, path_of_item(call, added, i));
  workspace_look_again(call->client);
}

void on_did_change_files(LspCall *call) {
  const json_t *changes = json_at(call->params, "changes");
  configuration_check_disk_if_due(call->client);
  for (size_t i = 0; i < json_array_size(changes); i++) {
    Str path = path_of_item(call, changes, i);
    bool is_lock_file = str_starts_with(path_name(path), STR(".#"));
    if (!is_lock_file) note_change(call->client, path);
  }
}

/* Spares a project that has no CUDA the analysis of every file. */
static bool may_use_gpu(Str text) {
  static const char *const SIGNS[] = {"cuda", "CUDA", "<cu", "hip/", "__global__", "__device__"};
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    if (str_contains(text, str_from(SIGNS[i]))) return true;
  return false;
}

static void index_file(Client *client, WorkspaceFile *file) {
  const Workspace *self = &client->workspace;
  if (document_with_path(client, file->path) ||
      (!self->is_active && file - self->files.items >= MOST_PROBES &&
       language_of(file->path) == LANGUAGE_SOURCE))
    return;
  Document *document = workspace_load(client, file);
  document->diagnostics_hash = file->diagnostics_hash;
  if (client->workspace.is_active || may_use_gpu(text_bytes(document->text)))
    diagnostics_publish(document);
  file->tally = document->tally;
  file->diagnostics_hash = document->diagnostics_hash;
  document_free(document);
}

static bool is_progress_due(const Client *client) {
  const Workspace *self = &client->workspace;
  if (!self->is_active || self->progress) return self->is_active;
  return self->stale_count >= WORTH_PROGRESS &&
         (!self->was_indexed || uv_now(client->server->loop) - self->stale_since > SLOW_INDEX_MS);
}

static void report_progress(Client *client) {
  Workspace *self = &client->workspace;
  if (!self->progress) self->progress = progress_bar_begin(client, "Indexing CUDA", NULL, NULL);
  if (self->stale_count > self->progress_total) self->progress_total = self->stale_count;
  progress_bar_report(self->progress, self->progress_total - self->stale_count,
                      self->progress_total);
}

void workspace_end_progress(Client *client) {
  Workspace *self = &client->workspace;
  progress_bar_end(self->progress);
  self->progress = NULL;
  self->progress_total = 0;
}

bool workspace_index_one(Client *client) {
  Workspace *self = &client->workspace;
  if (self->stale_count == 0) return false;
  if (is_progress_due(client)) report_progress(client);
  while (!self->files.items[self->first_stale].is_stale) self->first_stale++;
  WorkspaceFile *file = &self->files.items[self->first_stale];
  file->is_stale = false;
  self->stale_count--;
  index_file(client, file);
  return true;
}

bool workspace_is_indexing(const Client *client) {
  return !client->workspace.has_files || client->workspace.stale_count > 0;
}

bool workspace_defers(LspCall *call, Handler *handler) {
  if (!pending_defer(call, handler, STR(""))) return false;
  const Workspace *self = &call->client->workspace;
  if (self->needs_listing || !self->has_started) workspace_start(call->client);
  scheduler_wake(call->client);
  return true;
}

void workspace_finish(Client *client) {
  Workspace *self = &client->workspace;
  workspace_end_progress(client);
  self->was_indexed |= self->is_active && self->has_files;
  if (!self->is_listing && !self->needs_listing && pending_resume_after_index(client))
    scheduler_wake(client);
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
