/* Reading and writing whole files. Each call returns 0 or a negative libuv code. */
#pragma once

#include "base/vec.h"

/* Refuses what is no regular file (UV_EISDIR, UV_EINVAL) or is over SOURCE_MAX_BYTES (UV_E2BIG). */
int file_read(Arena *arena, Str path, Str *text);
int file_read_up_to(Arena *arena, Str path, size_t most_bytes, Str *text);

/* The first `most_bytes` of a regular file. */
int file_read_start(Arena *arena, Str path, size_t most_bytes, Str *text);
int file_read_stream(Arena *arena, int descriptor, Str *text);

/* Leaves the old contents or the new, whatever happens. A file that exists keeps its mode. */
int file_replace(Str path, Str text, int mode_if_new);

/* The same, but UV_EEXIST if `path` is there. */
int file_create(Str path, Str text, int mode);

typedef struct {
  int mode;
  Str owned_like; /* a file whose owner and extended attributes to take, if allowed; may be empty */
  bool is_synced; /* on the disk itself before the call returns */
  bool *loses_attributes; /* set if it could not take them all; may be NULL */
} NewFile;

/* The step below those: a kill can leave a part of the file. UV_EEXIST even for a link. */
int file_write_new(Str path, Str text, NewFile how);

/* The same for a copy of any size, with its mode and time. */
int file_copy_new(Str from, Str to);

int file_rename(Str from, Str to);
int file_remove(Str path);
int file_touch(Str path);

/* Whether this process may change the file, or the entries of the folder. */
int file_check_writable(Str path);

int link_read(Arena *arena, Str path, Str *target);
int link_create(Str path, Str target);

int folder_create(Str path); /* with its parents */
int folder_remove(Str path); /* if it is empty */

/* Waits for any other holder. Returns a descriptor for folder_unlock(), or an error. */
int folder_lock(Str path);
void folder_unlock(int lock);

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL, FILE_LINK } FileType;

typedef struct {
  Str name;
  FileType type; /* links are not followed */
} FolderEntry;

typedef VEC(FolderEntry) FolderEntryVec;

/* In no order. */
int folder_list(Arena *arena, Str path, FolderEntryVec *entries);

/* Follows links. Two equal stamps mean that the file has not changed. */
typedef struct {
  FileType type;
  int mode;
  uint64_t stamp;
  uint64_t size;
  int64_t modified; /* in seconds */
  uint64_t hard_links;
} FileInfo;

FileInfo file_info(Str path);
FileInfo link_info(Str path); /* of the link itself, if it is one */

/* Whether `descriptor` is open on the regular file `path`. */
bool file_is_open_as(Str path, int descriptor);

/* Without links; empty on failure. */
Str file_real_path(Arena *arena, Str path);

Str current_folder(Arena *arena);

/* Words for an error of the calls above. */
const char *file_error_text(int error);

/* Whether an error says that the disk, or the user's share of it, is full. */
bool error_is_no_space(int error);
