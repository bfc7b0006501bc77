#include "builder/build.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "builder/build_repairs.h"
#include "builder/products.h"
#include "builder/tree_copy.h"
#include "buildfiles/buildfiles.h"
#include "project/files/files.h"

#include <assert.h>

enum { MOST_ROUNDS = 12 };

/* Walks and backups skip a folder with this file. */
#define CACHE_TAG "CACHEDIR.TAG"
#define CACHE_SIGNATURE "Signature: 8a477f597d28d172789f06886806bc55\n"

typedef struct {
  BuildState state;
  BuildRepairs repairs;
  const BuildRequest *request;
  Map parsed; /* the set of the sources that were parsed before the build */
} Builder;

typedef enum { ROUND_AGAIN, ROUND_LAST } RoundEnd;

static Str records_of(Arena *arena, const BuildRequest *request) {
  return path_resolve(arena, request->folder, STR(BUILD_RECORDS));
}

Str build_obstacle(Arena *arena, const BuildRequest *request) {
  const FileSet *file_set = request->file_set;
  if (file_set->folders.len != 1) return STR("a build needs one folder, the project's");
  Str folder = file_set->folders.items[0],
      rocm = project_settings(file_set->walked_project)->rocm_path;
  Str top_file = build_system_top_file(arena, file_set, &request->arguments);
  if (top_file.len == 0)
    return str_format(arena,
                      "%.*s has no CMakeLists.txt or Makefile to start a build from; name the "
                      "folder of one after `--`, with -S for CMake or -C for make",
                      STR_ARG(folder));
  if (rocm.len == 0)
    return STR("a build needs ROCm, and none was found; install it, or name it with --rocm-path");
  if (file_info(path_resolve(arena, rocm, STR("bin/hipcc"))).type != FILE_REGULAR)
    return str_format(arena, "a build needs ROCm's compiler, and %s has no bin/hipcc", rocm.ptr);
  Str real = file_real_path(arena, request->folder), records = records_of(arena, request);
  if (real.len &&
      (path_is_within(file_real_path(arena, folder), real) ||
       file_info(path_resolve(arena, real, STR("CMakeLists.txt"))).type != FILE_MISSING))
    return str_format(arena,
                      "the build folder %s holds the project's sources; name a new one, such "
                      "as build",
                      request->folder.ptr);
  if (real.len && file_info(real).type != FILE_FOLDER)
    return str_format(arena, "%s is a file, and the build needs a folder", request->folder.ptr);
  if (link_info(records).type != FILE_MISSING &&
      (link_info(records).type != FILE_FOLDER ||
       link_info(path_resolve(arena, records, STR(CACHE_TAG))).type != FILE_REGULAR))
    return str_format(arena, "%s is in the way, and hipls did not make it", records.ptr);
  return STR("");
}

static void tell(const Builder *self, const char *sentence) {
  if (self->request->on_step)
    self->request->on_step(self->request->progress.self, str_from(sentence));
}

static void give_up(Builder *self, Str failure) {
  self->state.result.outcome = BUILD_IMPOSSIBLE;
  self->state.result.failure = failure;
}

/* True, having set the outcome, if the build must not go on. `step` may be NULL. */
static bool must_stop(Builder *self, const BuildStep *step) {
  BuildState *state = &self->state;
  if (step) state->result.log = step->log;
  if (state->tree.was_cancelled || (step && step->was_cancelled))
    state->result.outcome = BUILD_CANCELLED;
  else if (state->tree.failure.len || (step && step->failure.len))
    give_up(self, state->tree.failure.len ? state->tree.failure : step->failure);
  return state->result.outcome >= BUILD_CANCELLED;
}

static void index_kernels(BuildState *state) {
  state->kernels = (KernelIndex){state->arena};
  VEC_EACH (const Str, path, &state->tree.files)
    if (!is_build_file(*path)) kernel_index_add(&state->kernels, *path);
}

/* Hands the repair loop these units with the build's own flags. True if a file has changed. */
static bool repair_sources(Builder *self, const CompileStepVec *units, bool has_new_files) {
  BuildState *state = &self->state;
  Arena *arena = state->arena;
  if (units->len == 0 && !has_new_files) return false;
  if (units->len) tell(self, "Checking the sources with the build's own flags.");
  ChangeVec changes = working_tree_port(
      &state->tree, &(PortRound){units->len > 0, units, &state->kernels.included,
                                 path_resolve(arena, state->system.records, STR("units.json"))});
  VEC_EACH (const Change, change, &changes)
    if (change->fixes)
      VEC_PUSH(arena, &state->result.repairs,
               (Problem){working_tree_original(&state->tree, (BuildPlace){change->path}).path,
                         .message = str_count(arena, change->fixes, "more fix", "more fixes")});
  if (changes.len) index_kernels(state);
  return changes.len > 0;
}

static bool repair_from_plan(Builder *self) {
  BuildState *state = &self->state;
  if (build_repairs_from_model(&self->repairs)) return true;
  CompileStepVec units = {0};
  bool has_new_files = false;
  VEC_EACH (BuildTarget *const, target, &state->model.targets)
    VEC_EACH (const CompileStep *const, unit, &(*target)->units) {
      if (!(*target)->is_wanted) break;
      has_new_files |= working_tree_adopt(&state->tree, (*unit)->source);
      if (!self->request->checks_failures_only &&
          map_add(state->arena, &self->parsed, (*unit)->source))
        VEC_PUSH(state->arena, &units, *unit);
    }
  return repair_sources(self, &units, has_new_files);
}

static bool repair_from_errors(Builder *self, const LogErrorVec *errors) {
  BuildState *state = &self->state;
  /* Flags come first, since errors in the sources may only follow from their lack. */
  if (build_repairs_from_errors(&self->repairs, errors)) return true;
  CompileStepVec units = {0};
  Map sources = {0};
  bool has_new_files = false;
  VEC_EACH (const LogError, error, errors) {
    VEC_EACH (const BuildPlace, place, &error->places)
      has_new_files |= working_tree_adopt(&state->tree, place->path);
    const CompileStep *unit = build_failed_unit(state, error);
    if (unit && error->kind != LOG_ERROR_NO_SYMBOL && map_add(state->arena, &sources, unit->source))
      VEC_PUSH(state->arena, &units, unit);
  }
  return repair_sources(self, &units, has_new_files);
}

static RoundEnd after_failure(Builder *self, const BuildStep *step, bool may_repair) {
  if (may_repair && repair_from_errors(self, &step->errors)) return ROUND_AGAIN;
  if (!must_stop(self, NULL)) build_report_errors(&self->state, &step->errors);
  return ROUND_LAST;
}

static RoundEnd run_round(Builder *self, bool may_repair) {
  BuildState *state = &self->state;
  bool is_cmake = state->system.kind == BUILD_CMAKE;
  if (is_cmake) tell(self, "Configuring with CMake.");
  BuildStep step = build_system_plan(&state->system, &state->model);
  if (must_stop(self, &step)) return ROUND_LAST;
  if (!step.has_succeeded) return after_failure(self, &step, may_repair);
  if (may_repair && repair_from_plan(self)) return ROUND_AGAIN;
  if (must_stop(self, NULL)) return ROUND_LAST;

  tell(self, is_cmake ? "Building." : "Building with make.");
  step = build_system_build(&state->system, &state->model);
  if (must_stop(self, &step)) return ROUND_LAST;
  if (!step.has_succeeded) return after_failure(self, &step, may_repair);
  products_check(state);
  return ROUND_LAST;
}

static int create_records(Arena *arena, Str records) {
  int err = folder_create(records);
  if (err == 0)
    err = file_replace(path_resolve(arena, records, STR(CACHE_TAG)), STR(CACHE_SIGNATURE), 0666);
  return err < 0 ? err
                 : file_replace(path_resolve(arena, records, STR(".gitignore")), STR("*\n"), 0666);
}

/* Returns why it failed, as a phrase; else empty. */
static Str prepare(Builder *self) {
  const BuildRequest *request = self->request;
  BuildState *state = &self->state;
  Arena *arena = state->arena;
  Str obstacle = build_obstacle(arena, request), records = records_of(arena, request);
  if (obstacle.len) return obstacle;
  Str binary = request->in_copy ? path_resolve(arena, records, STR("binary")) : request->folder;
  int err = create_records(arena, records);
  if (err == 0 && request->in_copy) err = tree_remove(binary);
  if (err < 0) return str_format(arena, "%s: %s", records.ptr, file_error_text(err));

  state->settings = project_settings(request->file_set->walked_project);
  state->tree = working_tree_open(
      arena, request, request->in_copy ? path_resolve(arena, records, STR("source")) : STR(""));
  if (state->tree.failure.len) return state->tree.failure;
  Str top_file = working_tree_path(
      &state->tree, build_system_top_file(arena, request->file_set, &request->arguments));
  bool is_cmake = str_is(path_name(top_file), "CMakeLists.txt");
  state->system = (BuildSystem){
      arena,  request, is_cmake ? BUILD_CMAKE : BUILD_MAKE, top_file, state->tree.folder,
      binary, records};
  return build_system_prepare(&state->system, state->settings);
}

static int compare_findings(const void *left, const void *right) {
  const BuildFinding *a = left, *b = right;
  if (a->severity != b->severity) return compare_sizes(b->severity, a->severity);
  int order = str_compare(a->place.path, b->place.path);
  return order ? order : compare_sizes(a->place.line, b->place.line);
}

BuildResult build_run(Arena *arena, const BuildRequest *request) {
  assert(!request->in_copy || !request->is_ported);
  Builder self = {{arena}, {&self.state}, request};
  BuildState *state = &self.state;
  Str failure = prepare(&self);
  if (failure.len) {
    give_up(&self, failure);
    return state->result;
  }
  if (!request->is_ported) {
    tell(&self, request->in_copy ? "Porting a copy." : "Porting.");
    working_tree_port(&state->tree, &(PortRound){!request->checks_failures_only});
  }
  index_kernels(state);
  for (unsigned round = 1; !must_stop(&self, NULL); round++)
    if (run_round(&self, round < MOST_ROUNDS) == ROUND_LAST) break;
  build_repairs_list(&self.repairs);
  VEC_SORT(&state->result.findings, compare_findings);
  if (state->result.outcome == BUILD_SUCCEEDED && build_blocker_count(&state->result))
    state->result.outcome = BUILD_BLOCKED;
  return state->result;
}

Str build_product_text(Arena *arena, const BuildProduct *product) {
  return str_format(arena, "%s for %s%s",
                    str_count(arena, product->kernels, "kernel", "kernels").ptr,
                    names_in_words(arena, &product->gpus).ptr,
                    product->is_unlinked ? ", as bitcode for a later link" : "");
}

Str build_result_text(Arena *arena, const BuildResult *result) {
  if (result->outcome == BUILD_IMPOSSIBLE)
    return str_format(arena, "Nothing was built: %.*s.", STR_ARG(result->failure));
  if (result->outcome == BUILD_CANCELLED) return STR("The build was stopped.");
  if (result->outcome == BUILD_BLOCKED)
    return str_format(arena, "The build has %s.",
                      str_count(arena, build_blocker_count(result), "blocker", "blockers").ptr);
  if (result->products.len == 0)
    return STR("The build succeeded. The project has no kernels of its own. Nothing was run.");
  Str sources =
      result->built_sources == result->gpu_sources
          ? STR("")
          : str_format(arena, ", with %zu of the project's %s", result->built_sources,
                       str_count(arena, result->gpu_sources, "GPU source", "GPU sources").ptr);
  return str_format(arena, "The build succeeded%.*s. Nothing was run.", STR_ARG(sources));
}
