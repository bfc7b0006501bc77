/* Clang can overload a function on `__host__` and `__device__`, which nvcc cannot. */
#pragma once

#include "rules/conditionals/host_and_device_pass.h"

/*
 * For an #if and #else with a host and a device version of one function, adds the edits that make
 * both passes compile both branches. Returns false, and adds no edit, for any other #if.
 */
bool overload_by_execution_space(RuleContext *cx, PassBranches branches, Fix *fix);
