#include "lsp/background/dependents.h"

#include "buildfiles/buildfiles.h"
#include "lsp/background/index_thread.h"
#include "lsp/background/watcher.h"
#include "lsp/documents/workspace.h"
#include "project/index/dependencies.h"

/* Past this, as after a checkout, the search for dependents would spare little. */
enum { MANY_CHANGES = 1000 };

typedef struct {
  IndexTask task;
  ListingChanges changes;
  void (*on_done)(Client *client);
  bool affects_all;
  StrVec dependents; /* borrowed from the thread's map */
} DependentSearch;

static void refresh_projects(ListingChanges *changes, Client *stand_in) {
  Map known = {0};
  VEC_EACH (const Str, path, &changes->rewritten) map_add(&changes->arena, &known, *path);
  VEC_EACH (Project *const, project, &stand_in->configuration.projects) {
    StrVec paths = project_refresh_paths(&changes->arena, *project);
    VEC_EACH (const Str, path, &paths)
      if (map_add(&changes->arena, &known, *path))
        VEC_PUSH(&changes->arena, &changes->rewritten, *path);
    if (changes->came_or_went.len) project_rescan(*project);
  }
}

static void search(IndexTask *task, IndexThread *thread) {
  DependentSearch *self = (DependentSearch *)task;
  ListingChanges *listed = &self->changes;
  refresh_projects(listed, &thread->stand_in);
  size_t count = listed->rewritten.len + listed->came_or_went.len;
  self->affects_all = count > MANY_CHANGES;
  /* Build files decide whether a tree is a whole project, and which headers are generated. */
  VEC_EACH (const Str, path, &listed->came_or_went) self->affects_all |= is_build_file(*path);
  if (count == 0 || self->affects_all) return;

  TreeChanges changes = {0};
  VEC_EACH (const Str, path, &listed->rewritten) tree_changes_add(&changes, *path, false);
  VEC_EACH (const Str, path, &listed->came_or_went) tree_changes_add(&changes, *path, true);
  VEC_EACH (const MapEntry, file, &thread->dependencies)
    if (tree_changes_affect(&changes, file->value))
      VEC_PUSH(&listed->arena, &self->dependents, file->key);
  arena_release(&changes.arena);
}

static void mark(IndexTask *task, Client *client) {
  DependentSearch *self = (DependentSearch *)task;
  if (client->phase == PHASE_RUNNING) {
    if (self->affects_all) workspace_invalidate(client);
    VEC_EACH (const Str, path, &self->dependents) {
      WorkspaceFile *file = workspace_file(client, *path);
      if (file) workspace_mark_stale(client, file);
    }
    self->on_done(client);
  }
  arena_release(&self->changes.arena);
  free(self);
}

void dependents_mark_stale(Client *client, ListingChanges changes,
                           void (*on_done)(Client *client)) {
  DependentSearch *self = heap_alloc(sizeof *self);
  *self = (DependentSearch){{search, mark}, changes, on_done};
  index_thread_queue(client, &self->task);
}
