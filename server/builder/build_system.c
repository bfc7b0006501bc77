#include "builder/build_system.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "builder/cmake_reply.h"
#include "builder/log_lines.h"
#include "builder/make_trace.h"
#include "builder/run_program.h"
#include "project/files/files.h"
#include "project/toolchain/programs.h"

#include <uv.h>

#define CMAKE_LISTS "CMakeLists.txt"
#define MAKEFILES "GNUmakefile makefile Makefile" /* in the order that make tries them */

static bool is_file(Str path) { return file_info(path).type == FILE_REGULAR; }

static bool is_flag(Str word, const char *flag) { return str_starts_with(word, str_from(flag)); }

/* The value of "-C dir" or "-Cdir" at `*at`, which moves past it. */
static Str take_value(const StrVec *words, size_t *at) {
  Str word = words->items[*at];
  return word.len > 2 ? str_skip(word, 2) : *at + 1 < words->len ? words->items[++*at] : STR("");
}

static Str value_of(const StrVec *words, const char *flag) {
  for (size_t i = 0; i < words->len; i++)
    if (is_flag(words->items[i], flag)) return take_value(words, &i);
  return STR("");
}

static bool has_flag(const StrVec *words, const char *flag) {
  VEC_EACH (const Str, word, words)
    if (is_flag(*word, flag)) return true;
  return false;
}

static Str makefile_in(Arena *arena, Str folder) {
  for (Str names = STR(MAKEFILES); names.len;) {
    Str path = path_resolve(arena, folder, str_cut(&names, ' '));
    if (is_file(path)) return path;
  }
  return STR("");
}

static bool are_for_make(const StrVec *arguments) {
  Str previous = STR("");
  VEC_EACH (const Str, word, arguments) {
    if (!is_flag(*word, "-") && str_contains(*word, STR("=")) && !str_is(previous, "-D"))
      return true;
    previous = *word;
  }
  return has_flag(arguments, "-f");
}

static Str top_file_in(Arena *arena, Str folder, const StrVec *arguments) {
  Str lists =
      path_resolve(arena, path_resolve(arena, folder, value_of(arguments, "-S")), STR(CMAKE_LISTS));
  Str make_folder = path_resolve(arena, folder, value_of(arguments, "-C"));
  Str named = path_resolve(arena, make_folder, value_of(arguments, "-f"));
  Str makefile = !has_flag(arguments, "-f") ? makefile_in(arena, make_folder)
                 : is_file(named)           ? named
                                            : STR("");
  bool prefers_make = makefile.len && (are_for_make(arguments) || has_flag(arguments, "-C"));
  return !prefers_make && is_file(lists) ? lists : makefile;
}

Str build_system_top_file(Arena *arena, const FileSet *file_set, const StrVec *arguments) {
  if (file_set->folders.len != 1) return STR("");
  Str folder = file_set->folders.items[0], top = top_file_in(arena, folder, arguments);
  if (top.len || has_flag(arguments, "-S") || has_flag(arguments, "-C")) return top;
  /* A build that starts further down will do, if there is only one. */
  Str below = STR("");
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (str_in(path_name(file->path), CMAKE_LISTS " " MAKEFILES) &&
        (below.len == 0 || path_folder(file->path).len < below.len))
      below = path_folder(file->path);
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (str_in(path_name(file->path), CMAKE_LISTS " " MAKEFILES) &&
        !path_is_within(file->path, below))
      return STR("");
  return below.len ? top_file_in(arena, below, arguments) : STR("");
}

static void add_words(Arena *arena, StrVec *words, const char *spaced) {
  for (Str rest = str_from(spaced); rest.len;) VEC_PUSH(arena, words, str_cut(&rest, ' '));
}

static Str joined(Arena *arena, const StrVec *texts, char separator) {
  StrBuf text = {arena};
  VEC_EACH (const Str, each, texts) {
    if (text.len) strbuf_add_char(&text, separator);
    strbuf_add(&text, *each);
  }
  return strbuf_str(&text);
}

/* The GPUs that arguments such as -DCMAKE_HIP_ARCHITECTURES=gfx942 name. */
static StrVec gpus_named_in(Arena *arena, const StrVec *arguments) {
  StrVec gpus = {0};
  VEC_EACH (const Str, argument, arguments) {
    Str value = log_after(*argument, "=");
    for (size_t at = 0, end; at < value.len; at = end + 1) {
      for (end = at; end < value.len && !strchr(";, =", value.ptr[end]);) end++;
      Str word = str_slice(value, at, end);
      if (gpu_find(word) && !strvec_contains(&gpus, word)) VEC_PUSH(arena, &gpus, word);
    }
  }
  return gpus;
}

static void set_variables(BuildSystem *self, Str rocm) {
  Arena *arena = self->arena;
  StrVec *variables = &self->variables;
  VEC_PUSH(arena, variables, str_concat(arena, STR("ROCM_PATH="), rocm));
  Str path = str_from(getenv("PATH"));
  /* A ROCm in /usr must not push the user's own programs aside. */
  VEC_PUSH(arena, variables,
           str_is(rocm, "/usr") ? str_concat(arena, STR("PATH="), path)
                                : str_format(arena, "PATH=%s/bin:%.*s", rocm.ptr, STR_ARG(path)));
  /* For hipcc, and for a Makefile that was ported with other GPUs as its default. */
  Str gpus = joined(arena, &self->gpus, ',');
  VEC_PUSH(arena, variables, str_concat(arena, STR("HCC_AMDGPU_TARGET="), gpus));
  VEC_PUSH(arena, variables, str_concat(arena, STR("HIP_ARCHITECTURES="), gpus));
  /* The errors are read, so they must be English, with plain quotes and one step to a line. */
  VEC_PUSH(arena, variables, STR("LC_ALL=C"));
  VEC_PUSH(arena, variables, STR("NINJA_STATUS=[%f/%t] "));
  Str clang = path_resolve(arena, rocm, STR("llvm/bin/clang++"));
  if (!getenv("HIPCXX") && is_file(clang))
    VEC_PUSH(arena, variables, str_concat(arena, STR("HIPCXX="), clang));
}

/* Targets and a few flags are for `cmake --build`, and the rest for configuring. */
static void sort_cmake_arguments(BuildSystem *self) {
  Arena *arena = self->arena;
  const StrVec *arguments = &self->request->arguments;
  for (size_t i = 0; i < arguments->len; i++) {
    Str word = arguments->items[i];
    bool has_next = i + 1 < arguments->len;
    if (is_flag(word, "-S")) {
      take_value(arguments, &i);
    } else if (!is_flag(word, "-")) {
      VEC_PUSH(arena, &self->targets, word);
    } else if (is_flag(word, "--target=")) {
      VEC_PUSH(arena, &self->targets, log_after(word, "="));
    } else if (str_is(word, "--config") && has_next) {
      self->configuration = arguments->items[++i];
    } else if (is_flag(word, "-j") || str_in(word, "--parallel -v --verbose --clean-first")) {
      VEC_PUSH(arena, &self->build_words, word);
      if (has_next && arguments->items[i + 1].len && is_digit(arguments->items[i + 1].ptr[0]))
        VEC_PUSH(arena, &self->build_words, arguments->items[++i]);
    } else if (!str_in(word, "-t --target")) {
      VEC_PUSH(arena, &self->configure_words, word);
      if (has_next && str_in(word, "-D -U -G -C -T -A --preset --toolchain --install-prefix"))
        VEC_PUSH(arena, &self->configure_words, arguments->items[++i]);
    }
  }
}

static void prepare_cmake(BuildSystem *self, const Settings *settings) {
  Arena *arena = self->arena;
  const BuildRequest *request = self->request;
  StrVec *configure = &self->configure_words, *build = &self->build_words;
  self->folder = path_folder(self->top_file);
  VEC_PUSH(arena, configure, self->program);
  VEC_PUSH(arena, configure, str_concat(arena, STR("-S"), self->folder));
  VEC_PUSH(arena, configure, str_concat(arena, STR("-B"), self->binary_folder));
  VEC_PUSH(arena, configure,
           str_concat(arena, STR("-DCMAKE_HIP_ARCHITECTURES="), joined(arena, &self->gpus, ';')));
  if (settings->options.header_style) add_words(arena, configure, "-DUSE_HIP=ON");
  bool has_generator = getenv("CMAKE_GENERATOR") || has_flag(&request->arguments, "-G") ||
                       has_flag(&request->arguments, "--preset") ||
                       is_file(path_resolve(arena, self->binary_folder, STR("CMakeCache.txt")));
  if (!has_generator && program_find(arena, "ninja").len) add_words(arena, configure, "-GNinja");

  VEC_PUSH(arena, build, self->program);
  add_words(arena, build, "--build");
  VEC_PUSH(arena, build, self->binary_folder);
  if (!has_flag(&request->arguments, "-j") && !has_flag(&request->arguments, "--parallel"))
    VEC_PUSH(arena, build,
             str_format(arena, "-j%u", request->jobs ? request->jobs : uv_available_parallelism()));
  sort_cmake_arguments(self);
  if (self->configuration.len) {
    add_words(arena, build, "--config");
    VEC_PUSH(arena, build, self->configuration);
  }
  if (self->targets.len) add_words(arena, build, "--target");
  VEC_EACH (const Str, target, &self->targets) VEC_PUSH(arena, build, *target);
}

static void prepare_make(BuildSystem *self, const Settings *settings) {
  Arena *arena = self->arena;
  const StrVec *arguments = &self->request->arguments;
  StrVec *words = &self->build_words;
  /* make itself goes on to the folder of -C and the file of -f. */
  if (!has_flag(arguments, "-C") && !has_flag(arguments, "-f"))
    self->folder = path_folder(self->top_file);
  VEC_PUSH(arena, words, self->program);
  add_words(arena, words, "--trace --print-directory --keep-going --output-sync=target");
  /* Many Makefiles lack the prerequisites that a parallel build needs. */
  if (self->request->jobs) VEC_PUSH(arena, words, str_format(arena, "-j%u", self->request->jobs));
  if (settings->options.header_style) add_words(arena, words, "USE_HIP=1");
  VEC_EACH (const Str, argument, arguments) VEC_PUSH(arena, words, *argument);
  VEC_EACH (const Str, word, words) VEC_PUSH(arena, &self->configure_words, *word);
  add_words(arena, &self->configure_words, "--dry-run --always-make --assume-old=Makefile");
  if (is_file(path_resolve(arena, path_folder(self->top_file), STR("Makefile.am"))))
    add_words(arena, &self->configure_words, "AM_MAKEFLAGS=--assume-old=Makefile");
}

Str build_system_prepare(BuildSystem *self, const Settings *settings) {
  Arena *arena = self->arena;
  const char *name = self->kind == BUILD_CMAKE ? "cmake" : "make";
  self->program = program_find(arena, name);
  if (self->program.len == 0)
    return str_format(arena, "%s is not installed, or is not on PATH", name);
  self->gpus = gpus_named_in(arena, &self->request->arguments);
  if (self->gpus.len == 0) self->gpus = settings->options.gpus;
  set_variables(self, settings->rocm_path);
  (self->kind == BUILD_CMAKE ? prepare_cmake : prepare_make)(self, settings);
  return STR("");
}

static BuildStep run_step(const BuildSystem *self, StrVec words, const char *log, Str *output) {
  Arena *arena = self->arena;
  BuildStep step = {.log = path_resolve(arena, self->records, str_from(log))};
  ProgramResult result = program_run(arena, &(ProgramRun){words, self->folder, &self->variables,
                                                          step.log, self->request->progress});
  if (result.error < 0)
    step.failure = str_format(arena, "%s could not be run: %s", self->program.ptr,
                              file_error_text(result.error));
  step.has_succeeded = result.has_succeeded;
  step.was_cancelled = result.was_cancelled;
  *output = result.output;
  return step;
}

static BuildStep with_some_error(const BuildSystem *self, BuildStep step, Str output) {
  if (step.has_succeeded || step.errors.len) return step;
  Str text = str_trim(log_plain_text(self->arena, output));
  Str last_line = str_skip(text, str_find_last_char(text, '\n') + 1);
  VEC_PUSH(
      self->arena, &step.errors,
      (LogError){.message = str_format(self->arena, "%.*s failed, and its last line is: %.*s",
                                       STR_ARG(path_name(self->program)), STR_ARG(last_line))});
  return step;
}

BuildStep build_system_plan(BuildSystem *self, BuildModel *model) {
  Arena *arena = self->arena;
  Str output;
  *model = (BuildModel){0};
  if (self->kind == BUILD_MAKE) {
    /* A dry run may fail for want of what the real one makes, so only that one is judged. */
    BuildStep step = run_step(self, self->configure_words, "dry-run.log", &output);
    make_trace_read(arena, output, self->folder, model);
    step.has_succeeded = !step.was_cancelled && step.failure.len == 0;
    return step;
  }
  int err = cmake_reply_ask(arena, self->binary_folder);
  if (err < 0)
    return (BuildStep){
        .failure = str_format(arena, "%s: %s", self->binary_folder.ptr, file_error_text(err))};
  BuildStep step = run_step(self, self->configure_words, "configure.log", &output);
  if (!step.has_succeeded)
    step.errors = log_errors_of_cmake(arena, output, self->folder);
  else if (!cmake_reply_read(arena, self->binary_folder, self->configuration, &self->targets,
                             model))
    step.failure = STR("CMake did not describe the build; HIP needs CMake 3.21 or later");
  return with_some_error(self, step, output);
}

/*
 * make goes by times alone, and would keep an object from nvcc, or one from before a header was
 * repaired. An old time has it made again, and loses nothing if that fails.
 */
static void age_outputs(const BuildModel *model) {
  enum { LONG_AGO = 86400 };
  VEC_EACH (BuildTarget *const, target, &model->targets) {
    Str output = (*target)->outputs.items[0];
    if (link_info(output).type != FILE_REGULAR) continue;
    uv_fs_t request;
    uv_fs_utime(NULL, &request, output.ptr, LONG_AGO, LONG_AGO, NULL);
    uv_fs_req_cleanup(&request);
  }
}

BuildStep build_system_build(BuildSystem *self, BuildModel *model) {
  Arena *arena = self->arena;
  StrVec words = {0};
  VEC_EACH (const Str, word, &self->build_words) VEC_PUSH(arena, &words, *word);
  if (self->kind == BUILD_MAKE)
    age_outputs(model);
  else if (is_file(path_resolve(arena, self->binary_folder, STR("build.ninja"))))
    add_words(arena, &words, "-- -k0");
  else
    add_words(arena, &words, "-- --keep-going --output-sync=target");
  Str output;
  BuildStep step = run_step(self, words, "build.log", &output);
  if (self->kind == BUILD_MAKE) make_trace_read(arena, output, self->folder, model);
  /* A loop over folders in a recipe hides the failure of a make within it. */
  if (self->kind == BUILD_MAKE || !step.has_succeeded)
    step.errors = log_errors_of_build(
        arena, output, self->kind == BUILD_MAKE ? self->folder : self->binary_folder);
  step.has_succeeded &= step.errors.len == 0;
  return with_some_error(self, step, output);
}
