/* Runs one program of a build to its end, with its output in a file. */
#pragma once

#include "base/vec.h"
#include "project/parallel.h"

typedef struct {
  StrVec words; /* the first is the program's absolute path */
  Str folder;
  const StrVec *variables; /* "NAME=VALUE", over this process's environment */
  Str log;                 /* it is replaced; standard input is empty */
  /* Asked a few times a second. The total is 0 unless the output counts its steps, as Ninja's. */
  Progress progress;
} ProgramRun;

typedef struct {
  int error;          /* a negative libuv code if it could not start; else 0 */
  bool has_succeeded; /* with the status 0 */
  bool was_cancelled; /* it was stopped then, with the programs that it had started */
  Str output;
} ProgramResult;

/* Runs an event loop of its own. The output lives in `arena`. */
ProgramResult program_run(Arena *arena, const ProgramRun *run);

/* `word` as a POSIX shell needs it written. */
Str shell_word(Arena *arena, Str word);
