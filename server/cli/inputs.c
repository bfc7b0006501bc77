#include "cli/inputs.h"

#include "base/path.h"
#include "project/encoding.h"
#include "project/files.h"
#include "project/walk.h"

typedef struct {
  Inputs *inputs;
  Invocation *invocation;
  Str cwd;
  Map project_by_root, project_by_folder, listed;
  bool has_failed;
} Gatherer;

/* False if a port should not go on with these settings. */
static bool tell_problems(Arena *arena, const Settings *settings) {
  bool is_usable = true;
  VEC_EACH (const Problem, problem, &settings->problems) {
    complain("%s", problem_text(arena, problem).ptr);
    is_usable &= problem->is_in_table;
  }
  return is_usable;
}

const Settings *settings_here(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Str cwd = current_folder(arena);
  const Settings *settings =
      settings_load(arena, project_find_root(arena, cwd, cwd), invocation->overrides);
  return tell_problems(arena, settings) ? settings : NULL;
}

static Project *project_for(Gatherer *self, Str folder, Str fallback) {
  Arena *arena = self->invocation->arena;
  Project *project = map_get(&self->project_by_folder, folder);
  if (project) return project;
  Str root = project_find_root(arena, folder, fallback);
  project = map_get(&self->project_by_root, root);
  if (!project) {
    project = project_new(root, self->invocation->overrides);
    map_put(arena, &self->project_by_root, root, project);
    VEC_PUSH(arena, &self->inputs->projects, project);
    if (!self->has_failed) self->has_failed = !tell_problems(arena, project_settings(project));
  }
  map_put(arena, &self->project_by_folder, folder, project);
  return project;
}

static void add_file(Gatherer *self, Str path, Str shown, Str fallback_root) {
  Arena *arena = self->invocation->arena;
  if (!map_add(arena, &self->listed, path)) return;
  Project *project = project_for(self, path.len ? path_folder(path) : self->cwd, fallback_root);
  VEC_PUSH(arena, &self->inputs->files, (Input){path, shown, project});
}

static void add_folder(Gatherer *self, Str folder, Str shown, bool (*wants)(Str)) {
  Arena *arena = self->invocation->arena;
  Project *project = project_for(self, folder, folder);
  Walk walk = {project_root(project), &project_settings(project)->excludes, wants};
  ProblemVec problems = {0};
  StrVec files = walk_files(arena, &walk, folder, &problems);
  VEC_EACH (const Problem, problem, &problems) complain("%s", problem_text(arena, problem).ptr);
  self->inputs->has_gaps |= problems.len > 0;
  if (files.len == 0 && problems.len == 0) complain("%s holds no source files", shown.ptr);
  VEC_EACH (const Str, path, &files)
    add_file(self, *path,
             path_resolve(arena, shown, str_skip(*path, folder.len + (folder.len > 1))), folder);
}

static void widen_base(Inputs *inputs, Str folder) {
  if (inputs->base.len == 0) inputs->base = folder;
  while (!path_is_within(folder, inputs->base) && path_folder(inputs->base).len < inputs->base.len)
    inputs->base = path_folder(inputs->base);
}

bool inputs_gather(Inputs *self, Invocation *invocation, bool (*wants)(Str file_name)) {
  Arena *arena = invocation->arena;
  const char *command = invocation->command->name;
  if (invocation->operands.len == 0) {
    complain("%s needs a file or folder, as in `hipls %s .`", command, command);
    return false;
  }
  Gatherer gatherer = {self, invocation, current_folder(arena)};
  self->is_tree = invocation->operands.len > 1;
  VEC_EACH (const Str, operand, &invocation->operands) {
    if (str_is(*operand, "-")) {
      add_file(&gatherer, STR(""), STR("<stdin>"), gatherer.cwd);
      continue;
    }
    Str path = path_resolve(arena, gatherer.cwd, *operand);
    bool is_folder = file_info(path).type == FILE_FOLDER;
    widen_base(self, is_folder ? path : path_folder(path));
    self->is_tree |= is_folder;
    if (is_folder)
      add_folder(&gatherer, path, *operand, wants);
    else
      add_file(&gatherer, path, *operand, path_folder(path));
  }
  return !gatherer.has_failed;
}

void inputs_free(Inputs *self) {
  VEC_EACH (Project *const, project, &self->projects) project_free(*project);
}

const char *input_read(Arena *arena, const Input *input, Str *text) {
  int err =
      input->path.len ? file_read(arena, input->path, text) : file_read_stream(arena, 0, text);
  return err < 0 ? file_error_text(err) : encoding_refusal(*text);
}

void inputs_tell_assumptions(const Inputs *self) {
  VEC_EACH (Project *const, project, &self->projects)
    if (project_settings(*project)->rocm_is_assumed) {
      complain("no ROCm found, so this is for ROCm 6.2 and later; --rocm-version names one");
      return;
    }
}
