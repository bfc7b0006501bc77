#include "project/toolchain/programs.h"

#include "base/path.h"
#include "project/files/files.h"

#include <sys/stat.h>

Str program_find(Arena *arena, const char *name) {
  for (Str folders = str_from(getenv("PATH")); folders.len;) {
    Str folder = str_cut(&folders, ':');
    if (!path_is_absolute(folder)) continue;
    Str path = path_resolve(arena, folder, str_from(name));
    FileInfo info = file_info(path);
    if (info.type == FILE_REGULAR && info.mode & (S_IXUSR | S_IXGRP | S_IXOTH)) return path;
  }
  return STR("");
}
