/* Runs a fuzz target on the files that are named, with no need of libFuzzer. */
#include "project/files.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    Arena arena = {0};
    Str input;
    (void)fprintf(stderr, "%s\n", argv[i]);
    if (file_read(&arena, str_from(argv[i]), &input) < 0) return 1;
    LLVMFuzzerTestOneInput((const uint8_t *)input.ptr, input.len);
    arena_release(&arena);
  }
  return 0;
}
