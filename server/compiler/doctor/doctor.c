#include "compiler/doctor/doctor.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "compiler/diagnostics/classify.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/doctor/rocm_packages.h"
#include "compiler/units/parse_inputs.h"
#include "mappings/releases.h"
#include "project/files/files.h"
#include "project/toolchain/compile_commands.h"
#include "project/toolchain/cuda_toolkit.h"
#include "project/toolchain/installed_gpus.h"
#include "project/toolchain/rocm.h"
#include "protocol/json_read.h"

#define TO_FIX "  to fix"

struct Doctor {
  Arena arena;
  Pool *pool;
  StrBuf head, rest; /* the rest needs no worker */
  JobRequest cuda_trial;
  bool has_rocm, is_sound;
  unsigned oldest_clang; /* that reads the headers of the ROCm that was found */
  Str gpu;
  PoolJob *job;
  DoctorHandler *on_done;
  void *self;
};

/* The oldest Clang that reads the headers that hipls-fetch-headers would bring. */
static unsigned usual_clang(void) { return rocm_release_for(ROCM_NEWEST_CONFIRMED)->oldest_clang; }

Str advice_without_libclang(Arena *arena, const Settings *settings, Str why) {
  Version rocm = settings->rocm_path.len ? rocm_version_in(arena, settings->rocm_path) : 0;
  unsigned major = rocm ? rocm_release_for(rocm)->clang : usual_clang();
  return str_format(arena,
                    "The compiler's checks are off: %.*s. Porting still works. To get them: %s, "
                    "then see `hipls doctor`.",
                    STR_ARG(why), command_for_libclang(arena, major).ptr);
}

Str advice_without_rocm(Arena *arena) {
  return str_format(
      arena, "The compiler check needs ROCm's headers, and none were found. To get them: %s.",
      command_for_rocm(arena).ptr);
}

PRINTF_LIKE(3) static void add_row(StrBuf *out, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strbuf_format(out, "%-18s%s\n", label, str_vformat(out->arena, format, arguments).ptr);
  va_end(arguments);
}

static void describe_libraries(Doctor *self, Str rocm_path) {
  Arena *arena = &self->arena;
  StrVec missing = {0};
  for (Str rest = STR("hipblas hipcub hipfft hiprand hipsolver hipsparse rccl thrust"); rest.len;) {
    Str name = str_cut(&rest, ' ');
    if (file_info(str_format(arena, "%s/include/%.*s", rocm_path.ptr, STR_ARG(name))).type ==
        FILE_MISSING)
      VEC_PUSH(arena, &missing, name);
  }
  if (missing.len)
    add_row(&self->rest, "  more libraries", "%s",
            command_for_libraries(arena, rocm_path, &missing).ptr);
}

static void describe_rocm(Doctor *self, const Settings *settings) {
  Arena *arena = &self->arena;
  StrBuf *out = &self->rest;
  if (!self->has_rocm) {
    add_row(out, "ROCm", "not found: ports are for %s, and no port is compiled",
            options_rocm_name(arena, &settings->options).ptr);
    add_row(out, TO_FIX, "%s", command_for_rocm(arena).ptr);
    return;
  }
  Version version = rocm_version_in(arena, settings->rocm_path);
  add_row(out, "ROCm", "%d.%d in %s", VERSION_ARG(version), settings->rocm_path.ptr);
  self->oldest_clang = rocm_release_for(version)->oldest_clang;
  if (version > ROCM_NEWEST_KNOWN)
    add_row(out, "  newer than hipls",
            "hipls knows releases up to %d.%d. Use the libclang that came with this one",
            VERSION_ARG(ROCM_NEWEST_KNOWN));
  else
    add_row(out, "  its Clang", "Clang %u or later reads these headers", self->oldest_clang);
  if (version != settings->options.rocm.version) {
    add_row(out, "  does not fit", "ports are for %s, but they are compiled with these headers",
            options_rocm_name(arena, &settings->options).ptr);
    add_row(out, TO_FIX, "drop \"rocmVersion\", or point \"rocmPath\" at that release");
  }
  describe_libraries(self, settings->rocm_path);
}

static void on_cuda_tried(void *context, const JobResult *job);

static void describe_cuda(Doctor *self, const Settings *settings) {
  Str folder = cuda_toolkit_find(&self->arena, settings);
  if (folder.len) {
    Version version = cuda_toolkit_version(&self->arena, folder);
    add_row(&self->rest, "CUDA", "%d.%d in %s", VERSION_ARG(version), folder.ptr);
    self->cuda_trial = (JobRequest){input_of_cuda_runtime(&self->arena, folder),
                                    "diagnostics",
                                    STR(""),
                                    PRIORITY_AWAITED,
                                    settings->memory_budget,
                                    settings->time_limit,
                                    on_cuda_tried,
                                    self};
  } else if (settings->cuda_path.len) {
    add_row(&self->rest, "CUDA", "not found: %s has no include/cuda_runtime.h",
            settings->cuda_path.ptr);
    add_row(&self->rest, TO_FIX,
            "correct \"cudaPath\" or CUDA_PATH, or drop it: hipls needs no toolkit");
  } else {
    add_row(&self->rest, "CUDA", "not found, and not needed");
  }
}

static void describe_commands(Doctor *self, const Project *project) {
  StrBuf *out = &self->rest;
  CompileCommands *commands =
      compile_commands_new(project_root(project), project_settings(project));
  const Problem *problem = compile_commands_problem(commands);
  FlagOrigin origin =
      compile_commands_for(&self->arena, commands,
                           path_resolve(&self->arena, project_root(project), STR("any.cu")))
          .origin;
  if (problem)
    add_row(out, "Compile commands", "%s", problem_text(&self->arena, problem).ptr);
  else if (compile_commands_path(commands).len)
    add_row(out, "Compile commands", "%zu in %s", compile_commands_count(commands),
            compile_commands_path(commands).ptr);
  else
    add_row(out, "Compile commands", "none: %s",
            origin == FLAGS_OF_FLAG_FILE  ? "the flags come from compile_flags.txt"
            : origin == FLAGS_OF_SETTINGS ? "the flags come from the settings"
                                          : "include folders are inferred from the project");
  if (problem || origin == FLAGS_INFERRED)
    add_row(out, problem ? TO_FIX : "  for exact flags",
            "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or `bear -- make`");
  self->is_sound &= !problem;
  compile_commands_free(commands);
}

static void describe_target(StrBuf *out, const char *label, Str name) {
  static const char *const FP8[] = {
      [FP8_NONE] = "no FP8", [FP8_FNUZ] = "FNUZ FP8", [FP8_OCP] = "OCP FP8"};
  static const char *const MATRIX[] = {
      [MATRIX_NONE] = "no", [MATRIX_MFMA] = "MFMA", [MATRIX_WMMA] = "WMMA"};
  const Gpu *gpu = gpu_of(name);
  add_row(out, label, "%.*s (%s lanes): %s", STR_ARG(name),
          gpu->lanes == 0    ? "32 or 64"
          : gpu->lanes == 32 ? "32"
                             : "64",
          gpu->description);
  add_row(out, "", "  %u KiB shared, %stextures, %sgraphics, %s, %s matrix instructions",
          gpu->shared_kib, gpu->traits & GPU_TEXTURES ? "" : "no ",
          gpu->traits & GPU_GRAPHICS ? "" : "no ", FP8[gpu->fp8], MATRIX[gpu->matrix]);
}

static void describe_gpus(Doctor *self, const StrVec *targets) {
  StrVec installed = installed_gpus(&self->arena);
  VEC_EACH (const Str, gpu, targets)
    describe_target(&self->rest, gpu == targets->items ? "Target GPUs" : "", *gpu);
  if (installed.len == 0) add_row(&self->rest, "Installed GPUs", "no AMD GPU, and none is needed");
  VEC_EACH (const Str, gpu, &installed) {
    add_row(&self->rest, gpu == installed.items ? "Installed GPUs" : "", "%s", gpu->ptr);
    if (!strvec_contains(targets, *gpu))
      add_row(&self->rest, "  to port for it", "--arch %s, or \"arch\" in " SETTINGS_FILE,
              gpu->ptr);
  }
}

static Str first_error(Doctor *self, const JobResult *job) {
  Parse parse = parse_read(&self->arena, job->answer);
  VEC_EACH (const Diagnostic, diagnostic, &parse.diagnostics)
    if (diagnostic->is_error) return diagnostic->message.text;
  return job->why;
}

static void finish(Doctor *self) {
  strbuf_format(
      &self->head, "%s\n%s\n", strbuf_str(&self->rest).ptr,
      self->is_sound
          ? "hipls can port code and check the port with the compiler."
          : "hipls can port code. To check a port with the compiler, it needs what is marked "
            "\"to fix\".");
  self->job = NULL;
  self->on_done(self->self, strbuf_str(&self->head));
  doctor_cancel(self);
}

static void on_cuda_tried(void *context, const JobResult *job) {
  Doctor *self = context;
  Str fault = first_error(self, job);
  if (fault.len) {
    add_row(&self->head, "  does not fit",
            "it cannot read CUDA's headers, so hover and completion may lack some: %.*s",
            STR_ARG(fault));
    add_row(&self->head, "  for those",
            "install a later libclang, or set \"cudaPath\" to an earlier toolkit");
  } else {
    add_row(&self->head, "  fits CUDA", "it reads CUDA's headers with no error");
  }
  finish(self);
}

static void describe_hip_trial(Doctor *self, Str version, Str fault) {
  StrBuf *out = &self->head;
  if (fault.len == 0) {
    add_row(out, "  fits ROCm", "it reads HIP's headers for %s with no error", self->gpu.ptr);
    return;
  }
  self->is_sound = false;
  add_row(out, "  does not fit", "it cannot read HIP's headers for %s: %.*s", self->gpu.ptr,
          STR_ARG(fault));
  size_t at = str_find(version, STR("version "));
  Str rest = str_skip(version, at == STR_NPOS ? 0 : at + strlen("version "));
  if (version_parse(str_cut(&rest, '.')) < VERSION(self->oldest_clang, 0))
    add_row(out, TO_FIX, "%s", command_for_libclang(&self->arena, self->oldest_clang).ptr);
  else if (classify_message(fault).kind == MESSAGE_FILE_NOT_FOUND)
    add_row(out, TO_FIX, "install g++, for the C++ library's headers");
  else
    add_row(out, TO_FIX, "set HIPLS_LIBCLANG to the libclang that came with this ROCm");
}

static void on_hip_tried(void *context, const JobResult *job) {
  Doctor *self = context;
  StrBuf *out = &self->head;
  add_row(out, "hipls", HIPLS_VERSION);
  if (job->status == JOB_UNAVAILABLE) {
    self->is_sound = false;
    add_row(out, "libclang", "not found: %.*s", STR_ARG(job->why));
    add_row(out, TO_FIX, "%s%s", command_for_libclang(&self->arena, self->oldest_clang).ptr,
            str_contains(job->why, STR("hipls-clang")) ? ", then build hipls again" : "");
    finish(self);
    return;
  }
  Str version = json_str(json_at(job->answer, "version")),
      path = json_str(json_at(job->answer, "libclang"));
  add_row(out, "libclang", "%.*s in %.*s", STR_ARG(version), STR_ARG(path));
  if (self->has_rocm) describe_hip_trial(self, version, first_error(self, job));
  if (self->cuda_trial.input)
    self->job = pool_submit(self->pool, &self->cuda_trial);
  else
    finish(self);
}

Doctor *doctor_start(Pool *pool, const Project *project, DoctorHandler *on_done, void *context) {
  const Settings *settings = project_settings(project);
  Doctor *self = heap_alloc(sizeof *self);
  Arena *arena = &self->arena;
  *self = (Doctor){.pool = pool,
                   .head = {arena},
                   .rest = {arena},
                   .has_rocm = settings->rocm_path.len > 0,
                   .oldest_clang = usual_clang(),
                   .on_done = on_done,
                   .self = context};
  self->is_sound = self->has_rocm && settings->problems.len == 0;
  self->gpu = str_copy(arena, settings->options.gpus.items[0]);
  describe_rocm(self, settings);
  describe_cuda(self, settings);
  add_row(&self->rest, "Project", "%.*s", STR_ARG(project_root(project)));
  VEC_EACH (const Problem, problem, &settings->problems)
    add_row(&self->rest, TO_FIX, "%s", problem_text(arena, problem).ptr);
  describe_commands(self, project);
  describe_gpus(self, &settings->options.gpus);
  self->job = pool_submit(pool, &(JobRequest){input_of_hip_runtime(arena, settings, self->gpu),
                                              self->has_rocm ? "diagnostics" : "version", STR(""),
                                              PRIORITY_AWAITED, settings->memory_budget,
                                              settings->time_limit, on_hip_tried, self});
  return self;
}

void doctor_cancel(Doctor *self) {
  if (self->job) pool_cancel(self->job);
  arena_release(&self->arena);
  free(self);
}
