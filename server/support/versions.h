/* Every version of each piece that a port may have written into a project. */
#pragma once

#include "base/str.h"

typedef struct {
  const char *name;
  unsigned version; /* from 1 */
  uint32_t hash;    /* see support_hash() */
} SupportVersion;

/* The rows of a piece are in rising order. Ends with a NULL name. */
extern const SupportVersion SUPPORT_VERSIONS[];
