#include "lsp/background/index_batch.h"

#include "base/path.h"
#include "lsp/background/diagnostics.h"
#include "lsp/background/index_thread.h"
#include "lsp/background/watcher.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/workspace.h"
#include "project/index/dependencies.h"

#include <assert.h>

enum { BATCH_FILES = 16 };

/* How many sources are read in search of CUDA, where no file's name gives it away. */
enum { MOST_PROBES = 5000 };

/* Once closed files show MANY_IN_WORKSPACE diagnostics, each further one shows only its gravest. */
enum { MOST_IN_CLOSED_FILE = 100, MANY_IN_WORKSPACE = 5000 };

typedef struct {
  WorkspaceFile file; /* a copy, which gets the results */
  Str diagnostics;
  bool shows_gpu;
} BatchFile;

typedef struct {
  IndexTask task;
  Arena arena;
  VEC(BatchFile) files;
} IndexBatch;

/* Spares a project that has no CUDA the analysis of every file. */
static bool may_use_gpu(Str text) {
  static const char *const SIGNS[] = {"cuda", "CUDA", "<cu", "hip/", "__global__", "__device__"};
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    if (str_contains(text, str_from(SIGNS[i]))) return true;
  return false;
}

static void analyse_with_dependencies(IndexThread *thread, Document *document) {
  Project *project = document_project(document);
  DependencyLog log = {0};
  project_log_dependencies(project, &log);
  document->tally = analysis_tally(document_analysis(document));
  project_log_dependencies(project, NULL);

  Dependencies *earlier = map_get(&thread->dependencies, document->path);
  Str key = earlier ? document->path : str_copy(&thread->arena, document->path);
  map_put(&thread->arena, &thread->dependencies, key, dependencies_from(&log));
  free(earlier);
}

static void analyse_files(IndexTask *task, IndexThread *thread) {
  IndexBatch *self = (IndexBatch *)task;
  Client *stand_in = &thread->stand_in;
  VEC_EACH (BatchFile, each, &self->files) {
    Document *document = workspace_load(stand_in, &each->file);
    if (stand_in->workspace.is_active || may_use_gpu(text_bytes(document->text))) {
      analyse_with_dependencies(thread, document);
      JsonWriter out = {{&self->arena}};
      each->file.diagnostics_hash =
          put_diagnostics(&out, NULL, document, each->file.most_diagnostics);
      each->file.shown_diagnostics = document->shown_diagnostics;
      each->file.tally = document->tally;
      each->diagnostics = json_written(&out);
      each->shows_gpu = !stand_in->workspace.is_active && document_shows_gpu(document);
    }
    document_free(document);
    documents_tidy(stand_in);
  }
}

static void take_result(Client *client, const BatchFile *result) {
  Workspace *workspace = &client->workspace;
  WorkspaceFile *file = workspace_file(client, result->file.path);
  if (!file || document_with_path(client, file->path)) return;
  workspace->analysed_files++;
  workspace->shown_diagnostics -= file->shown_diagnostics;
  workspace->shown_diagnostics += result->file.shown_diagnostics;
  if (file->diagnostics_hash != result->file.diagnostics_hash)
    diagnostics_publish_closed(client, file->path, result->diagnostics);
  workspace_file_take_results(file, &result->file);
  if (result->shows_gpu) workspace_activate(client);
}

static void take_results(IndexTask *task, Client *client) {
  IndexBatch *self = (IndexBatch *)task;
  client->workspace.is_analysing = false;
  if (client->phase == PHASE_RUNNING)
    VEC_EACH (const BatchFile, result, &self->files) take_result(client, result);
  scheduler_wake(client);
  arena_release(&self->arena);
  free(self);
}

static void add_file(IndexBatch *self, Client *client, const WorkspaceFile *file) {
  const Workspace *workspace = &client->workspace;
  if (document_with_path(client, file->path) ||
      (!workspace->is_active && file - workspace->files.items >= MOST_PROBES &&
       language_of(file->path) == LANGUAGE_SOURCE))
    return;
  /* The client's own project tells of faulty settings, and notices when they change. */
  configuration_project(client, path_folder(file->path), file->folder);
  bool has_room = file->shown_diagnostics > 1 || workspace->shown_diagnostics < MANY_IN_WORKSPACE;
  WorkspaceFile copy = {str_copy(&self->arena, file->path), str_copy(&self->arena, file->folder),
                        .most_diagnostics = has_room ? MOST_IN_CLOSED_FILE : 1};
  VEC_PUSH(&self->arena, &self->files, (BatchFile){copy, STR("[]")});
}

void index_batch_start(Client *client) {
  Workspace *workspace = &client->workspace;
  assert(workspace->stale_count > 0 && !workspace->is_analysing);
  IndexBatch *self = heap_alloc(sizeof *self);
  self->task = (IndexTask){analyse_files, take_results};
  while (workspace->stale_count > 0 && self->files.len < BATCH_FILES) {
    while (!workspace->files.items[workspace->first_stale].is_stale) workspace->first_stale++;
    WorkspaceFile *file = &workspace->files.items[workspace->first_stale];
    file->is_stale = false;
    workspace->stale_count--;
    add_file(self, client, file);
  }
  workspace->is_analysing = true;
  index_thread_queue(client, &self->task);
}
