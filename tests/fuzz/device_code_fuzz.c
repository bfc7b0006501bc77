/* Reads any bytes as AMD's device code, as its metadata, and as a kernel's demangled name. */
#include "fuzz.h"

#include "recorder/amd/code_object.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str bytes = {(const char *)data, size};
  read_layout(&arena, code_object_metadata(&arena, bytes), "k", &(Kernel){0});
  Kernel kernel = {0};
  read_layout(&arena, bytes, "k", &kernel);
  REQUIRE(kernel.parameters.len <= size);
  if (!str_contains(bytes, STR("_Z"))) { /* the demangler is not ours to test */
    KernelSignature signature = signature_of(&arena, str_copy(&arena, bytes).ptr);
    REQUIRE(signature.name.len <= signature.text.len);
  }
  arena_release(&arena);
  return 0;
}
