/* Copies of whole folders. Each call returns 0 or a negative libuv code. */
#pragma once

#include "base/arena.h"

/*
 * Copies `from` to `to`, which must not exist, without `left_out`, version control's data and build
 * folders. No link in the copy leads back into `from`. On failure, `*culprit` is the path at fault.
 */
int tree_copy(Arena *arena, Str from, Str to, Str left_out, Str *culprit);

/* Removes a folder with all that is in it, and follows no link. A missing one is no error. */
int tree_remove(Str folder);
