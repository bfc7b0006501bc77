/* The AMD GPUs of this machine, and those that its ROCm knows. It reads files, and runs nothing. */
#pragma once

#include "base/vec.h"

/* Each once, by its target's name, as the kernel's driver lists them. */
StrVec installed_gpus(Arena *arena);

/* Whether the ROCm in `folder` has a device library for `name`, such as "gfx1310". */
bool rocm_knows_gpu(Arena *arena, Str folder, Str name);
