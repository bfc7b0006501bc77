/* Finds ROCm's headers on this machine. It reads files, and runs nothing. */
#pragma once

#include "base/arena.h"
#include "base/version.h"

#include <jansson.h>

/* Below a ROCm's folder, separated by spaces. From ROCm 10, its Clang searches the second too. */
#define ROCM_INCLUDE_FOLDERS "include include/libhipcxx"

/* Whether `folder` holds include/hip. */
bool is_rocm_folder(Arena *arena, Str folder);

/*
 * The first of: $ROCM_PATH, $ROCM_HOME, $HIP_PATH, the ROCm of the hipcc on $PATH, the active
 * Python or conda environment, /opt, the user's Python wheels, /usr, and what hipls-fetch-headers
 * has fetched. Empty when none holds ROCm.
 */
Str rocm_find(Arena *arena);

/* ROCm's version, which from 10.0 on is not HIP's; 0 when hip_version.h cannot be read. */
Version rocm_version_in(Arena *arena, Str folder);

/*
 * The ROCm whose libclang may be loaded: the one of the command line's `flags`, else `configured`
 * if it is a system's installation, else the one that is found. A workspace cannot bring its own.
 */
Str rocm_trusted(Arena *arena, const json_t *flags, Str configured);
