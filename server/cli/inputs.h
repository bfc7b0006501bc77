/* Turns the operands into files, each with its project. */
#pragma once

#include "cli/invocation.h"
#include "project/project.h"

typedef struct {
  Str path;  /* absolute; empty for standard input */
  Str shown; /* as the user would write it */
  Project *project;
} Input;

typedef struct {
  VEC(Input) files;
  VEC(Project *) projects;
  Str base;      /* the nearest folder that holds every operand */
  bool is_tree;  /* a folder or several files were named */
  bool has_gaps; /* something could not be listed; the user has been told */
} Inputs;

/* `wants` picks the files below a folder. False, after saying why, when no work should be done. */
bool inputs_gather(Inputs *self, Invocation *invocation, bool (*wants)(Str file_name));
void inputs_free(Inputs *self);

/* NULL on success; else why the file cannot be ported, as a phrase. */
const char *input_read(Arena *arena, const Input *input, Str *text);

/* The settings for the current folder; NULL, after saying why, if they are faulty. */
const Settings *settings_here(Invocation *invocation);

/* Says on standard error which ROCm is assumed, if none was set or found. */
void inputs_tell_assumptions(const Inputs *self);
