/* What the rule and the compiler's check for merged overloads share. */
#pragma once

#include "model/parsed_file.h"

typedef struct {
  const Source *source;
  const Function *function;
} Overload;

/*
 * Whether one may take the other's calls once their parameters have merged: the ported bodies are
 * the same, or both handle a status, as a project's checks of the runtime and the driver do.
 */
bool overloads_do_one_job(Arena *arena, const Options *options, Overload a, Overload b);
