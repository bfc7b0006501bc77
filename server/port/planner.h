/* Ports a set of files in memory. */
#pragma once

#include "port/plan.h"

/* Writes nothing. The projects must not change while it runs. */
Plan plan_port(Arena *arena, const FileSet *file_set, const PlanRequest *request);

/* Whether a finding that a port did not fix is worth a person's time. */
bool is_left_to_do(const Finding *finding);
