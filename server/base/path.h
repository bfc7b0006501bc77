/* Paths as text, with forward slashes. Nothing here touches the disk. */
#pragma once

#include "base/vec.h"

bool path_is_absolute(Str path);
/* Parts are slices of `path`: print them with STR_ARG, as no NUL need follow. */
Str path_name(Str path);      /* "a/b.cu" gives "b.cu" */
Str path_folder(Str path);    /* "a/b.cu" gives "a"; "b.cu" gives ""; "/a" gives "/" */
Str path_extension(Str path); /* "a/b.cu" gives "cu" */

/* `path` as seen from `folder`, without "." and ".." parts. A NUL follows the result. */
Str path_resolve(Arena *arena, Str folder, Str path);

/* Whether `path` is `folder` or lies below it. Both must be resolved. */
bool path_is_within(Str path, Str folder);

static inline bool path_is_within_any(Str path, const StrVec *folders) {
  VEC_EACH (const Str, folder, folders)
    if (path_is_within(path, *folder)) return true;
  return false;
}

/* The way from `folder` to `path`. Both must be resolved and absolute. */
Str path_relative(Arena *arena, Str folder, Str path);
