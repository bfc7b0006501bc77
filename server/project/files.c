#include "project/files.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "syntax/source.h"

#include <sys/stat.h>
#include <uv.h>

/* Without a loop or a callback, libuv's file calls run at once on the calling thread. */
static int finish(uv_fs_t *request, int result) {
  uv_fs_req_cleanup(request);
  return result;
}

static int close_file(uv_file file) {
  uv_fs_t request;
  return finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

static int open_file(Str path, int flags, int mode) {
  if (str_find_char(path, '\0') != STR_NPOS) return UV_EINVAL;
  Arena scratch = {0};
  uv_fs_t request;
  int file =
      finish(&request, uv_fs_open(NULL, &request, str_copy(&scratch, path).ptr, flags, mode, NULL));
  arena_release(&scratch);
  return file;
}

/* `size` is 0 when it is not known. */
static int read_all(Arena *arena, uv_file file, size_t size, Str *text) {
  StrBuf out = {arena};
  strbuf_reserve(&out, size ? size + 1 : 4096);
  for (;;) {
    strbuf_reserve(&out, 1);
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init(out.ptr + out.len, (unsigned)(out.cap - out.len - 1));
    int count = finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL));
    if (count < 0) return count;
    out.len += (size_t)count;
    if (out.len > SOURCE_MAX_BYTES) return UV_EFBIG;
    if (count == 0 || out.len == size) break;
  }
  *text = strbuf_str(&out);
  return 0;
}

int file_read_stream(Arena *arena, int descriptor, Str *text) {
  return read_all(arena, descriptor, 0, text);
}

int file_read(Arena *arena, Str path, Str *text) {
  /* Without NONBLOCK, opening a FIFO would wait for a writer. */
  int file = open_file(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0);
  if (file < 0) return file;
  uv_fs_t request;
  int err = uv_fs_fstat(NULL, &request, file, NULL);
  uv_stat_t status = request.statbuf;
  uv_fs_req_cleanup(&request);
  if (err == 0 && !S_ISREG(status.st_mode)) err = S_ISDIR(status.st_mode) ? UV_EISDIR : UV_EINVAL;
  if (err == 0 && status.st_size > SOURCE_MAX_BYTES) err = UV_EFBIG;
  if (err == 0) err = read_all(arena, file, (size_t)status.st_size, text);
  close_file(file);
  return err;
}

static int write_all(uv_file file, Str text) {
  while (text.len) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init((char *)text.ptr, (unsigned)text.len);
    int count = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
    if (count < 0) return count;
    text = str_skip(text, (size_t)count);
  }
  return 0;
}

static void remove_file(const char *path) {
  uv_fs_t request;
  finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}

/* Writes a file beside `path`, then gives it that name. */
static int write_through_temporary(Str path, Str text, int mode, bool may_replace) {
  Arena scratch = {0};
  const char *target = str_copy(&scratch, path).ptr;
  Str name = str_format(&scratch, ".hipls-%d-%08x.tmp", (int)uv_os_getpid(), str_hash(path));
  Str temporary = path_resolve(&scratch, path_folder(path), name);
  int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
  int err = open_file(temporary, flags, 0600);
  if (err == UV_EEXIST) { /* left by a killed process that had this one's id */
    remove_file(temporary.ptr);
    err = open_file(temporary, flags, 0600);
  }
  if (err >= 0) {
    uv_fs_t request;
    uv_file file = err;
    err = write_all(file, text);
    if (err == 0) err = finish(&request, uv_fs_fchmod(NULL, &request, file, mode, NULL));
    int close_err = close_file(file);
    if (err == 0) err = close_err;
    if (err == 0 && !may_replace && file_info(path).type != FILE_MISSING) err = UV_EEXIST;
    if (err == 0) err = finish(&request, uv_fs_rename(NULL, &request, temporary.ptr, target, NULL));
    if (err < 0) remove_file(temporary.ptr);
  }
  arena_release(&scratch);
  return err;
}

int file_replace(Str path, Str text, int mode_if_new) {
  FileInfo info = file_info(path);
  if (info.type == FILE_FOLDER || info.type == FILE_SPECIAL)
    return info.type == FILE_FOLDER ? UV_EISDIR : UV_EINVAL;
  return write_through_temporary(path, text, info.type == FILE_MISSING ? mode_if_new : info.mode,
                                 true);
}

int file_create(Str path, Str text, int mode) {
  return write_through_temporary(path, text, mode, false);
}

int folder_create(Str path) {
  Arena scratch = {0};
  uv_fs_t request;
  const char *name = str_copy(&scratch, path).ptr;
  int err = finish(&request, uv_fs_mkdir(NULL, &request, name, 0777, NULL));
  Str parent = path_folder(path);
  if (err == UV_ENOENT && parent.len && parent.len < path.len && (err = folder_create(parent)) == 0)
    err = finish(&request, uv_fs_mkdir(NULL, &request, name, 0777, NULL));
  arena_release(&scratch);
  if (err == UV_EEXIST) return file_info(path).type == FILE_FOLDER ? 0 : UV_ENOTDIR;
  return err;
}

FileInfo file_info(Str path) {
  Arena scratch = {0};
  uv_fs_t request;
  FileInfo info = {FILE_MISSING};
  if (uv_fs_stat(NULL, &request, str_copy(&scratch, path).ptr, NULL) == 0) {
    const uv_stat_t *status = &request.statbuf;
    uint64_t parts[] = {status->st_ino, status->st_size, (uint64_t)status->st_ctim.tv_sec,
                        (uint64_t)status->st_ctim.tv_nsec, (uint64_t)status->st_mtim.tv_nsec};
    info.type = S_ISREG(status->st_mode)   ? FILE_REGULAR
                : S_ISDIR(status->st_mode) ? FILE_FOLDER
                                           : FILE_SPECIAL;
    info.mode = (int)(status->st_mode & 07777);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      info.stamp = (info.stamp ^ parts[i]) * 0x100000001B3U + 1;
  }
  uv_fs_req_cleanup(&request);
  arena_release(&scratch);
  return info;
}

Str file_real_path(Arena *arena, Str path) {
  uv_fs_t request;
  Str real = STR("");
  if (uv_fs_realpath(NULL, &request, str_copy(arena, path).ptr, NULL) == 0)
    real = str_copy(arena, str_from(request.ptr));
  uv_fs_req_cleanup(&request);
  return real;
}

Str current_folder(Arena *arena) {
  char buffer[4096];
  size_t size = sizeof buffer;
  return uv_cwd(buffer, &size) == 0 ? str_copy(arena, (Str){buffer, size}) : STR("/");
}

const char *file_error_text(int error) {
  switch (error) {
  case UV_EINVAL: return "not a regular file";
  case UV_EISDIR: return "a folder, not a file";
  case UV_EFBIG: return "larger than 64 MiB";
  default: return uv_strerror(error);
  }
}
