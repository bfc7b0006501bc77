/* Files in the user's cache folder. Any number of processes may read, write and prune them at once.
 */
#pragma once

#include "base/vec.h"

/* Replaces the file whole, and makes its folder. A failure only loses the entry. */
void cache_file_write(Str path, const Str *parts, size_t count);

/* False unless the file is intact and has `count` parts. They live in `arena`. */
bool cache_file_read(Arena *arena, Str path, Str *parts, size_t count);

/* Removes the least recently touched files until the rest fit. NAME.x is as recent as NAME. */
void cache_prune(Str folder, uint64_t most_bytes);
