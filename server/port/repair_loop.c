#include "port/repair_loop.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "compiler/check/check_unit.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

#include <assert.h>

typedef struct RepairLoop RepairLoop;

typedef struct {
  RepairLoop *owner;
  FileSetItem *file;
  Str path; /* a placeholder for standard input */
  FindingVec findings;
  Lines lines;
  bool is_covered; /* a header that some unit has included */
} Entry;

struct RepairLoop {
  Arena *arena;
  uv_loop_t *loop;
  Pool *pool;
  const RepairRequest *request;
  Map thread_by_root, entry_by_path, listed;
  VEC(Entry) entries;
  VEC(Entry *) queue;
  size_t started, finished, most_at_once;
  RepairResult result;
};

static ProjectThread *project_thread_of(RepairLoop *self, const Project *project) {
  void **slot = map_slot(self->arena, &self->thread_by_root, project_root(project));
  if (!*slot)
    *slot = project_thread_new(self->loop, project_root(project), self->request->overrides,
                               self->request->with_review);
  return *slot;
}

/* Many units may meet the same error in a header. */
static void keep_finding(RepairLoop *self, Entry *entry, const PortedFile *ported_file,
                         const Finding *finding) {
  Arena *arena = self->arena;
  Str key = str_format(arena, "%s:%u:%.*s", entry->path.ptr, finding->range.start,
                       STR_ARG(finding->message));
  if (!map_add(arena, &self->listed, key)) return;
  Finding *copy = ARENA_NEW(arena, Finding);
  *copy = (Finding){finding->range, finding->rule, finding->severity,
                    str_copy(arena, finding->message)};
  VEC_PUSH(arena, &entry->findings, copy);
  if (!entry->lines.text.ptr) entry->lines = lines_index(arena, str_copy(arena, ported_file->text));
}

/* An error in a header is shown on its own line if the header is being checked too. */
static void keep_findings(RepairLoop *self, Entry *entry, const PreviewResult *result) {
  VEC_EACH (const PreviewFinding, each, &result->findings) {
    Entry *origin = map_get(&self->entry_by_path, each->origin->path);
    if (origin && each->there)
      keep_finding(self, origin, each->origin, each->there);
    else if (!origin && each->here)
      keep_finding(self, entry, result->ported_file, each->here);
  }
}

static void keep_own_names(RepairLoop *self, const PreviewResult *result) {
  VEC_EACH (const PortedFile *const, ported_file, &result->ported_files) {
    Entry *entry = map_get(&self->entry_by_path, (*ported_file)->path);
    if (!entry) continue;
    entry->is_covered = true;
    VEC_EACH (const Range, name, &(*ported_file)->own_names)
      VEC_PUSH(self->arena, &entry->file->own_names, *name);
  }
}

static void start_more(RepairLoop *self);

static void on_previewed(void *context, Preview *preview) {
  Entry *entry = context;
  RepairLoop *self = entry->owner;
  const PreviewResult *result = preview_result(preview);
  self->result.units += result->outcome != CHECK_NOT_PARSED;
  self->result.parsed += result->outcome == CHECK_NO_ERRORS;
  if (result->outcome == CHECK_UNAVAILABLE && !self->result.unavailable.len)
    self->result.unavailable = str_copy(self->arena, result->why);
  self->result.is_out_of_memory |= result->is_out_of_memory;
  keep_findings(self, entry, result);
  keep_own_names(self, result);
  preview_free(preview);
  self->finished++;
  const Progress *progress = &self->request->progress;
  if (progress->report) progress->report(progress->self, self->finished, self->queue.len);
  start_more(self);
}

static void start(RepairLoop *self, Entry *entry) {
  Arena scratch = {0};
  FileSetItem *file = entry->file;
  Str text;
  if (file_set_read(file->path.len ? &scratch : self->arena, file, &text)) {
    self->finished++; /* the command itself says why */
  } else {
    if (file->path.len == 0) file->text = text;
    preview_start(self->pool, project_thread_of(self, file->project),
                  &(PreviewRequest){entry->path, text, .is_thorough = true, .on_done = on_previewed,
                                    .self = entry});
  }
  arena_release(&scratch);
}

static void start_more(RepairLoop *self) {
  while (self->started < self->queue.len && self->started - self->finished < self->most_at_once)
    start(self, self->queue.items[self->started++]);
}

static bool is_unit(const Entry *entry) { return file_kind(entry->path) <= FILE_HOST_UNIT; }

static void list_entries(RepairLoop *self, FileSet *file_set) {
  VEC_EACH (FileSetItem, file, &file_set->files)
    if (!file->is_bystander && !is_build_file(file->path))
      VEC_PUSH(self->arena, &self->entries,
               (Entry){self, file,
                       file->path.len ? str_copy(self->arena, file->path)
                                      : path_resolve(self->arena, current_folder(self->arena),
                                                     STR("<stdin>.cu"))});
  VEC_EACH (Entry, entry, &self->entries)
    map_put(self->arena, &self->entry_by_path, entry->path, entry);
}

/* The units, and then the headers that were named by themselves and that no unit has included. */
static void run_all(RepairLoop *self, const FileSet *file_set) {
  for (int round = 0; round < 2; round++) {
    VEC_EACH (Entry, entry, &self->entries)
      if (round == 0 ? is_unit(entry)
                     : !is_unit(entry) && !entry->is_covered &&
                           !path_is_within_any(entry->path, &file_set->folders))
        VEC_PUSH(self->arena, &self->queue, entry);
    start_more(self);
    uv_run(self->loop, UV_RUN_DEFAULT);
  }
}

static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
  return a->range.start != b->range.start ? compare_sizes(a->range.start, b->range.start)
                                          : str_compare(a->message, b->message);
}

static void collect_files(RepairLoop *self) {
  VEC_EACH (Entry, entry, &self->entries) {
    if (entry->findings.len == 0) continue;
    VEC_SORT(&entry->findings, compare_findings);
    VEC_PUSH(self->arena, &self->result.files,
             (CheckedFile){entry->file, entry->findings, entry->lines});
  }
}

RepairResult repair_loop_run(Arena *arena, FileSet *file_set, const RepairRequest *request) {
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return (RepairResult){.unavailable = str_from(uv_strerror(err))};
  Str rocm = rocm_trusted(arena, request->overrides,
                          file_set->files.len
                              ? project_settings(file_set->files.items[0].project)->rocm_path
                              : STR(""));
  unsigned jobs = request->jobs ? request->jobs : uv_available_parallelism();
  RepairLoop self = {arena, &loop, pool_new(&loop, &(PoolOptions){rocm, jobs}), request,
                     .most_at_once = jobs + 1};
  list_entries(&self, file_set);
  run_all(&self, file_set);
  assert(self.finished == self.queue.len);
  collect_files(&self);

  VEC_EACH (const MapEntry, thread, &self.thread_by_root) project_thread_release(thread->value);
  pool_close(self.pool);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return self.result;
}
