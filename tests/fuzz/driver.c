/*
 * Runs a fuzz target on the files that are named, with no need of libFuzzer.
 *
 *   NAME_fuzz [--typing N] FILE...
 *
 * --typing also runs N states of each file that someone is typing: cut short, or with a gap.
 */
#include "fuzz.h"

#include "project/files/files.h"

#include <stdio.h>

/* A copy of just that size, so that ASan sees a read past the end. */
static void run(Str head, Str tail) {
  uint8_t *input = heap_alloc(head.len + tail.len);
  memcpy(input, head.ptr, head.len);
  memcpy(input + head.len, tail.ptr, tail.len);
  LLVMFuzzerTestOneInput(input, head.len + tail.len);
  free(input);
}

static void run_while_typing(Str text, long states) {
  enum { LONGEST_GAP = 40 };
  uint64_t chance = text.len;
  for (long i = 0; i < states && text.len; i++) {
    chance = chance * 6364136223846793005U + 1442695040888963407U;
    size_t start = (chance >> 32) % text.len;
    Str tail = str_skip(text, i % 2 ? start + 1 + (chance >> 16) % LONGEST_GAP : text.len);
    (void)fprintf(stderr, "  without bytes %zu to %zu\n", start, text.len - tail.len);
    run(str_slice(text, 0, start), tail);
  }
}

int main(int argc, char **argv) {
  long states = argc > 2 && strcmp(argv[1], "--typing") == 0 ? strtol(argv[2], NULL, 10) : -1;
  for (int i = states < 0 ? 1 : 3; i < argc; i++) {
    Arena arena = {0};
    Str text;
    (void)fprintf(stderr, "%s\n", argv[i]);
    REQUIRE(file_read(&arena, str_from(argv[i]), &text) == 0);
    run(text, STR(""));
    run_while_typing(text, states);
    arena_release(&arena);
  }
  return 0;
}
