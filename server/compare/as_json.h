/* The result of a comparison, for programs. docs/comparing-runs.md describes it. */
#pragma once

#include "compare/comparison.h"
#include "protocol/json_writer.h"

/* Writes the members of the object, so that a caller can add its own. */
void put_comparison(JsonWriter *out, const RunComparison *comparison);
