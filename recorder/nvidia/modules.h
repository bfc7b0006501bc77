/* The kernels and device variables of the modules that the driver loads. */
#pragma once

#include "recorder/core/recorder.h"
#include "recorder/nvidia/cuda_types.h"

/* CUPTI's callback for resources. It takes none of the recorder's locks, as the driver holds its
 * own. */
void modules_note(CUpti_CallbackId event, const CUpti_ResourceData *data);

/* The rest needs the recorder's lock. */

/* Forgets what was in the modules and contexts that have gone since the last call. */
void modules_catch_up(void);

/* `handle` is what a launch got, which is either a CUfunction or a CUkernel. */
Kernel *modules_kernel(CUfunction handle, const char *symbol);
