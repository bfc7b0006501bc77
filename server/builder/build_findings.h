/* Puts what a build finds on lines of the project's own files. */
#pragma once

#include "builder/build_system.h"
#include "builder/source_kernels.h"
#include "builder/working_tree.h"

extern const Rule rule_failed_build, rule_missing_kernel, rule_empty_kernel, rule_kernel_resources;

/* What the parts of one build share. */
typedef struct {
  Arena *arena;
  const Settings *settings;
  WorkingTree tree;
  BuildSystem system;
  BuildModel model;
  KernelIndex kernels;
  BuildResult result;
  Map reported;
} BuildState;

/*
 * `place` is in the working tree. One in a generated file goes to its template, and an unknown one
 * to the top build file. A finding that the user has silenced is dropped, unless it is a failure of
 * the build itself.
 */
void build_report(BuildState *self, const Rule *rule, Severity severity, BuildPlace place,
                  const char *format, ...) PRINTF_LIKE(5);

/* Reports the errors of a step that failed. */
void build_report_errors(BuildState *self, const LogErrorVec *errors);

/* The target whose command failed; NULL if that is unknown. */
const BuildTarget *build_failed_target(const BuildState *self, const LogError *error);

/* The unit that it was compiling; else NULL. */
const CompileStep *build_failed_unit(const BuildState *self, const LogError *error);

/* Whether the file is the project's, and is no product and not in the build folder. */
bool build_owns(const BuildState *self, Str path);

/* The first line of a build file that has `word`, outside a comment. Its path may be empty. */
BuildPlace build_line_with(const BuildState *self, Str word);

/* For messages: relative to the project, if it lies in it. */
Str build_shown_path(const BuildState *self, Str path);

/* "a, b and c". */
Str names_in_words(Arena *arena, const StrVec *names);
