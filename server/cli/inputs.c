#include "cli/inputs.h"

#include "base/path.h"
#include "cli/excludes.h"
#include "cli/terminal.h"
#include "project/files/files.h"
#include "project/settings_loader.h"
#include "report/colour.h"

#include <stdio.h>

typedef struct {
  Inputs *inputs;
  Invocation *invocation;
  Map project_by_root, project_by_folder;
  bool has_failed;
} Gatherer;

Str shown_path(Arena *arena, Str path) {
  Str cwd = current_folder(arena);
  return path_is_within(path, cwd) ? path_relative(arena, cwd, path) : path;
}

bool tell_problems(Arena *arena, const ProblemVec *problems) {
  VEC_EACH (const Problem, problem, problems) {
    Problem shown = *problem;
    shown.path = shown_path(arena, problem->path);
    StrBuf line = {arena};
    add_coloured(&line, PLAIN, problem_text(arena, &shown));
    complain("%s", strbuf_str(&line).ptr);
  }
  return problems->len > 0;
}

/* False if a port should not go on with these settings. */
static bool check_settings(Arena *arena, const Settings *settings) {
  tell_problems(arena, &settings->problems);
  VEC_EACH (const Problem, problem, &settings->problems)
    if (!problem->is_in_table) return false;
  return true;
}

const Settings *settings_here(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Str cwd = current_folder(arena);
  const Settings *settings =
      settings_load(arena, project_find_root(arena, cwd, cwd), invocation->overrides);
  return check_settings(arena, settings) ? settings : NULL;
}

/* `fallback` is empty for a single file. */
static Project *project_for(Gatherer *self, Str folder, Str fallback) {
  Arena *arena = self->invocation->arena;
  Project *project = map_get(&self->project_by_folder, folder);
  if (project) return project;
  Str root = project_find_root(arena, folder, fallback);
  if (root.len == 0) root = project_guess_root(arena, folder);
  project = map_get(&self->project_by_root, root);
  if (!project) {
    json_t *overrides = overrides_for_root(self->invocation, root);
    project = project_new(root, overrides);
    json_decref(overrides);
    map_put(arena, &self->project_by_root, root, project);
    VEC_PUSH(arena, &self->inputs->projects, project);
    if (!self->has_failed) self->has_failed = !check_settings(arena, project_settings(project));
  }
  map_put(arena, &self->project_by_folder, folder, project);
  return project;
}

static void add_operand(Gatherer *self, Str operand) {
  Arena *arena = self->invocation->arena;
  Inputs *inputs = self->inputs;
  FileSet *file_set = &inputs->file_set;
  if (str_in(operand, "- /dev/stdin")) {
    file_set_add_file(arena, file_set, project_for(self, inputs->cwd, inputs->cwd), STR(""),
                      STR("<stdin>"));
    return;
  }
  Str path = path_resolve(arena, inputs->cwd, operand), folder = path_folder(path);
  if (file_info(path).type != FILE_FOLDER) {
    file_set_add_file(arena, file_set, project_for(self, folder, STR("")), path, operand);
    return;
  }
  size_t first = file_set->files.len,
         listed = first + file_set->vendored.len + file_set->problems.len;
  inputs->has_many_files = true;
  if (self->invocation->operands.len > 1 && is_excluded_by_path(self->invocation, path)) {
    VEC_PUSH(arena, &file_set->omissions,
             (Omission){file_real_path(arena, path), OMITTED_EXCLUDED, true});
    return;
  }
  file_set_add_folder(arena, file_set, project_for(self, path, path), path, operand);
  if (file_set->files.len + file_set->vendored.len + file_set->problems.len == listed && first == 0)
    complain("%s holds no source files", operand.ptr);
  /* A folder below may have settings of its own. */
  for (size_t i = first; i < file_set->files.len; i++) {
    FileSetItem *file = &file_set->files.items[i];
    Str owner = file_set_nested_root(file_set, file->path);
    if (owner.len) file->project = project_for(self, owner, owner);
  }
}

bool inputs_gather(Inputs *self, Invocation *invocation) {
  Arena *arena = invocation->arena;
  const char *command = invocation->command->name;
  if (invocation->operands.len == 0) {
    complain("%s needs a file or folder, as in `hipls %s .`", command, command);
    return false;
  }
  if (strvec_contains(&invocation->operands,
                      STR(""))) { /* most likely a variable that is not set */
    complain("an empty argument names no file");
    return false;
  }
  self->cwd = current_folder(arena);
  self->has_many_files = invocation->operands.len > 1;
  self->file_set.with_vendored = flag_given(invocation, "--vendored");
  Gatherer gatherer = {self, invocation};
  VEC_EACH (const Str, operand, &invocation->operands) add_operand(&gatherer, *operand);
  tell_idle_excludes(invocation, &self->file_set);
  self->has_gaps = tell_problems(arena, &self->file_set.problems);
  return !gatherer.has_failed;
}

void inputs_free(Inputs *self) {
  VEC_EACH (Project *const, project, &self->projects) project_free(*project);
}

Str inputs_root(Arena *arena, const Inputs *self) {
  Str base = self->file_set.base.len ? self->file_set.base : self->cwd;
  return project_find_root(arena, base, base);
}

void inputs_tell_assumptions(const Inputs *self) {
  VEC_EACH (Project *const, project, &self->projects)
    if (project_settings(*project)->rocm_is_assumed) {
      complain("no ROCm was found, so this port is for ROCm 6.2 and later; choose a release with "
               "--rocm-version");
      return;
    }
}

void inputs_tell_newer_rocm(Arena *arena, const Inputs *self) {
  VEC_EACH (Project *const, project, &self->projects) {
    Str notice = settings_newer_rocm_notice(arena, project_settings(*project));
    if (notice.len == 0) continue;
    complain("%s", notice.ptr);
    return;
  }
}

void inputs_tell_omissions(Arena *arena, const Inputs *self, const UnportedVec *unported) {
  ProblemVec notes = unported_notes(arena, unported);
  VEC_EACH (Vendored *const, each, &self->file_set.vendored) {
    const Vendored *library = *each;
    if (library->is_ported) continue;
    Str message =
        str_format(arena, "this copy of %s is left as it is (--vendored ports it); ROCm has %s",
                   library->name.ptr, library->successor.ptr);
    VEC_PUSH(arena, &notes, (Problem){library->folder, .message = message});
  }
  VEC_EACH (Project *const, project, &self->projects)
    if (project_flag_problem(*project)) VEC_PUSH(arena, &notes, *project_flag_problem(*project));
  tell_problems(arena, &notes);
}

bool write_output(Arena *arena, Str name, Str text) {
  if (str_is(name, "-")) {
    print_out(text);
    return true;
  }
  Str path = path_resolve(arena, current_folder(arena), name), real = file_real_path(arena, path);
  bool is_device =
      path_is_within(path_folder(path), STR("/dev/fd")) || str_is(path_folder(path), "/dev");
  if (!is_device && link_info(path).type == FILE_LINK &&
      !path_is_within(real, file_real_path(arena, project_find_root(arena, path_folder(path),
                                                                    path_folder(path))))) {
    complain("%s: not written: a symbolic link leads out of the tree", name.ptr);
    return false;
  }
  if (file_info(path).type == FILE_SPECIAL || is_device) {
    FILE *device = fopen(path.ptr, "ab");
    bool is_written = device && (text.len == 0 || fwrite(text.ptr, text.len, 1, device) == 1);
    if (device && fclose(device) != 0) is_written = false;
    if (!is_written) complain("cannot write to %s", name.ptr);
    return is_written;
  }
  int err = file_replace(real.len ? real : path, text, 0666);
  if (err < 0) complain("%s: %s", name.ptr, file_error_text(err));
  return err == 0;
}

bool inputs_hold_output(const Inputs *self) {
  VEC_EACH (const FileSetItem, file, &self->file_set.files) {
    if (!file_is_open_as(file->path, STANDARD_OUTPUT)) continue;
    if (file_info(file->path).size)
      complain("%s is both the input and standard output; use -o %s or --write", file->shown.ptr,
               file->shown.ptr);
    else
      complain("the shell emptied %s for `>` before hipls could read it. Get it back from version "
               "control, your editor or a .prehip file; then use -o %s or --write",
               file->shown.ptr, file->shown.ptr);
    return true;
  }
  return false;
}
