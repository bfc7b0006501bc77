/* Chooses what of a unit is precompiled. The choice rests on the unit alone, never on the others.
 */
#pragma once

#include "compiler/pool/parse_input.h"
#include "compiler/units/unit_files.h"

/*
 * Sets `input->layers` to the directives that the ported unit reads before any of its code. `input`
 * must have its files and arguments, and no forced include.
 */
void find_prefix(UnitInput *input, const UnitFiles *unit);

/* Whether a parse for a GPU could meet an error that even the layer of HIP's wrapper header would
 * drop. */
bool needs_plain_parse(const UnitInput *input);
