/* Reads which names an installed ROCm has, so that hipls's tables need not know of its release. */
#pragma once

#include "mappings/mappings.h"

/* For mapping_table_trust_installed(). It borrows `root`, and reads nothing yet. */
InstalledRocm rocm_headers_at(Str root, Version version);
