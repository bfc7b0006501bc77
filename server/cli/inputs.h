/* Turns the operands into a tree of files, each with its project. */
#pragma once

#include "cli/arguments.h"
#include "port/unported.h"

#define VENDORED_FLAG                                                                              \
  {"--vendored", FLAG_SWITCH, NULL, "also port the project's copy of CUTLASS, CUB or Thrust"}

typedef struct {
  FileSet file_set;
  VEC(Project *) projects;
  Str cwd;
  bool has_many_files; /* a folder or several files were named */
  bool has_gaps;       /* something could not be listed; the user has been told */
} Inputs;

/* False, after saying why, when no work should be done. */
bool inputs_gather(Inputs *self, Invocation *invocation);
void inputs_free(Inputs *self);

/* The root of the project that holds all the operands. */
Str inputs_root(Arena *arena, const Inputs *self);

/* The settings for the current folder; NULL, after saying why, if they are faulty. */
const Settings *settings_here(Invocation *invocation);

/* Says on standard error which ROCm is assumed, if none was set or found. */
void inputs_tell_assumptions(const Inputs *self);

/* Says, once for all projects, if the target is a ROCm that hipls's tables do not know. */
void inputs_tell_newer_rocm(Arena *arena, const Inputs *self);

/* Says on standard error what is not ported, and which compile flags could not be read. */
void inputs_tell_omissions(Arena *arena, const Inputs *self, const UnportedVec *unported);

/* Relative to the current folder, if it lies below it. */
Str shown_path(Arena *arena, Str path);

/* Prints each on standard error. True if there are any. */
bool tell_problems(Arena *arena, const ProblemVec *problems);

/* Writes the file of `-o`: whole or not at all. False, after saying why, on failure. */
bool write_output(Arena *arena, Str name, Str text);

/* True, after saying what happened, if standard output is one of the files: `hipls port f > f`. */
bool inputs_hold_output(const Inputs *self);
