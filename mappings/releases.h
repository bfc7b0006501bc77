/* ROCm's releases: which HIP and which Clang go with each. Any thread may call these. */
#pragma once

#include "base/version.h"

/* The newest release whose own headers are behind the tables. */
#define ROCM_NEWEST_CONFIRMED VERSION(7, 2)
/* The newest of which the tables know anything, from AMD's changelogs and sources. */
#define ROCM_NEWEST_KNOWN VERSION(10, 0)

typedef struct {
  Version rocm;
  Version hip;           /* what hip_version.h says */
  unsigned clang;        /* the Clang that comes with it */
  unsigned oldest_clang; /* the oldest that is known to read its headers */
} RocmRelease;

/* The newest first; NULL past the last. */
const RocmRelease *rocm_release_at(size_t index);

/* The newest release that is no later than `rocm`, else the oldest. Never NULL. */
const RocmRelease *rocm_release_for(Version rocm);

/* The ROCm that has this HIP. A HIP that is later than all known ones gives a lower bound. */
Version rocm_version_of_hip(Version hip);
