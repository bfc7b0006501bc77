/* Finds ROCm's headers on this machine. It reads files, and runs nothing. */
#pragma once

#include "base/arena.h"
#include "base/version.h"

/* Whether `folder` holds include/hip. */
bool is_rocm_folder(Arena *arena, Str folder);

/* $ROCM_PATH, else the usual places; empty when none holds ROCm. */
Str rocm_find(Arena *arena);

/* From HIP's own version header; 0 when that cannot be read. */
Version rocm_version_in(Arena *arena, Str folder);
