/* The kernels and device variables that a program registers with HIP, or loads as modules. */
#pragma once

#include "recorder/amd/runtime.h"

/* These need the recorder's lock. */

/* `stub` is the kernel's address on the host. */
Kernel *registered_kernel(const void *stub);
Kernel *module_kernel(hipFunction_t function);

/* Adds the managed variables to the allocations, as the host can use them before any launch. */
void find_managed_variables(void);

/* The device's address of the variable that the host knows as `symbol`; 0 on failure. */
uint64_t registered_variable(const void *symbol);
