#include "builder/product_file.h"

#include "base/path.h"
#include "builder/run_program.h"
#include "project/files/files.h"

#define STUB_PREFIX "__device_stub__"

typedef struct {
  Arena *arena, *scratch;
  const BuildSystem *system;
  Str rocm;
  Map symbols;
  ProductFile file;
} ProductReader;

static Str run_bundler(ProductReader *self, Str input, const char *const *flags) {
  Arena *arena = self->scratch;
  StrVec words = {0};
  VEC_PUSH(arena, &words, path_resolve(arena, self->rocm, STR("llvm/bin/clang-offload-bundler")));
  VEC_PUSH(arena, &words, STR("--type=o"));
  VEC_PUSH(arena, &words, str_concat(arena, STR("--input="), input));
  for (; *flags; flags++) VEC_PUSH(arena, &words, str_from(*flags));
  Str records = self->system->records, log = path_resolve(arena, records, STR("unbundle.log"));
  ProgramResult result = program_run(arena, &(ProgramRun){words, records, &(StrVec){0}, log});
  if (!result.has_succeeded)
    self->file.failure = str_format(self->arena,
                                    "its device code is compressed, and %s did not "
                                    "unpack it",
                                    words.items[0].ptr);
  return result.has_succeeded ? result.output : STR("");
}

static void unpack(ProductReader *self, Str bundle, DeviceCode *code) {
  Arena *arena = self->scratch;
  Str input = path_resolve(arena, self->system->records, STR("compressed.bundle"));
  Str output = path_resolve(arena, self->system->records, STR("unpacked.hsaco")), image;
  file_replace(input, bundle, 0666);
  for (Str targets = run_bundler(self, input, (const char *[]){"--list", NULL}); targets.len;) {
    Str target = str_trim(str_cut(&targets, '\n'));
    if (!str_contains(target, STR("amdgcn"))) continue;
    run_bundler(self, input,
                (const char *[]){"--unbundle", str_concat(arena, STR("--targets="), target).ptr,
                                 str_concat(arena, STR("--output="), output).ptr, NULL});
    if (file_read_up_to(arena, output, SIZE_MAX / 2, &image) == 0)
      device_code_read(arena, image, code);
    file_remove(output);
  }
  file_remove(input);
}

static void add_kernel(ProductReader *self, Str symbol, Str name) {
  if (!map_get(&self->file.kernel_names, name))
    map_add(self->arena, &self->file.kernel_names, str_copy(self->arena, name));
  self->file.kernel_count += map_add(self->scratch, &self->symbols, symbol);
}

/* Bitcode is not read, but the host's side has a function for the launch of each kernel. */
static void add_stubs(ProductReader *self, Str bytes) {
  Str prefix = STR(STUB_PREFIX);
  for (size_t at; (at = str_find(bytes, prefix)) != STR_NPOS; bytes = str_skip(bytes, at + 1)) {
    size_t start = at;
    while (start && is_word_char(bytes.ptr[start - 1])) start--;
    Str symbol = str_skip(bytes, start);
    symbol = str_cut(&symbol, '\0');
    Str name = kernel_source_name(symbol);
    if (str_starts_with(name, prefix)) add_kernel(self, symbol, str_skip(name, prefix.len));
  }
}

static void keep_object(ProductReader *self, const CodeObject *object) {
  Arena *arena = self->arena;
  CodeObject copy = {str_copy(arena, object->gpu), object->is_unlinked};
  VEC_EACH (const BuiltKernel, kernel, &object->kernels) {
    add_kernel(self, kernel->symbol, kernel_source_name(kernel->symbol));
    VEC_PUSH(arena, &copy.kernels, *kernel);
    VEC_LAST(&copy.kernels)->symbol = str_copy(arena, kernel->symbol);
  }
  VEC_PUSH(arena, &self->file.code.objects, copy);
}

static void read_file(ProductReader *self, Str path) {
  Str bytes;
  int err = file_read_up_to(self->scratch, path, SIZE_MAX / 2, &bytes);
  if (err < 0) {
    self->file.failure = str_from(file_error_text(err));
    return;
  }
  DeviceCode code = {0};
  device_code_read(self->scratch, bytes, &code);
  for (size_t i = 0; i < code.compressed.len; i++) unpack(self, code.compressed.items[i], &code);
  bool is_unlinked = false;
  VEC_EACH (const CodeObject, object, &code.objects) {
    keep_object(self, object);
    is_unlinked |= object->is_unlinked;
  }
  if (is_unlinked) add_stubs(self, bytes);
  self->file.is_unlinked |= is_unlinked;
  self->file.has_gcc_lto |= str_contains(bytes, STR("\0__gnu_lto_slim\0"));
  self->file.uses_rocm |= str_contains(bytes, STR("libamdhip64.so")) ||
                          str_contains(bytes, STR("\0libhip")) ||
                          str_contains(bytes, STR("\0hipMalloc"));
}

ProductFile product_file_read(Arena *arena, const StrVec *paths, const BuildSystem *system,
                              Str rocm) {
  Arena scratch = {0};
  ProductReader self = {arena, &scratch, system, rocm};
  VEC_EACH (const Str, path, paths) read_file(&self, *path);
  arena_release(&scratch);
  return self.file;
}
