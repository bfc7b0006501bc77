/* Writes what a worker is sent; worker/unit.c reads it. Private to the pool. */
#pragma once

#include "base/digest.h"
#include "compiler/pool/parse_input.h"

/* Never 0. */
uint64_t input_key(const UnitInput *input);
uint64_t input_contents(const UnitInput *input);

/* Covers all that a worker is told of the unit and the question. */
uint64_t request_digest(const UnitInput *input, const char *method, Str question);

/* What a worker has already. Start zeroed. */
typedef struct {
  uint64_t contents;
  uint64_t *digests; /* sorted */
  size_t count;
} SentFiles;

void sent_files_release(SentFiles *self);

typedef struct {
  bool is_kept;    /* the worker will be asked again */
  bool is_plain;   /* it is to precompile nothing */
  Str answer_file; /* where it stores its answer; may be empty */
} RequestOptions;

/* Leaves out the texts that were sent before, and updates `sent`. */
Str request_write(Arena *arena, const UnitInput *input, Str question, const RequestOptions *options,
                  SentFiles *sent);
