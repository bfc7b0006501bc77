/* The macros by which a project tells its back ends apart. */
#pragma once

#include "syntax/source.h"

/*
 * Whether the branch only sets a flag for CUDA, beside an #if that sets another for HIP. AMD must
 * then stay out of it, or both back ends would be on.
 */
bool sets_back_end_flag(const Source *source, uint32_t branch);
