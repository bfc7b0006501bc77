/* Adds what the comparison of meaning has found to the findings and repairs of a check. */
#pragma once

#include "compiler/check/map_to_source.h"
#include "compiler/meaning/difference.h"

/* Leaves out those that a setting or a comment silences, and all but the first of each place. */
void map_differences(ErrorMapper *self, const DifferenceVec *differences);
