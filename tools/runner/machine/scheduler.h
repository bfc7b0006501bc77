// Decides which wavefront runs, lets wavefronts pass barriers, and finds hangs.
#pragma once

#include "machine/dispatch.h"

namespace runner {

// Runs every workgroup to its end, in the same order each time, or ends the program.
void run_workgroups(Dispatch &dispatch);

} // namespace runner
