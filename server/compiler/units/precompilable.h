/* Which headers give the same diagnostics when they are precompiled as when they are parsed. */
#pragma once

#include "base/str.h"

/* A header of ROCm or of the C++ library. These are precompiled whatever they hold. */
bool is_toolchain_header(Str path);

/* For any other header's text, in a unit that is HIP or not. It errs on the side of false. */
bool can_precompile(Str text, bool is_hip, bool is_projects);
