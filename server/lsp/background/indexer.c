#include "lsp/background/indexer.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/progress_bar.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/file_list.h"
#include "lsp/documents/port_history.h"
#include "lsp/requests/deferred_reply.h"

/* The first index of so many files shows its progress; a later one must also be slow. */
enum { WORTH_PROGRESS = 50, SLOW_INDEX_MS = 1500 };

/* How many sources are read in search of CUDA, where no file's name gives it away. */
enum { MOST_PROBES = 5000 };

static void take_listing(Client *client, FileList listing) {
  Workspace *self = &client->workspace;
  WorkspaceFileVec earlier = self->files;
  Arena earlier_arena = self->arena;
  self->files = listing.files;
  self->arena = listing.arena;
  self->first_stale = self->stale_count = 0;
  bool has_new_files = false, has_lost_files = false, has_gpu_files = false;
  VEC_EACH (WorkspaceFile, file, &self->files) {
    const WorkspaceFile *known = workspace_files_find(&earlier, file->path);
    has_new_files |= !known;
    has_gpu_files |= is_gpu_file(file->path);
    if (!known || known->is_stale || known->stamp != file->stamp)
      workspace_mark_stale(client, file);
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
  if (self->has_files && (has_new_files || has_lost_files)) reload_file_lists(client);
  if (has_gpu_files) workspace_activate(client);
  history_refresh(client);
  self->has_files = true;
  self->is_listing = false;
  self->listing_ms = listing.took_ms;
  if (self->needs_listing) workspace_look_again(client);
  workspace_poll_later(client);
  scheduler_wake(client);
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

void indexer_end_progress(Client *client) {
  Workspace *self = &client->workspace;
  progress_bar_end(self->progress);
  self->progress = NULL;
  self->progress_total = 0;
}

bool indexer_step(Client *client) {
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

void indexer_finish(Client *client) {
  Workspace *self = &client->workspace;
  indexer_end_progress(client);
  self->was_indexed |= self->is_active && self->has_files;
  if (!self->is_listing && !self->needs_listing && pending_resume_after_index(client))
    scheduler_wake(client);
}
