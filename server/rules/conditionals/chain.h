/*
 * An #if on nvcc's macros, with its #elif and #else branches, and which of them each build takes.
 */
#pragma once

#include "rules/conditionals/host_and_device_pass.h"
#include "rules/conditionals/nvcc_macros.h"

enum { MOST_BRANCHES = 32 };

typedef struct {
  uint32_t branch;
  const Directive *directive;
  Str obstacle; /* see branch_obstacle() */
} ChainBranch;

/* The fixes of one file that make AMD follow a Model, and need review as a rule. */
typedef struct {
  VEC(Fix *) fixes;
  bool are_needed; /* without one of them, the file would not compile, or not do its work */
} ModelFixes;

/* In a set of branches, bit i is `branches[i]`. */
typedef struct {
  RuleContext *cx;
  DevicePass *device_pass;
  ModelFixes *model_fixes;
  ChainBranch branches[MOST_BRANCHES];
  size_t count;
  unsigned kinds;          /* the GuardKinds that its conditions test; not 0 */
  bool compares;           /* it tests a value, and not just whether a macro is defined */
  uint32_t blocked, stubs; /* the sets that have an obstacle, and that are stubs */
} Chain;

/* The set that the build may take: several branches if a condition is unknown, or none. */
uint32_t branches_taken(const Chain *self, Build build);
uint32_t device_branches(const Chain *self, Model model);
uint32_t host_branches(const Chain *self, Model model);

/* The same for AMD's device pass, before any fix. */
uint32_t unported_branches(const Chain *self);

/* The first of a set, which must not be empty. */
const ChainBranch *first_of(const Chain *self, uint32_t branches);

/* The first of nvcc's macros, or of their aliases, in the conditions. */
TokenId first_guard_macro(const Chain *self);
