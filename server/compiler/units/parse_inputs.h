/* The three ways to hand a unit to libclang. Each result borrows the sources' drafts. */
#pragma once

#include "compiler/pool/parse_input.h"
#include "compiler/units/unit_files.h"

/* The ported text, against ROCm's headers if there are any. `gpu` matters to GPU code alone. */
UnitInput *view_as_hip(const UnitFiles *sources, Str gpu, bool is_host_pass);

/* The original, against the CUDA toolkit. Its errors are often false. */
UnitInput *view_as_cuda(const UnitFiles *sources);

/* The original, with stand-ins for what it uses of CUDA. It tells whose a name is, and no more. */
UnitInput *view_with_stand_ins(const UnitFiles *sources);

/* Whether `path` is one of the files that a view makes up. */
bool is_made_up_file(Str path);

/* The file with whose beginning a made-up one gives a header its context; else empty. */
Str made_up_file_origin(Str path);

/* Units that only include a runtime header, to see whether libclang can read that. */
UnitInput *view_of_hip_runtime(Arena *arena, const Settings *settings, Str gpu);
UnitInput *view_of_cuda_runtime(Arena *arena, Str toolkit);
