#include "port/repair_loop.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "buildfiles/buildfiles.h"
#include "compiler/check/check_unit.h"
#include "compiler/doctor/doctor.h"
#include "port/fragments.h"
#include "port/repair_set.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

#include <assert.h>

typedef struct RepairLoop RepairLoop;
typedef struct CheckedFile CheckedFile;

typedef struct {
  CheckedFile *file;
  uint64_t text_digest;
  Finding *finding;
  Str repair; /* the identity of its repair, if it has one */
} PlacedFinding;

typedef struct {
  CheckedFile *file;
  Range range;
} OwnName;

/* The latest parse of a unit. */
typedef struct {
  CheckOutcome outcome;
  Str why, unported;
  bool is_out_of_memory;
  UnitFeedback feedback;
  VEC(PlacedFinding) findings;
  VEC(OwnName) own_names;
} UnitCheck;

struct CheckedFile {
  RepairLoop *owner;
  FileSetItem *file;
  Str path;         /* a placeholder for standard input */
  bool is_covered;  /* a header that some unit has included */
  UnitCheck *check; /* NULL unless it has been parsed as a unit */
  unsigned parsed_in_round;
  bool has_proposed; /* a repair, in any round */
  bool is_stale;     /* a file that it reads has other repairs than when it was parsed */
  Preview *running;
  uint64_t text_digest; /* once the file's text is pinned */
};

struct RepairLoop {
  Arena *arena;
  uv_loop_t *loop;
  Pool *pool;
  const RepairRequest *request;
  Map thread_by_root, file_by_path;
  VEC(CheckedFile) files;
  VEC(CheckedFile *) queue;
  size_t started, finished, most_at_once;
  RepairSet repairs;
  bool is_cancelled;
};

static ProjectThread *project_thread_of(RepairLoop *self, const Project *project) {
  void **slot = map_slot(self->arena, &self->thread_by_root, project_root(project));
  if (*slot) return *slot;
  ProjectThread *thread = project_thread_new(self->loop, project_root(project),
                                             self->request->overrides, self->request->with_review);
  project_thread_set_repairs(thread, &self->repairs.by_path);
  if (self->request->buffers)
    project_thread_set_buffers(thread, buffers_share(self->request->buffers));
  return *slot = thread;
}

static void keep_finding(RepairLoop *self, UnitCheck *check, CheckedFile *file,
                         const PortedFile *ported, const Finding *finding, Str repair) {
  Finding *copy = ARENA_NEW(self->arena, Finding);
  *copy = (Finding){finding->range, finding->rule, finding->severity,
                    str_copy(self->arena, finding->message)};
  VEC_PUSH(self->arena, &check->findings, (PlacedFinding){file, ported->text_digest, copy, repair});
}

static Str repair_of(const UnitCheck *check, const PreviewResult *result, const Finding *finding) {
  for (size_t i = 0; check->feedback.proposals.items && i < result->repairs.len; i++)
    if (result->repairs.items[i].finding == finding)
      return check->feedback.proposals.items[i].identity;
  return STR("");
}

/* An error in a header is shown on its own line if the header is being checked too. */
static void keep_findings(RepairLoop *self, CheckedFile *unit, const PreviewResult *result) {
  VEC_EACH (const PreviewFinding, each, &result->findings) {
    CheckedFile *origin = map_get(&self->file_by_path, each->origin->path);
    if (origin && each->there)
      keep_finding(self, unit->check, origin, each->origin, each->there,
                   repair_of(unit->check, result, each->there));
    else if (!origin && each->here)
      keep_finding(self, unit->check, unit, result->ported_file, each->here, STR(""));
  }
}

static void keep_files(RepairLoop *self, UnitCheck *check, const PreviewResult *result) {
  VEC_EACH (const PortedFile *const, ported, &result->ported_files) {
    CheckedFile *file = map_get(&self->file_by_path, (*ported)->path);
    if (!file && !check->unported.len && (*ported)->patch.edits.len &&
        file_info((*ported)->path).type != FILE_MISSING)
      check->unported = str_copy(self->arena, (*ported)->path);
    if (!file) continue;
    file->is_covered = true;
    map_add(self->arena, &check->feedback.files, file->path);
    VEC_EACH (const Range, name, &(*ported)->own_names)
      VEC_PUSH(self->arena, &check->own_names, (OwnName){file, *name});
  }
}

static void keep_result(RepairLoop *self, CheckedFile *unit, const PreviewResult *result) {
  Arena *arena = self->arena;
  UnitCheck *check = ARENA_NEW(arena, UnitCheck);
  *check = (UnitCheck){result->outcome, str_copy(arena, result->why),
                       .is_out_of_memory = result->is_out_of_memory,
                       .feedback.was_clean = unit->check && unit->check->outcome == CHECK_NO_ERRORS,
                       .feedback.earlier_round = unit->parsed_in_round};
  unit->check = check;
  unit->parsed_in_round = self->repairs.round;
  unit->has_proposed |= result->repairs.len > 0;
  VEC_EACH (const CompilerErrorId, id, &result->errors)
    VEC_PUSH(arena, &check->feedback.errors,
             (CompilerErrorId){str_copy(arena, id->place), str_copy(arena, id->error)});
  VEC_EACH (const ProposedRepair, repair, &result->repairs) {
    RepairProposal proposal = repair_proposal_of(arena, repair);
    VEC_PUSH(arena, &check->feedback.proposals, proposal);
  }
  keep_findings(self, unit, result);
  keep_files(self, check, result);
}

static void start_more(RepairLoop *self);

static void cancel(RepairLoop *self) {
  self->is_cancelled = true;
  VEC_EACH (CheckedFile, file, &self->files) {
    preview_free(file->running);
    file->running = NULL;
  }
}

static void on_previewed(void *context, Preview *preview) {
  CheckedFile *unit = context;
  RepairLoop *self = unit->owner;
  keep_result(self, unit, preview_result(preview));
  preview_free(preview);
  unit->running = NULL;
  self->finished++;
  const Progress *progress = &self->request->progress;
  if (progress->report && !progress->report(progress->self, self->finished, self->queue.len))
    cancel(self);
  start_more(self);
}

static void start(RepairLoop *self, CheckedFile *unit) {
  Arena scratch = {0};
  FileSetItem *file = unit->file;
  Str text;
  if (file_set_read(file->path.len ? &scratch : self->arena, file, &text)) {
    self->finished++; /* the command itself says why */
  } else {
    if (file->path.len == 0) file->text = text;
    unit->running = preview_start(self->pool, project_thread_of(self, file->project),
                                  &(PreviewRequest){unit->path, text, .is_thorough = true,
                                                    .on_done = on_previewed, .self = unit});
  }
  arena_release(&scratch);
}

static void start_more(RepairLoop *self) {
  while (!self->is_cancelled && self->started < self->queue.len &&
         self->started - self->finished < self->most_at_once)
    start(self, self->queue.items[self->started++]);
}

static void parse_queue(RepairLoop *self) {
  start_more(self);
  uv_run(self->loop, UV_RUN_DEFAULT);
  assert(self->is_cancelled || self->finished == self->queue.len);
}

static bool is_unit(const CheckedFile *file) { return file_kind(file->path) <= FILE_HOST_UNIT; }

static void list_files(RepairLoop *self, FileSet *file_set) {
  VEC_EACH (FileSetItem, file, &file_set->files)
    if (!file->is_bystander && !is_build_file(file->path))
      VEC_PUSH(self->arena, &self->files,
               (CheckedFile){self, file,
                             file->path.len ? str_copy(self->arena, file->path)
                                            : path_resolve(self->arena, current_folder(self->arena),
                                                           STR("<stdin>.cu"))});
  VEC_EACH (CheckedFile, file, &self->files)
    map_put(self->arena, &self->file_by_path, file->path, file);
}

/* The units, and then the headers that were named by themselves and that no unit has included. */
static void parse_all(RepairLoop *self, const FileSet *file_set) {
  Map fragments = fragments_find(self->arena, file_set);
  VEC_EACH (CheckedFile, file, &self->files)
    if (is_unit(file) && !map_get(&fragments, file->path))
      VEC_PUSH(self->arena, &self->queue, file);
  parse_queue(self);
  VEC_EACH (CheckedFile, file, &self->files)
    if (!is_unit(file) && !file->is_covered && !path_is_within_any(file->path, &file_set->folders))
      VEC_PUSH(self->arena, &self->queue, file);
  parse_queue(self);
}

static bool queue_stale(RepairLoop *self, bool only_proposers) {
  size_t before = self->queue.len;
  VEC_EACH (CheckedFile, unit, &self->files) {
    if (!unit->is_stale || (only_proposers && !unit->has_proposed)) continue;
    unit->is_stale = false;
    VEC_PUSH(self->arena, &self->queue, unit);
  }
  return self->queue.len > before;
}

/*
 * False once the repairs are final. The units that ask for repairs settle them first, so that a
 * common header costs the others one more parse, and not one in each round.
 */
static bool repair_and_parse_again(RepairLoop *self) {
  UnitFeedbackVec feedback = {0};
  VEC_EACH (const CheckedFile, file, &self->files)
    if (file->check) VEC_PUSH(self->arena, &feedback, &file->check->feedback);
  Map changed = repair_set_update(&self->repairs, &feedback);
  VEC_EACH (CheckedFile, unit, &self->files) {
    if (!unit->check) continue;
    VEC_EACH (const MapEntry, path, &changed)
      unit->is_stale |= map_get(&unit->check->feedback.files, path->key) != NULL;
    unit->check->feedback.was_clean = false;
  }
  bool has_queued = queue_stale(self, true) || queue_stale(self, false);
  parse_queue(self);
  return has_queued || changed.len > 0;
}

/*
 * Findings hold offsets, so the port must start from the text that was checked. If the file changes
 * later, writing it fails. False if it has changed already.
 */
static bool pin_text(RepairLoop *self, CheckedFile *file, uint64_t text_digest) {
  Str text, utf16;
  if (!file->text_digest && !file_set_read_encoded(self->arena, file->file, &text, &utf16)) {
    file->file->text = utf16.len ? utf16 : text;
    file->text_digest = digest_text(0, text);
  }
  return file->text_digest == text_digest;
}

/* A port with the fixes that need review would make this one. */
static void show_review_repair(const RepairLoop *self, const UnitCheck *check,
                               const PlacedFinding *placed) {
  VEC_EACH (const RepairProposal, proposal, &check->feedback.proposals)
    if (!self->request->with_review && proposal->kind == FIX_REVIEW && placed->repair.len &&
        str_eq(proposal->identity, placed->repair) && proposal->parts.len == 1 &&
        str_eq(proposal->parts.items[0].path, placed->file->path) &&
        repair_set_would_take(&self->repairs, proposal))
      placed->finding->fixes = proposal->parts.items[0].finding->fixes;
}

static void give_to_files(RepairLoop *self) {
  Arena *arena = self->arena;
  Map listed = {0}; /* many units may meet the same error in a header */
  VEC_EACH (CheckedFile, unit, &self->files) {
    const FileRepairs *repairs = map_get(&self->repairs.by_path, unit->path);
    if (repairs && repairs->findings.len && pin_text(self, unit, repairs->text_digest))
      VEC_EACH (Finding *const, finding, &repairs->findings)
        VEC_PUSH(arena, &unit->file->compiler_findings, *finding);
    if (!unit->check) continue;
    VEC_EACH (const OwnName, name, &unit->check->own_names)
      VEC_PUSH(arena, &name->file->file->own_names, name->range);
    VEC_EACH (const PlacedFinding, placed, &unit->check->findings) {
      Str key = str_format(arena, "%s:%u:%s", placed->file->path.ptr, placed->finding->range.start,
                           placed->finding->message.ptr);
      if (!map_add(arena, &listed, key) || !pin_text(self, placed->file, placed->text_digest))
        continue;
      show_review_repair(self, unit->check, placed);
      VEC_PUSH(arena, &placed->file->file->compiler_findings, placed->finding);
    }
  }
}

static Str target_of(Arena *arena, const Settings *settings) {
  const StrVec *gpus = &settings->options.gpus;
  StrBuf text = {arena};
  strbuf_format(&text, "ROCm %d.%d on ", VERSION_ARG(rocm_version_in(arena, settings->rocm_path)));
  for (size_t i = 0; i < gpus->len; i++)
    strbuf_format(&text, "%s%.*s",
                  i == 0               ? ""
                  : i + 1 == gpus->len ? " and "
                                       : ", ",
                  STR_ARG(gpus->items[i]));
  return strbuf_str(&text);
}

static RepairResult sum_up(RepairLoop *self) {
  RepairResult result = {.was_cancelled = self->is_cancelled};
  VEC_EACH (const CheckedFile, unit, &self->files) {
    const UnitCheck *check = unit->check;
    if (!check || check->outcome == CHECK_NOT_PARSED) continue;
    result.units++;
    result.compiled += check->outcome == CHECK_NO_ERRORS;
    result.unchecked += check->outcome == CHECK_UNAVAILABLE;
    result.is_out_of_memory |= check->is_out_of_memory;
    if (check->outcome == CHECK_UNAVAILABLE && !result.unavailable.len)
      result.unavailable = check->why;
    if (check->outcome == CHECK_NO_ERRORS && !result.unported.len)
      result.unported = check->unported;
    if (check->outcome != CHECK_UNAVAILABLE && !result.target.len)
      result.target = target_of(self->arena, project_settings(unit->file->project));
  }
  return result;
}

static bool has_rocm(const FileSet *file_set) {
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (project_settings(file->project)->rocm_path.len) return true;
  return false;
}

RepairResult repair_loop_run(Arena *arena, FileSet *file_set, const RepairRequest *request) {
  if (file_set->files.len && !has_rocm(file_set))
    return (RepairResult){.unavailable = advice_without_rocm(arena)};
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return (RepairResult){.unavailable = str_from(uv_strerror(err))};
  Str rocm = rocm_trusted(arena, request->flags,
                          file_set->files.len
                              ? project_settings(file_set->files.items[0].project)->rocm_path
                              : STR(""));
  unsigned jobs = request->jobs ? request->jobs : uv_available_parallelism();
  RepairLoop self = {arena, &loop, pool_new(&loop, &(PoolOptions){rocm, jobs}), request,
                     .most_at_once = jobs + 1};
  self.repairs = (RepairSet){arena, request->with_review, &self.file_by_path};
  list_files(&self, file_set);
  parse_all(&self, file_set);
  while (!self.is_cancelled && repair_and_parse_again(&self)) continue;
  if (!self.is_cancelled) give_to_files(&self);

  VEC_EACH (const MapEntry, thread, &self.thread_by_root) project_thread_release(thread->value);
  pool_close(self.pool);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return sum_up(&self);
}

void repair_result_add(RepairResult *self, const RepairResult *other) {
  self->units += other->units;
  self->compiled += other->compiled;
  self->unchecked += other->unchecked;
  self->is_out_of_memory |= other->is_out_of_memory;
  if (!self->unavailable.len) self->unavailable = other->unavailable;
  if (!self->target.len) self->target = other->target;
  if (!self->unported.len) self->unported = other->unported;
}

Str repair_result_text(Arena *arena, const RepairResult *self) {
  if (self->unavailable.len && self->unchecked == self->units)
    return str_concat(arena, STR("Nothing was compiled. "), self->unavailable);
  if (self->units == 0)
    return STR("Nothing was compiled, because no translation unit uses the GPU.");
  StrBuf text = {arena};
  strbuf_format(
      &text, "%zu of %s for %s", self->compiled,
      str_count(arena, self->units, "translation unit compiles", "translation units compile").ptr,
      self->target.ptr);
  if (self->unported.len)
    strbuf_format(&text,
                  ", once headers that are not part of this port, such as %.*s, are ported too",
                  STR_ARG(path_name(self->unported)));
  strbuf_add(&text, STR(". Nothing was linked or run."));
  if (self->unchecked)
    strbuf_format(&text, " %zu of the others could not be checked. %s", self->unchecked,
                  self->unavailable.ptr);
  return strbuf_str(&text);
}
