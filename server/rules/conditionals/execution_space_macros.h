/*
 * nvcc lets a function be `__device__` in one pass and a host function in the other. Clang checks
 * every call in both passes, so there it must be for both sides in each.
 */
#pragma once

#include "rules/context.h"

/* Of one #if: the branches that just one pass takes, or 0. */
typedef struct {
  uint32_t device, host;
} PassBranches;

/*
 * Adds the edits, if any, that make the passes agree on what the branches say of functions. True if
 * the host pass must then take the device's branch.
 */
bool spaces_reconcile(RuleContext *cx, PassBranches branches, Fix *fix);

/*
 * For an #if and #else with a function for each side under one name: has both passes take both
 * branches, as Clang overloads by side. False, and no edit, for any other #if.
 */
bool spaces_overload(RuleContext *cx, PassBranches branches, Fix *fix);

/* Records such a qualifier's macro as standing for both sides, as it does once ported. */
void spaces_add_to_summary(SummaryWriter *writer);
