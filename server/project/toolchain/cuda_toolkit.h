/* Finds CUDA's headers on this machine. It reads files, and runs nothing. */
#pragma once

#include "project/settings/settings.h"

/* "cudaPath" or $CUDA_PATH alone if set, else the usual places; empty when there is no toolkit. */
Str cuda_toolkit_find(Arena *arena, const Settings *settings);

/* 0 when it cannot be read. */
Version cuda_toolkit_version(Arena *arena, Str folder);

/* Whether `folder` is a toolkit's include folder, or lies in one. */
bool is_cuda_include_folder(Arena *arena, Str folder);
