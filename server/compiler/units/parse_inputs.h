/* The ways to hand a unit to libclang. A result lives in the unit's arena, and borrows its
 * texts. */
#pragma once

#include "compiler/pool/parse_input.h"
#include "compiler/units/unit_files.h"

/* The ported text, against ROCm's headers if there are any. `gpu` matters to GPU code alone. */
UnitInput *input_as_hip(const UnitFiles *unit, Str gpu, bool is_host_pass);

/* The original, against the CUDA toolkit. Its errors are often false. */
UnitInput *input_as_cuda(const UnitFiles *unit);

/* The same for the GPU's pass, with every function's body. */
UnitInput *input_as_cuda_device(const UnitFiles *unit);

/* The original, with stubs for what it uses of CUDA. It only tells where a name is declared. */
UnitInput *input_with_cuda_stubs(const UnitFiles *unit);

/* Whether `path` is one of the files that exist only in an input. */
bool is_virtual_file(Str path);

/* For a virtual file that holds the code above a header's #include: the real file. Else empty. */
Str virtual_file_origin(Str path);

/* Units that only include a runtime header, to see whether libclang can read that. */
UnitInput *input_of_hip_runtime(Arena *arena, const Settings *settings, Str gpu);
UnitInput *input_of_cuda_runtime(Arena *arena, Str toolkit);
