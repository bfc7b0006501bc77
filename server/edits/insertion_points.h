/* Where in a file the things that fixes require belong, and which of them it has already. */
#pragma once

#include "edits/analysis.h"
#include "model/file_model.h"

/* Lives in the model's arena, and borrows its source. Call it after find_included_files(). */
Placement *placement_make(const FileModel *file);

/* Whether the file, once its includes are ported, has `requirement` in time. */
bool placement_has(const Placement *self, const Requirement *requirement);

/* The start of the line where the file's own preamble ends, and where nvcc's runtime would be. */
uint32_t placement_top(const Placement *self);

/* The start of a line for an include or a support piece that serves all of `uses`. */
uint32_t placement_for(const Placement *self, Range uses);

/* Whether `header`, a HIP header, brings `wanted` with it. */
bool header_provides(Str header, Str wanted);

/* Macros such as _GNU_SOURCE, NOMINMAX and HIPBLAS_V2, which configure the headers after them. */
bool configures_headers(Str macro);
