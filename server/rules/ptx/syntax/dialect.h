/* Tells PTX from other assembly, and has advice for instructions with no translation. */
#pragma once

#include "rules/ptx/syntax/parse.h"

/* Whether the text can be nothing but PTX, wherever it appears. */
bool ptx_is_certain(const PtxProgram *program);

/* `trap;` and the like, which some hosts have too. */
bool ptx_is_plausible(const PtxProgram *program);

bool is_amd_assembly(const PtxProgram *program);

/* What to do about an instruction that needs a rewrite; NULL for any other. */
const char *ptx_advice(const PtxStatement *statement);
