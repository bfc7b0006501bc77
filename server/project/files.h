/* Reading and writing whole files. Each call returns 0 or a negative libuv code. */
#pragma once

#include "base/arena.h"

/* Refuses what is no regular file (UV_EISDIR, UV_EINVAL) or is over SOURCE_MAX_BYTES (UV_EFBIG). */
int file_read(Arena *arena, Str path, Str *text);
int file_read_stream(Arena *arena, int descriptor, Str *text);

/* Leaves the old contents or the new, whatever happens. A file that exists keeps its mode. */
int file_replace(Str path, Str text, int mode_if_new);

/* The same, but UV_EEXIST if `path` is there. */
int file_create(Str path, Str text, int mode);

int folder_create(Str path); /* with its parents */

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileType;

/* Follows links. Two equal stamps mean that the file has not changed. */
typedef struct {
  FileType type;
  int mode;
  uint64_t stamp;
} FileInfo;

FileInfo file_info(Str path);

/* Without links; empty on failure. */
Str file_real_path(Arena *arena, Str path);

Str current_folder(Arena *arena);

/* Words for an error of the calls above. */
const char *file_error_text(int error);
