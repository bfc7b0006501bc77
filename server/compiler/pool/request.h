/* Writes what a worker is sent; worker/unit.c reads it. Private to the pool. */
#pragma once

#include "base/digest.h"
#include "compiler/pool/parse_input.h"

/* Never 0. */
uint64_t input_key(const UnitInput *input);
uint64_t input_contents(const UnitInput *input);

/* What a worker has already. Start zeroed. */
typedef struct {
  uint64_t contents;
  uint64_t *digests; /* sorted */
  size_t count;
} SentFiles;

void sent_files_release(SentFiles *self);

/* Leaves out the texts that were sent before, and updates `sent`. */
Str request_write(Arena *arena, const UnitInput *input, Str question, bool is_kept,
                  SentFiles *sent);
