/*
 * Clang parses host and device code in both of its passes, whereas nvcc does not. So what an #if
 * outside a function declares must serve both kinds of code, in each pass.
 */
#pragma once

#include "rules/context.h"

/* Of one #if: the branches that just one pass takes, or 0. */
typedef struct {
  uint32_t device, host;
} PassBranches;

/* Whether the branch contains a directive; false for branch 0. */
bool has_directives(const Source *source, uint32_t branch);

/* Whether the #if is between two declarations, outside any function. */
bool is_between_declarations(const Source *source, uint32_t first_branch);

/* Host code loses nothing without the branch: it has only device functions, if anything. */
bool host_can_leave(const Source *source, uint32_t branch);

/* Host code keeps its meaning with the branch: it only declares, and sets no feature macro. */
bool host_can_enter(RuleContext *cx, uint32_t branch);

/*
 * Whether `fallback` has a macro of plain bit arithmetic for all that the other branches of its #if
 * define. Host code may call those, which it cannot do with an intrinsic. Unless `is_for_gpus_too`,
 * the branch may hold no other macro: that one could be a stub.
 */
bool has_portable_versions(RuleContext *cx, uint32_t fallback, bool is_for_gpus_too);

/* The branches seen so far that are outside functions and that only the device pass takes. */
typedef struct {
  bool *has_branch; /* for each branch; NULL while there is none */
  bool has_include;
} DevicePass;

/* `self` starts zeroed. */
void device_pass_add(RuleContext *cx, DevicePass *self, uint32_t branch);

/* Whether the branch may use something that those declare, so that the host pass must stay out. */
bool depends_on_device_pass(RuleContext *cx, const DevicePass *self, uint32_t branch);
