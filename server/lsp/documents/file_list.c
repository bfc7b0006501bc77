#include "lsp/documents/file_list.h"

#include "buildfiles/python/modules.h"
#include "port/vendored.h"
#include "project/files/files.h"
#include "project/files/walk.h"
#include "project/index/include_resolver.h"

typedef struct {
  Str path, root;
  StrVec excludes;
} Folder;

/* The other thread touches nothing but this. */
typedef struct {
  uv_work_t work;
  Client *client;
  void (*on_done)(Client *client, FileList listing);
  VEC(Folder) folders;
  FileList listing;
} Job;

static bool is_wanted(Str name) {
  return language_of(name) != LANGUAGE_NONE && !is_python_module(name);
}

/* Of two folders that hold a file, the outer comes first. */
static int compare_files(const void *left, const void *right) {
  const WorkspaceFile *a = left, *b = right;
  int order = str_compare(a->path, b->path);
  return order ? order : compare_sizes(a->folder.len, b->folder.len);
}

/* The files that a port of the folder would take. */
static void list_folder(FileList *listing, const Folder *folder) {
  Arena *arena = &listing->arena, scratch = {0};
  WalkExtras extras = {0};
  Walk walk = {folder->root, &folder->excludes, is_wanted,
               locator_walk_limit(&scratch, folder->root), .extras = &extras};
  StrVec paths = walk_files(&scratch, &walk, folder->path, NULL);
  VendoredVec found = {0};
  VendorFinder vendors = {&scratch, folder->path, false, &found};
  vendors_survey(&vendors, &paths, &extras.checkouts);
  VEC_EACH (const Str, path, &paths) {
    const Vendored *vendored = vendors_claim(&vendors, *path);
    if (!vendored || vendored->is_ported)
      VEC_PUSH(arena, &listing->files,
               (WorkspaceFile){str_copy(arena, *path), folder->path, file_info(*path).stamp});
  }
  arena_release(&scratch);
}

static void list_folders(uv_work_t *work) {
  Job *self = work->data;
  WorkspaceFileVec *files = &self->listing.files;
  uint64_t start = uv_hrtime();
  VEC_EACH (const Folder, folder, &self->folders) list_folder(&self->listing, folder);
  VEC_SORT(files, compare_files);
  size_t kept = 0;
  VEC_EACH (const WorkspaceFile, file, files)
    if (kept == 0 || !str_eq(files->items[kept - 1].path, file->path)) files->items[kept++] = *file;
  files->len = kept;
  self->listing.took_ms = (uv_hrtime() - start) / 1000000;
}

static void hand_over(uv_work_t *work, int status) {
  Job *self = work->data;
  if (status == 0 && self->client->phase == PHASE_RUNNING)
    self->on_done(self->client, self->listing);
  else
    arena_release(&self->listing.arena);
  client_release(self->client);
  free(self);
}

void file_list_start(Client *client, void (*on_done)(Client *client, FileList listing)) {
  Job *self = heap_alloc(sizeof *self);
  *self = (Job){{.data = self}, client, on_done};
  Arena *arena = &self->listing.arena;
  VEC_EACH (const Str, path, &client->workspace.folders) {
    const Project *project = configuration_project(client, *path, *path);
    Folder folder = {str_copy(arena, *path), str_copy(arena, project_root(project))};
    VEC_EACH (const Str, pattern, &project_settings(project)->excludes)
      VEC_PUSH(arena, &folder.excludes, str_copy(arena, *pattern));
    VEC_PUSH(arena, &self->folders, folder);
  }
  client_hold(client);
  uv_queue_work(client->server->loop, &self->work, list_folders, hand_over);
}
