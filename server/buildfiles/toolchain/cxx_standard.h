/* Raises a C++ standard that is too old for rocPRIM, which rocThrust and hipCUB include. */
#pragma once

#include "buildfiles/script/command_words.h"

/* What hipls.cmake compiles HIP with at least. */
#define LEAST_HIP_STANDARD "14"

/* Whether a source, or any of the tree's, includes Thrust, CUB or their ROCm versions. */
bool source_includes_rocprim(const Source *source);
bool tree_includes_rocprim(const BuildTree *tree);

/* The oldest standard that they take in the target ROCm, such as "17". */
Str rocprim_standard(const Options *options);

/* The standard, such as "17", to write in place of `year`, such as "11"; empty if that will do. */
Str raised_standard(const Script *script, Str year);

/* The same for a whole value of -std=, such as "gnu++14". */
Str raised_dialect(const Script *script, Str dialect);

/* Reports the old standard at `range`, and gives a safe fix that has no edits yet. */
Fix *report_old_standard(Script *script, Range range, Str raised);
