/* Repairs the build files from what the build shows, and takes back a repair that did not help. */
#pragma once

#include "builder/build_findings.h"

/* Set the state, and zero the rest. */
typedef struct {
  BuildState *state;
  Map tried; /* by what each is to cure */
} BuildRepairs;

/* For what the evaluated build shows before it runs. True if a file has changed. */
bool build_repairs_from_model(BuildRepairs *self);

/* For the errors of a step. True if a file has changed. */
bool build_repairs_from_errors(BuildRepairs *self, const LogErrorVec *errors);

/* Adds those that have stayed to the result. */
void build_repairs_list(const BuildRepairs *self);
