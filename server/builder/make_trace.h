/* Finds the commands that compile, archive and link in what `make --trace` prints. */
#pragma once

#include "builder/build_model.h"

/*
 * Adds them to `model`. `trace` is the output of a run or of a dry run that began in `folder`, and
 * may be any bytes. A command replaces an earlier one with the same output. It does no I/O.
 */
void make_trace_read(Arena *arena, Str trace, Str folder, BuildModel *model);
