/* The Debian packages that hold ROCm's headers. */
#pragma once

#include "base/str.h"

#define HIP_PACKAGE "libamdhip64-dev"

/* The package of a header such as "hipblas/hipblas.h"; empty if it is not known as ROCm's. */
Str rocm_package_of(Str header);
