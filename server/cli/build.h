/* `--build` on the command line, for `port` and `check`. */
#pragma once

#include "builder/build.h"
#include "cli/inputs.h"

#define BUILD_FLAG_NAME "--build"

/* Makes the operands after `--` the build's arguments, and the current folder the default. */
void build_take_arguments(Invocation *invocation);

/* From the flags that both commands have. It borrows from its arguments. */
BuildRequest build_request_from(const Invocation *invocation, const Inputs *inputs);

/* False, after saying why, if no build can be tried. */
bool build_is_possible(Arena *arena, const BuildRequest *request);

/* build_run(), with its progress on standard error. Ctrl-C stops the build and then hipls. */
BuildResult build_in_terminal(Invocation *invocation, const Inputs *inputs, BuildRequest request);

/* Gives the findings to the files that they are in, for a listing of the whole set. */
void build_attach_findings(Arena *arena, const BuildResult *result, FileSet *file_set);

/*
 * Ends the run with the products or the blockers, and returns its exit status. The findings go to
 * the descriptor `listing`, unless that is 0, and all else to standard error.
 */
int build_conclude(const Invocation *invocation, const BuildResult *result, int listing);

/* If the port that was written to `folder` can be built, prints the command for that. */
void build_tell_next_command(const Invocation *invocation, const Inputs *inputs, Str folder);
