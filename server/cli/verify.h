/* --verify: parses each translation unit of a tree as HIP, as its port would leave it. */
#pragma once

#include "cli/arguments.h"
#include "port/file_set.h"

#define VERIFY_FLAG                                                                                \
  {"--verify", FLAG_SWITCH, NULL, "also parse the ported code as HIP, with libclang"}

typedef struct {
  bool was_asked_for;
  size_t units, parsed;
  Str unavailable; /* why some could not be parsed at all */
  Str listing;     /* the findings, unless they were given to the tree's files */
} Verification;

/*
 * Does nothing without the flag. Gives the tree's files their `own_names`; and their
 * `compiler_findings` too, unless `lists_by_itself`. Call it before anything is written.
 */
Verification verify_file_set(Invocation *invocation, FileSet *file_set, bool lists_by_itself);

/* Prints the outcome on standard error, and returns the exit status in the light of it. */
int verify_conclude(const Verification *self, int status);
