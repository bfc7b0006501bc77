#include "lsp/commands/background_job.h"

#include "base/out_of_memory.h"
#include "base/path.h"
#include "lsp/client/progress_bar.h"
#include "lsp/requests/deferred_reply.h"
#include "project/files/files.h"
#include "protocol/uri.h"

/* A job that is over by the first tick shows no bar, unless the client has asked for one. */
enum { TICK_MS = 200, MOST_ATTEMPTS = 4 };

struct FolderJob {
  Pending pending;
  const FolderTask *task;
  Arena arena;
  json_t *params;
  uv_work_t queued;
  uv_thread_t
      thread; /* instead, for a task that compiles: the check itself waits for libuv's pool */
  uv_async_t attempt_done;
  uv_timer_t ticker;
  ProgressBar *bar;
  unsigned attempts;
  atomic_bool is_cancelled;
  atomic_size_t done, total;

  /* The other thread's, while an attempt runs. */
  FolderWork work;
  Arena attempt_arena;
  json_t *overrides, *flags;
  Buffers buffers;
  Arena project_arena;
  VEC(Project *) projects;
  bool names_folders; /* in the paths that it shows, as the workspace has several */
  void *result;
};

/* Empty, having failed the call, if there are none. */
static StrVec choose_folders(Arena *arena, LspCall *call) {
  const StrVec *all = &call->client->workspace.folders;
  Str uri = json_str(json_at(call->params, "uri")), path = uri_to_path(call->arena, uri);
  bool names_folder = path.len && file_info(path).type == FILE_FOLDER;
  StrVec chosen = {0}, outermost = {0};
  VEC_EACH (const Str, folder, all)
    if (uri.len == 0 || (path.len && path_is_within(path, *folder)))
      VEC_PUSH(call->arena, &chosen, names_folder ? path : *folder);
  VEC_SORT(&chosen, compare_strs);
  VEC_EACH (const Str, folder, &chosen)
    if (!path_is_within_any(*folder, &outermost))
      VEC_PUSH(arena, &outermost, str_copy(arena, *folder));

  if (all->len == 0)
    call_fail(call, ERROR_REQUEST_FAILED, "no folder is open; open the project's folder first");
  else if (chosen.len == 0)
    call_fail(call, ERROR_REQUEST_FAILED,
              "%s is outside the workspace; add its folder to the workspace first", uri.ptr);
  return outermost;
}

static Project *project_of(FolderJob *self, Str folder) {
  Str root = project_find_root(&self->attempt_arena, folder, folder);
  VEC_EACH (Project *const, project, &self->projects)
    if (str_eq(project_root(*project), root)) return *project;
  Project *project = project_new(root, self->overrides);
  buffers_lend(&self->buffers, NULL, project);
  VEC_PUSH(&self->project_arena, &self->projects, project);
  return project;
}

bool folder_work_add_files(FolderWork *self, FileSet *file_set, Str folder) {
  size_t first = file_set->files.len;
  file_set_add_folder(self->arena, file_set, project_of(self->job, folder), folder,
                      self->job->names_folders ? path_name(folder) : STR(""));
  for (size_t i = first; i < file_set->files.len && self->failure.len == 0; i++) {
    FileSetItem *file = &file_set->files.items[i];
    Str owner = file_set_nested_root(file_set, file->path);
    if (owner.len) file->project = project_of(self->job, owner);
    self->failure = configuration_obstacle(self->arena, file->project);
  }
  return self->failure.len == 0;
}

RepairResult folder_work_compile(FolderWork *self, FileSet *file_set) {
  const FolderJob *job = self->job;
  return repair_loop_run(self->arena, file_set,
                         &(RepairRequest){job->overrides, job->flags, self->request.with_review,
                                          .progress = self->request.progress,
                                          .buffers = &job->buffers});
}

static bool note_progress(void *job, size_t done, size_t total) {
  FolderJob *self = job;
  atomic_store(&self->total, total);
  atomic_store(&self->done, done);
  return !atomic_load(&self->is_cancelled);
}

static void run_attempt(void *job) {
  FolderJob *self = job;
  if (!atomic_load(&self->is_cancelled)) self->result = self->task->work(&self->work);
}

static void run_on_own_thread(void *job) {
  run_attempt(job);
  uv_async_send(&((FolderJob *)job)->attempt_done);
}

static void run_in_pool(uv_work_t *queued) { run_attempt(queued->data); }

static void on_pool_done(uv_work_t *queued, int status) {
  (void)status;
  uv_async_send(&((FolderJob *)queued->data)->attempt_done);
}

/* The result may borrow from the projects, and they from the buffers. */
static void release_attempt(FolderJob *self) {
  VEC_EACH (Project *const, project, &self->projects) project_free(*project);
  memset(&self->projects, 0, sizeof self->projects);
  buffers_release(&self->buffers);
  json_decref(self->overrides);
  json_decref(self->flags);
  arena_release(&self->project_arena);
  arena_release(&self->attempt_arena);
}

static void start_attempt(FolderJob *self) {
  Client *client = self->pending.client;
  release_attempt(self);
  self->attempts++;
  self->overrides = json_deep_copy(client->configuration.overrides);
  self->buffers = documents_share(client);
  self->flags = json_deep_copy(client->configuration.layers[LAYER_FLAGS]);
  self->work.overrides = self->overrides;
  self->work.flags = self->flags;
  if (!self->task->compiles)
    uv_queue_work(client->server->loop, &self->queued, run_in_pool, on_pool_done);
  else if (uv_thread_create(&self->thread, run_on_own_thread, self) < 0)
    out_of_memory();
}

static void stop_reporting(FolderJob *self) {
  uv_timer_stop(&self->ticker);
  progress_bar_end(self->bar);
  self->bar = NULL;
}

/* The job goes once its thread has let go of it. */
static void cancel(Pending *pending) {
  FolderJob *self = (FolderJob *)pending;
  atomic_store(&self->is_cancelled, true);
  stop_reporting(self);
}

static void dispose(uv_handle_t *ticker) {
  FolderJob *self = ticker->data;
  Client *client = self->pending.client;
  json_decref(self->params);
  release_attempt(self);
  arena_release(&self->arena);
  free(self);
  client_release(client);
}

static void answer(FolderJob *self) {
  stop_reporting(self);
  LspCall call = call_begin(self->pending.client, self->params, pending_take(&self->pending));
  if (self->work.failure.len)
    call_fail(&call, ERROR_REQUEST_FAILED, "%s", self->work.failure.ptr);
  else
    self->task->finish(&call, self->result, &self->attempt_arena);
  call_end(&call);
}

static void close_ticker(uv_handle_t *attempt_done) {
  uv_close((uv_handle_t *)&((FolderJob *)attempt_done->data)->ticker, dispose);
}

static void on_attempt_done(uv_async_t *attempt_done) {
  FolderJob *self = attempt_done->data;
  if (self->task->compiles) uv_thread_join(&self->thread);
  if (self->task->writes) self->pending.client->is_building = false;
  bool is_wanted = !atomic_load(&self->is_cancelled);
  if (is_wanted && self->work.failure.len == 0 && self->task->is_current &&
      !self->task->is_current(self->pending.client, self->result)) {
    if (self->attempts < MOST_ATTEMPTS) {
      start_attempt(self);
      return;
    }
    self->work.failure =
        STR("nothing was done, because the files changed while hipls was working; try again");
  }
  if (is_wanted) answer(self);
  uv_close((uv_handle_t *)attempt_done, close_ticker);
}

static void begin_bar(FolderJob *self, const json_t *token) {
  self->bar =
      progress_bar_begin(self->pending.client, self->task->title, token, self->pending.request);
}

static void on_tick(uv_timer_t *ticker) {
  FolderJob *self = ticker->data;
  if (!self->bar) begin_bar(self, NULL);
  progress_bar_report(self->bar, atomic_load(&self->done), atomic_load(&self->total));
}

void folder_job_start(LspCall *call, const FolderTask *task, bool with_review) {
  Client *client = call->client;
  Arena arena = {0};
  StrVec folders = choose_folders(&arena, call);
  if (folders.len == 0) return;

  FolderJob *self = heap_alloc(sizeof *self);
  self->task = task;
  self->arena = arena;
  self->params = json_incref((json_t *)call->params);
  self->names_folders = client->workspace.folders.len > 1;
  self->work = (FolderWork){&self->attempt_arena,
                            folders,
                            {.with_review = with_review, .progress = {self, note_progress}},
                            .params = self->params,
                            .job = self};
  client->is_building |= task->writes;
  pending_add(&self->pending, call, cancel);
  client_hold(client);
  uv_timer_init(client->server->loop, &self->ticker);
  uv_async_init(client->server->loop, &self->attempt_done, on_attempt_done);
  self->queued.data = self->ticker.data = self->attempt_done.data = self;
  uv_timer_start(&self->ticker, on_tick, TICK_MS, TICK_MS);
  if (json_is_string(call->progress_token) || json_is_integer(call->progress_token))
    begin_bar(self, call->progress_token);
  start_attempt(self);
}
