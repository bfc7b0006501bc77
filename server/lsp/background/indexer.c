#include "lsp/background/indexer.h"

#include "lsp/background/dependents.h"
#include "lsp/background/diagnostics.h"
#include "lsp/background/index_batch.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/progress_bar.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/file_list.h"
#include "lsp/documents/port_history.h"
#include "lsp/requests/deferred_reply.h"

/* The first index of so many files shows its progress; a later one must also be slow. */
enum { WORTH_PROGRESS = 50, SLOW_INDEX_MS = 1500 };

static void end_listing(Client *client) {
  client->workspace.is_listing = false;
  if (client->workspace.needs_listing) workspace_look_again(client);
  workspace_poll_later(client);
  scheduler_wake(client);
}

static void note_path(ListingChanges *changes, StrVec *paths, Str path) {
  VEC_PUSH(&changes->arena, paths, str_copy(&changes->arena, path));
}

/* Carries the results over to the workspace's new files, and marks the changed ones stale. */
static ListingChanges compare_listings(Client *client, const WorkspaceFileVec *earlier) {
  Workspace *self = &client->workspace;
  ListingChanges changes = {0};
  VEC_EACH (WorkspaceFile, file, &self->files) {
    const WorkspaceFile *known = workspace_files_find(earlier, file->path);
    if (!known || known->is_stale || known->stamp != file->stamp)
      workspace_mark_stale(client, file);
    if (!known && self->has_files) note_path(&changes, &changes.came_or_went, file->path);
    if (!known) continue;
    if (known->stamp != file->stamp) note_path(&changes, &changes.rewritten, file->path);
    workspace_file_take_results(file, known);
  }
  VEC_EACH (const WorkspaceFile, file, earlier) {
    if (workspace_file(client, file->path)) continue;
    note_path(&changes, &changes.came_or_went, file->path);
    self->shown_diagnostics -= file->shown_diagnostics;
    if (file->diagnostics_hash && !document_with_path(client, file->path))
      diagnostics_clear(client, file->path);
  }
  return changes;
}

static void take_listing(Client *client, FileList listing) {
  Workspace *self = &client->workspace;
  WorkspaceFileVec earlier = self->files;
  Arena earlier_arena = self->arena;
  self->files = listing.files;
  self->arena = listing.arena;
  self->first_stale = self->stale_count = 0;
  ListingChanges changes = compare_listings(client, &earlier);
  arena_release(&earlier_arena);
  if (changes.came_or_went.len) reload_open_file_lists(client);
  /* A rule may have read a file that the open one does not include. */
  if (changes.rewritten.len) documents_invalidate(client);
  for (size_t i = 0; i < self->files.len && !self->is_active; i++)
    if (is_gpu_file(self->files.items[i].path)) workspace_activate(client);
  history_refresh(client);
  self->has_files = true;
  self->listing_ms = listing.took_ms;
  dependents_mark_stale(client, changes, end_listing);
}

void indexer_look_at_disk(uv_timer_t *timer) {
  Client *client = timer->data;
  Workspace *self = &client->workspace;
  if (client->phase != PHASE_RUNNING || self->is_listing) return;
  if (client->scheduler.is_typing && !self->needs_listing) {
    workspace_poll_later(client);
    return;
  }
  reload_changes(client);
  uv_timer_stop(timer);
  self->needs_listing = false;
  self->is_listing = true;
  file_list_start(client, take_listing);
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

void indexer_end_progress(Client *client) {
  Workspace *self = &client->workspace;
  progress_bar_end(self->progress);
  self->progress = NULL;
  self->progress_total = 0;
}

bool indexer_step(Client *client) {
  Workspace *self = &client->workspace;
  if (self->is_analysing) return true;
  if (self->stale_count == 0) return false;
  if (is_progress_due(client)) report_progress(client);
  index_batch_start(client);
  return true;
}

void indexer_finish(Client *client) {
  Workspace *self = &client->workspace;
  indexer_end_progress(client);
  self->was_indexed |= self->is_active && self->has_files;
  if (!self->is_listing && !self->needs_listing && pending_resume_after_index(client))
    scheduler_wake(client);
}
