// What the ported probes use of HIP, for an NVIDIA GPU or for the CPU.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// The pointer for an offset into shared memory needs AMD's address spaces.
#define HIPLS_SUPPORT_SHARED_ADDRESS

#ifdef __CUDACC__
#include "on_nvidia.h"
#else
#include "on_cpu.h"
#endif
