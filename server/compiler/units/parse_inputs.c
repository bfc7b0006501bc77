#include "compiler/units/parse_inputs.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "compiler/units/cuda_stubs.h"
#include "compiler/units/unit_prefix.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

#define VIRTUAL_FOLDER "/hipls-virtual"
#define CUDA_WRAPPER_HEADER "__clang_cuda_runtime_wrapper.h"
#define CONTEXT_SUFFIX ".hipls-context"

bool is_virtual_file(Str path) {
  return str_starts_with(path, STR(VIRTUAL_FOLDER "/")) || str_ends_with(path, STR(CONTEXT_SUFFIX));
}

Str virtual_file_origin(Str path) {
  return str_ends_with(path, STR(CONTEXT_SUFFIX))
             ? str_slice(path, 0, path.len - strlen(CONTEXT_SUFFIX))
             : STR("");
}

static void add_words(Arena *arena, StrVec *list, const char *words) {
  for (Str rest = str_from(words); rest.len;) VEC_PUSH(arena, list, str_cut(&rest, ' '));
}

static void add_each(Arena *arena, StrVec *list, const char *flag, const StrVec *values) {
  VEC_EACH (const Str, value, values)
    VEC_PUSH(arena, list, str_concat(arena, str_from(flag), *value));
}

/* Past the driver, which would take a `.pch` that lies beside the header in its place. */
static void force_include(Arena *arena, UnitInput *input, Str header) {
  add_words(arena, &input->arguments, "-Xclang -include -Xclang");
  VEC_PUSH(arena, &input->arguments, header);
}

static void add_file(Arena *arena, UnitInput *input, Str path, Str text) {
  VEC_PUSH(arena, &input->files, (InputFile){path, text, digest_text(0, text)});
}

/* `gpu_language` is "hip" or "cuda". */
static UnitInput *begin_input(Arena *arena, Str path, const CompileFlags *flags, Dialect dialect,
                              const char *gpu_language) {
  UnitInput *input = ARENA_NEW(arena, UnitInput);
  StrVec *arguments = &input->arguments;
  input->path = path;
  add_words(arena, arguments, "-x");
  add_words(arena, arguments,
            dialect == DIALECT_C     ? "c"
            : dialect == DIALECT_CXX ? "c++"
                                     : gpu_language);
  bool standard_fits =
      flags->standard.len && str_contains(flags->standard, STR("++")) == (dialect != DIALECT_C);
  if (standard_fits || dialect != DIALECT_C)
    VEC_PUSH(arena, arguments,
             str_concat(arena, STR("-std="), standard_fits ? flags->standard : STR("gnu++17")));
  add_words(arena, arguments,
            "-ferror-limit=500 "
            "-Wno-unknown-warning-option -Wno-unused-command-line-argument "
            "-Wno-pragma-once-outside-header");
  add_each(arena, arguments, "", &flags->switches);
  add_each(arena, arguments, "", &flags->macros);
  return input;
}

/* As a system folder, /usr/include would come too early for libstdc++'s #include_next. */
static void add_toolkit(Arena *arena, StrVec *arguments, Str toolkit, const char *folder) {
  Str path = path_resolve(arena, toolkit, str_from(folder));
  if (toolkit.len && !str_is(path, "/usr/include"))
    VEC_PUSH(arena, arguments, str_concat(arena, STR("-isystem"), path));
}

static void add_project_flags(Arena *arena, UnitInput *input, const CompileFlags *flags) {
  add_each(arena, &input->arguments, "-iquote", &flags->quote_folders);
  add_each(arena, &input->arguments, "-I", &flags->folders);
  add_each(arena, &input->arguments, "-isystem", &flags->system_folders);
  add_each(arena, &input->arguments, "-idirafter", &flags->last_folders);
  VEC_EACH (const Str, header, &flags->forced_includes) force_include(arena, input, *header);
}

/* What comes before an #include, with its open #ifs closed. Inside braces, its directives alone. */
static Str text_before(Arena *arena, Str text, uint32_t offset) {
  const Source *source = source_parse(arena, str_slice(text, 0, offset));
  int open_brackets = 0, open_conditions = 0;
  for (TokenId id = 1; id < source->code_end; id++)
    open_brackets += kind_opens(token_kind(source, id)) - kind_closes(token_kind(source, id));
  StrBuf out = {arena};
  strbuf_add(&out, source->text);
  for (TokenId id = 1; open_brackets && id < source->code_end; id++)
    memset(out.ptr + source->tokens[id].start, ' ',
           source->tokens[id].end - source->tokens[id].start);
  VEC_EACH (const Directive, directive, &source->directives)
    open_conditions += (directive->kind == DIRECTIVE_IF) - (directive->kind == DIRECTIVE_ENDIF);
  for (; open_conditions > 0; open_conditions--) strbuf_add(&out, STR("\n#endif\n"));
  return strbuf_str(&out);
}

/* A header is read after all that precedes it in the files that lead to it. */
static void add_context(Arena *arena, UnitInput *input, const SourceFile *file, bool is_ported) {
  if (!file->includer) return;
  add_context(arena, input, file->includer, is_ported);
  const PortedFile *ported_file = file->includer->ported_file;
  Str path = str_concat(arena, ported_file->path, STR(CONTEXT_SUFFIX));
  add_file(arena, input, path,
           is_ported ? text_before(arena, ported_file->ported,
                                   position_to_ported(&ported_file->map, file->included_at))
                     : text_before(arena, ported_file->text, file->included_at));
  force_include(arena, input, path);
}

static void add_unit_files(UnitInput *input, const UnitFiles *unit, bool is_ported) {
  add_project_flags(unit->arena, input, &unit->flags);
  add_context(unit->arena, input, unit->main, is_ported);
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const PortedFile *ported_file = (*file)->ported_file;
    VEC_PUSH(unit->arena, &input->files,
             is_ported
                 ? (InputFile){ported_file->path, ported_file->ported, ported_file->ported_digest}
                 : (InputFile){ported_file->path, ported_file->text, ported_file->text_digest});
  }
}

/*
 * HIP's macros and then its runtime header, if the text begins so. Precompiling anything that the
 * file does not itself begin with would hide a missing include, or a macro that comes too late.
 */
static Str find_opening(Arena *arena, Str text) {
  const Source *source = source_parse(arena, text);
  StrBuf out = {arena};
  VEC_EACH (const Directive, directive, &source->directives) {
    bool is_runtime = directive->kind == DIRECTIVE_INCLUDE && directive->branch == 0 &&
                      str_is(directive_header(source, directive), RUNTIME_HEADER);
    Str name = token_text(source, directive->operands.first);
    bool configures = (directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_IF) &&
                      str_starts_with(name, STR("HIP"));
    if (directive->next_code > 1 ||
        !(is_runtime || configures || directive->kind == DIRECTIVE_ENDIF))
      break;
    if (is_runtime)
      return str_concat(arena, strbuf_str(&out), STR("#include <" RUNTIME_HEADER ">\n"));
    strbuf_format(&out, "%.*s\n", STR_ARG(str_range(text, directive->range)));
  }
  return STR("");
}

static void add_rocm(Arena *arena, StrVec *arguments, const Settings *settings) {
  for (Str rest = STR(ROCM_INCLUDE_FOLDERS); rest.len;)
    add_toolkit(arena, arguments, settings->rocm_path, str_copy(arena, str_cut(&rest, ' ')).ptr);
}

static UnitInput *begin_hip_input(Arena *arena, const Settings *settings, Str path,
                                  const CompileFlags *flags, Dialect dialect, Str gpu,
                                  bool is_host_pass) {
  UnitInput *input = begin_input(arena, path, flags, dialect, "hip");
  add_words(arena, &input->arguments,
            "-fspell-checking -fspell-checking-limit=4 -Wshorten-64-to-32");
  input->is_hip = dialect == DIALECT_GPU;
  if (input->is_hip) {
    add_words(arena, &input->arguments, is_host_pass ? "--cuda-host-only" : "--cuda-device-only");
    VEC_PUSH(arena, &input->arguments, str_concat(arena, STR("--offload-arch="), gpu));
    add_words(arena, &input->arguments, "-nogpulib -nogpuinc");
    /* After the build's own flags: a warning that it switches off still tells of a fault. */
    add_words(arena, &input->arguments,
              "-Wreturn-type -Wuninitialized -Wreturn-stack-address -Warray-bounds");
    if (rocm_version_in(arena, settings->rocm_path) < VERSION(7, 0))
      input->lanes = gpu_of(gpu)->lanes;
  } else {
    add_words(arena, &input->arguments, "-D__HIP_PLATFORM_AMD__");
  }
  return input;
}

UnitInput *input_as_hip(const UnitFiles *unit, Str gpu, bool is_host_pass) {
  Arena *arena = unit->arena;
  const Settings *settings = unit_cache_settings(unit->unit_cache);
  const CompileFlags *flags = &unit->flags;
  const PortedFile *ported_file = unit->main->ported_file;
  UnitInput *input =
      begin_hip_input(arena, settings, ported_file->path, flags, unit->dialect, gpu, is_host_pass);
  const SourceFile *outermost = unit->main;
  while (outermost->includer) outermost = outermost->includer;
  /* A header that nothing includes counts on the runtime, as nvcc would give it. */
  bool is_orphan = file_kind(outermost->ported_file->path) >= FILE_DEVICE_HEADER;
  if (input->is_hip && !flags->forced_includes.len)
    input->opening = find_opening(arena, outermost->ported_file->ported);
  add_unit_files(input, unit, true);
  if (input->is_hip && is_orphan && !str_contains(ported_file->ported, STR(RUNTIME_HEADER)))
    force_include(arena, input, STR(RUNTIME_HEADER));
  add_rocm(arena, &input->arguments, settings);
  input->is_plain = !is_host_pass && needs_plain_parse(input);
  /* A forced include comes before the file's own directives. */
  if (!strvec_contains(&input->arguments, STR("-include"))) find_prefix(input, unit);
  return input;
}

UnitInput *input_of_hip_runtime(Arena *arena, const Settings *settings, Str gpu) {
  Str path = STR(VIRTUAL_FOLDER "/runtime.hip");
  UnitInput *input =
      begin_hip_input(arena, settings, path, &(CompileFlags){0}, DIALECT_GPU, gpu, false);
  add_rocm(arena, &input->arguments, settings);
  add_file(arena, input, path, STR("#include <" RUNTIME_HEADER ">\n"));
  return input;
}

static UnitInput *begin_cuda_input(Arena *arena, Str path, const CompileFlags *flags,
                                   Dialect dialect) {
  UnitInput *input = begin_input(arena, path, flags, dialect, "cuda");
  input->skips_bodies = true;
  add_words(arena, &input->arguments, "-w -ferror-limit=0");
  if (dialect == DIALECT_GPU)
    add_words(arena, &input->arguments, "--cuda-host-only -nocudalib -nocudainc");
  return input;
}

/* By hand, as the driver would refuse a toolkit that has only its headers. */
static void add_cuda_runtime(Arena *arena, UnitInput *input) {
  input->is_cuda = true;
  add_words(arena, &input->arguments,
            "--cuda-gpu-arch=sm_80 --no-cuda-version-check -Xclang -target-sdk-version=11.0");
  force_include(arena, input, STR(CUDA_WRAPPER_HEADER));
}

static void add_cuda_headers(Arena *arena, UnitInput *input, Str toolkit) {
  add_toolkit(arena, &input->arguments, toolkit, "include");
  add_toolkit(arena, &input->arguments, toolkit, "include/cccl");
  /* Clang's wrapper asks for these, which a toolkit may lack. */
  add_words(arena, &input->arguments, "-idirafter" VIRTUAL_FOLDER);
  add_file(arena, input, STR(VIRTUAL_FOLDER "/texture_fetch_functions.h"), STR("\n"));
  add_file(arena, input, STR(VIRTUAL_FOLDER "/curand_mtgp32_kernel.h"), STR("\n"));
}

UnitInput *input_as_cuda(const UnitFiles *unit) {
  Arena *arena = unit->arena;
  UnitInput *input =
      begin_cuda_input(arena, unit->main->ported_file->path, &unit->flags, unit->dialect);
  if (unit->dialect == DIALECT_GPU) add_cuda_runtime(arena, input);
  add_unit_files(input, unit, false);
  add_cuda_headers(arena, input, unit->unit_cache->cuda_path);
  return input;
}

UnitInput *input_as_cuda_device(const UnitFiles *unit) {
  UnitInput *input = input_as_cuda(unit);
  input->skips_bodies = false;
  VEC_EACH (Str, word, &input->arguments)
    if (str_is(*word, "--cuda-host-only")) *word = STR("--cuda-device-only");
  if (input->is_cuda)
    VEC_PUSH(unit->arena, &input->layers,
             (PrefixLayer){STR("#include <" CUDA_WRAPPER_HEADER ">\n")});
  return input;
}

UnitInput *input_of_cuda_runtime(Arena *arena, Str toolkit) {
  Str path = STR(VIRTUAL_FOLDER "/runtime.cu");
  UnitInput *input = begin_cuda_input(arena, path, &(CompileFlags){0}, DIALECT_GPU);
  add_cuda_runtime(arena, input);
  add_cuda_headers(arena, input, toolkit);
  add_file(arena, input, path, STR("#include <cuda_runtime.h>\n"));
  return input;
}

UnitInput *input_with_cuda_stubs(const UnitFiles *unit) {
  Arena *arena = unit->arena;
  UnitInput *input =
      begin_cuda_input(arena, unit->main->ported_file->path, &unit->flags, unit->dialect);
  CudaStubs stubs = cuda_stubs_for(unit);
  add_file(arena, input, STR(VIRTUAL_FOLDER "/cuda_stubs.h"), stubs.declarations);
  force_include(arena, input, STR(VIRTUAL_FOLDER "/cuda_stubs.h"));
  add_unit_files(input, unit, false);
  add_words(arena, &input->arguments, "-isystem" VIRTUAL_FOLDER);
  VEC_EACH (const Str, header, &stubs.headers)
    add_file(arena, input, path_resolve(arena, STR(VIRTUAL_FOLDER), *header), STR("\n"));
  return input;
}
