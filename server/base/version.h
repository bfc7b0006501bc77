/* Releases of ROCm and CUDA, to the minor number. */
#pragma once

#include "base/str.h"

/* Ordered as releases are; 0 means none. */
typedef uint16_t Version;

#define VERSION(major, minor) ((Version)((major) * 100 + (minor)))
/* The two arguments of "%d.%d". */
#define VERSION_ARG(version) ((version) / 100), ((version) % 100)

/* Reads "7", "6.4" or "6.4.3"; anything else gives 0. */
Version version_parse(Str text);
