/*
 * The paths that a parse looked at, each with what it found there. Those where it found nothing
 * count too: a header that turns up in one of them changes the result.
 */
#pragma once

#include "base/strbuf.h"

enum { STATE_MISSING = 1, STATE_FOLDER, STATE_SPECIAL };

typedef struct {
  Str path;       /* with a slash at its end, it stands for the entries of a folder */
  uint64_t state; /* one of the above, or a number that changes with the contents */
} Dependency;

/* What is on the disk now. */
uint64_t dependency_state(Str path);

/* A list is plain bytes, so that it can go into a cache file as it is. */
void dependency_add(StrBuf *list, Dependency dependency);

/* Takes the first off `list`; false at its end. The path is borrowed from the list. */
bool dependency_next(Str *list, Dependency *dependency);
