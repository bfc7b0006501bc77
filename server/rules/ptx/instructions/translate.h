/* Writes an inline PTX statement as C++ for AMD. This knows nothing of the file around it. */
#pragma once

#include "rules/ptx/instructions/translation.h"

/* With `shares_state`, the caller declares PTX_CARRY and the registers that outlive a statement. */
Translation ptx_translate(Arena *arena, const PtxProgram *program, const AsmOperandVec *operands,
                          PtxScope *scope, bool shares_state);
