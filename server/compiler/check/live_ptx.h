/* PTX passes Clang's front end, and fails in the assembler if a kernel reaches it. */
#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/units/unit_files.h"

/* Whether the port leaves any PTX in the unit's files. */
bool unit_keeps_ptx(const UnitFiles *unit);

/* Adds an error to `parse` for each such statement among the `assembly` of the worker's answer. */
void add_ptx_errors(const UnitFiles *unit, const json_t *answer, Parse *parse);
