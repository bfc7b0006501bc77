/* Reads any bytes as the output of a build, as a product of it, and as a Makefile to repair. */
#include "fuzz.h"

#include "base/path.h"
#include "builder/build_needs.h"
#include "builder/device_code.h"
#include "builder/log_errors.h"
#include "builder/make_trace.h"

static void require_sound_errors(LogErrorVec errors) {
  VEC_EACH (const LogError, error, &errors)
    VEC_EACH (const BuildPlace, place, &error->places) REQUIRE(path_is_absolute(place->path));
}

static void require_sound_model(Arena *arena, Str trace) {
  BuildModel model = {0};
  make_trace_read(arena, trace, STR("/project"), &model);
  size_t count = model.targets.len;
  make_trace_read(arena, trace, STR("/project"), &model);
  REQUIRE(model.targets.len == count);
  VEC_EACH (BuildTarget *const, target, &model.targets)
    REQUIRE((*target)->outputs.len == 1 && path_is_absolute((*target)->outputs.items[0]));
  VEC_EACH (const CompileStep *const, unit, &model.units) REQUIRE((*unit)->words.len > 1);
}

static bool lies_in(Str part, Str whole) {
  return part.len == 0 || (part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len);
}

static void require_sound_code(Arena *arena, Str bytes) {
  DeviceCode code = {0};
  device_code_read(arena, bytes, &code);
  VEC_EACH (const Str, bundle, &code.compressed) REQUIRE(lies_in(*bundle, bytes));
  VEC_EACH (const CodeObject, object, &code.objects) {
    REQUIRE(object->gpu.len && lies_in(object->gpu, bytes));
    VEC_EACH (const BuiltKernel, kernel, &object->kernels)
      REQUIRE(lies_in(kernel_source_name(kernel->symbol), kernel->symbol) &&
              lies_in(kernel->symbol, bytes));
  }
  REQUIRE(lies_in(kernel_metadata_read(arena, bytes, &(BuiltKernelVec){0}), bytes));
  REQUIRE(lies_in(kernel_source_name(bytes), bytes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str bytes = {(const char *)data, size};
  require_sound_errors(log_errors_of_build(&arena, bytes, STR("/project")));
  require_sound_errors(log_errors_of_cmake(&arena, bytes, STR("/project")));
  require_sound_model(&arena, bytes);
  require_sound_code(&arena, bytes);
  for (uint32_t line = 0; line < 4; line++) {
    uint32_t end = recipe_command_end(&arena, bytes, line);
    REQUIRE(end == 0 || end == size || is_line_end(bytes.ptr[end]));
  }
  arena_release(&arena);
  return 0;
}
