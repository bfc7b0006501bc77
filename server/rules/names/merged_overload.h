/* What the rule and the compiler's check for merged overloads share. */
#pragma once

#include "model/parsed_file.h"

typedef struct {
  const Source *source;
  const Function *function;
} Overload;

typedef enum {
  OVERLOADS_DIFFER,
  OVERLOADS_ONE_JOB, /* both handle a status, as a project's checks of runtime and driver do */
  OVERLOADS_SAME,    /* the ported bodies are the same, or both only give a status its name */
} Likeness;

/* Whether one may take the other's calls once their parameters have merged. */
Likeness overloads_likeness(Arena *arena, const Options *options, Overload a, Overload b);
