/* Finds ROCm's headers on this machine. It reads files, and runs nothing. */
#pragma once

#include "base/arena.h"
#include "base/version.h"

#include <jansson.h>

/* Whether `folder` holds include/hip. */
bool is_rocm_folder(Arena *arena, Str folder);

/* $ROCM_PATH, else the usual places; empty when none holds ROCm. */
Str rocm_find(Arena *arena);

/* From HIP's own version header; 0 when that cannot be read. */
Version rocm_version_in(Arena *arena, Str folder);

/*
 * The ROCm whose libclang may be loaded: the one of the command line's `flags`, else `configured`
 * if it is a system's installation, else the one that is found. A workspace cannot bring its own.
 */
Str rocm_trusted(Arena *arena, const json_t *flags, Str configured);
