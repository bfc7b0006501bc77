/*
 * Compares what the original means as CUDA with what its port means as HIP, and reports each place
 * in the project's own code where a result can change.
 *
 * The parse that checks the port also yields its facts. The tables decide most of them, so the
 * original is parsed only for a unit that has a fact which they cannot decide.
 */
#pragma once

#include "compiler/meaning/difference.h"
#include "compiler/meaning/facts.h"
#include "compiler/pool/parse_input.h"

/* Members of the question "diagnostics" that ask for the facts. */
#define ASK_FOR_HIP_FACTS "\"meaning\":\"" SIDE_HIP "\""
#define ASK_FOR_CUDA_FACTS "\"meaning\":\"" SIDE_CUDA "\""

/* The original for the GPU's pass, if there is a toolkit and the comparison needs it; else NULL. */
const UnitInput *meaning_cuda_input(const UnitFiles *unit, const Facts *hip);

/* The result lives in the arena of `unit`. `cuda_answer` is NULL if the original was not parsed. */
DifferenceVec meaning_compare(const UnitFiles *unit, const Facts *hip, const json_t *cuda_answer);
