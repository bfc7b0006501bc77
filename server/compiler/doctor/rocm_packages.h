/* The packages that hold ROCm's headers and libclang, by the package manager that is on $PATH. */
#pragma once

#include "base/vec.h"

/* The Debian package of a header such as "hipblas/hipblas.h"; empty if it is not known as ROCm's.
 */
Str rocm_package_of(Str header);

/* These give a command, or what to do where no package manager is known. */
Str command_for_rocm(Arena *arena);
Str command_for_libraries(Arena *arena, Str rocm_path, const StrVec *names); /* such as "hipblas" */
Str command_for_libclang(Arena *arena, unsigned major);
