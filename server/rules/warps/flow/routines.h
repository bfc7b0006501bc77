/* The functions and macros of a file and of its headers, as the divergence analysis walks them. */
#pragma once

#include "model/file_model.h"
#include "rules/warps/flow/outline.h"

typedef struct {
  FileModel *file; /* for a header's routine, a model of its text alone */
  const Source *source;
  const Outline *outline;
  TokenId name;
  Span body;  /* of a function, from its `)`, so that it has a constructor's initialisers */
  Span block; /* a function's braces, or a macro's body */
  TokenVec parameters; /* 0 for one with no name */
  bool is_macro, is_kernel;
  struct CallFrame *frame; /* private to frames.c */
} Routine;

typedef VEC(Routine *) RoutineVec;

#define BLOCK_CLASSES                                                                              \
  "BlockReduce BlockScan BlockRadixSort BlockMergeSort BlockExchange BlockLoad BlockStore "        \
  "BlockHistogram BlockDiscontinuity BlockAdjacentDifference BlockShuffle"

/* What the name of a routine may lead to, through any number of calls. */
typedef enum {
  REACHES_BARRIER,     /* of a block or a grid */
  REACHES_WARP_CALL,   /* a shuffle, a vote or a barrier of a warp or of a group */
  REACHES_WAIT,        /* an atomic that can take a lock, or a short loop */
  REACHES_BLOCK_CLASS, /* one of CUB's collectives for a block */
  REACH_COUNT,
} Reach;

/* The state of the analysis for one file. Start with `{arena, file, warp_size, wave_size}`. */
typedef struct {
  Arena *arena;
  FileModel *file;
  unsigned warp_size; /* the value of warpSize after the port */
  unsigned wave_size; /* the most lanes that a target GPU has */

  size_t guesses; /* counts each read of a template parameter whose argument is out of sight */

  /* Private. */
  const Outline *outline;
  Routine **by_node;
  Map by_name, reaches[REACH_COUNT];
  TokenVec uses[REACH_COUNT];
  bool has_uses[REACH_COUNT];
  size_t work, work_before_expression; /* see divergence_spend() */
} Divergence;

/*
 * Counts `amount` steps or values. False once the file has used its share, which grows with its
 * size, so that no input takes quadratic time.
 */
bool divergence_spend(Divergence *self, size_t amount);

/* Starts a new share. What was worked out with none left is forgotten. */
void divergence_renew(Divergence *self);

/* The function or macro of the analysed file whose body holds a token; else NULL. */
Routine *routine_around(Divergence *self, TokenId id);

/* The visible definitions of a name. `name` must last as long as the analysis. */
RoutineVec routines_named(Divergence *self, Str name);

/* The `(` of a use that runs a routine: `f(…)`, `f<…>(…)` or `Type variable(…)`. Else 0. */
TokenId arguments_open(const Source *source, TokenId name);

/* The definition that a name in `caller` runs, by its number of arguments; else NULL. */
Routine *routine_called(Divergence *self, const Routine *caller, TokenId name);

/* The names that lead there: builtins, and the project's routines. */
const Map *names_reaching(Divergence *self, Reach reach);

static inline bool reaches(Divergence *self, const Source *source, TokenId name, Reach reach) {
  return token_is_identifier(source, name) &&
         map_get(names_reaching(self, reach), token_text(source, name));
}

/* A string with `bar.sync 0`, which is __syncthreads in PTX, that no port has translated yet. */
bool is_ptx_barrier(const FileModel *file, TokenId id);

/* False for a file that needs no look. */
bool may_have_device_code(const FileModel *file);

/* The uses of those names in the analysed file's device code and macros, in order. */
TokenVec uses_reaching(Divergence *self, Reach reach);
