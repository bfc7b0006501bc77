/* Sources with an ending of their own, such as kernels.tcu: known by an #include that names them.
 */
#pragma once

#include "project/project.h"

/* Moves those that may hold CUDA from `others` to `files`, which stays sorted. */
void included_files_adopt(Arena *arena, Project *project, StrVec *files, StrVec *others);

/* The next name in an #include of `*rest`, which moves past it; else empty. It parses nothing. */
Str next_included_name(Str *rest);
