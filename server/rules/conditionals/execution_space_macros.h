/*
 * nvcc lets a function be `__device__` in one pass and a host function in the other. Clang checks
 * every call in both passes, so the function must be `__host__ __device__` in both.
 */
#pragma once

#include "rules/conditionals/host_and_device_pass.h"

/*
 * Adds the edits, if any, that make the passes agree on what the branches say of functions. True if
 * the host pass must then take the device's branch.
 */
bool reconcile_execution_spaces(RuleContext *cx, PassBranches branches, Fix *fix);

/* Records such a qualifier macro as `__host__ __device__`, which it is after the port. */
void record_execution_space_macros(SummaryWriter *writer);
