#include "project/files/files.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "syntax/source.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <uv.h>
#ifndef _WIN32
#include <sys/file.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

/* Without a loop or a callback, libuv's file calls run at once on the calling thread. */
static int finish(uv_fs_t *request, int result) {
  uv_fs_req_cleanup(request);
  return result;
}

/* A path with a NUL after it. One that no file can have becomes empty, which every call refuses. */
typedef struct {
  char text[4096];
} CPath;

static const char *c_path(CPath *buffer, Str path) {
  if (path.len >= sizeof buffer->text || str_find_char(path, '\0') != STR_NPOS) path.len = 0;
  if (path.len) memcpy(buffer->text, path.ptr, path.len);
  buffer->text[path.len] = '\0';
  return buffer->text;
}

static int close_file(uv_file file) {
  uv_fs_t request;
  return finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

static int open_file(Str path, int flags, int mode) {
  CPath name;
  uv_fs_t request;
  return finish(&request, uv_fs_open(NULL, &request, c_path(&name, path), flags, mode, NULL));
}

static int status_of(Str path, bool follows_links, uv_stat_t *status) {
  CPath name;
  uv_fs_t request;
  int err = (follows_links ? uv_fs_stat : uv_fs_lstat)(NULL, &request, c_path(&name, path), NULL);
  if (err == 0) *status = request.statbuf;
  return finish(&request, err);
}

static int status_of_open(uv_file file, uv_stat_t *status) {
  uv_fs_t request;
  int err = uv_fs_fstat(NULL, &request, file, NULL);
  if (err == 0) *status = request.statbuf;
  return finish(&request, err);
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
    if (out.len > size && out.len > SOURCE_MAX_BYTES) return UV_E2BIG;
    if (count == 0 || out.len == size) break;
  }
  *text = strbuf_str(&out);
  return 0;
}

int file_read_stream(Arena *arena, int descriptor, Str *text) {
  return read_all(arena, descriptor, 0, text);
}

int file_read_up_to(Arena *arena, Str path, size_t most_bytes, Str *text) {
  /* Without NONBLOCK, opening a FIFO would wait for a writer. */
  int file = open_file(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0);
  if (file < 0) return file;
  uv_stat_t status = {0};
  int err = status_of_open(file, &status);
  if (err == 0 && !S_ISREG(status.st_mode)) err = S_ISDIR(status.st_mode) ? UV_EISDIR : UV_EINVAL;
  if (err == 0 && status.st_size > most_bytes) err = UV_E2BIG;
  if (err == 0) err = read_all(arena, file, (size_t)status.st_size, text);
  close_file(file);
  return err;
}

int file_read(Arena *arena, Str path, Str *text) {
  return file_read_up_to(arena, path, SOURCE_MAX_BYTES, text);
}

int file_read_start(Arena *arena, Str path, size_t most_bytes, Str *text) {
  int file = open_file(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0);
  if (file < 0) return file;
  uv_fs_t request;
  uv_buf_t buffer = uv_buf_init(arena_alloc_raw(arena, most_bytes + 1), (unsigned)most_bytes);
  int count = finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, 0, NULL));
  close_file(file);
  if (count < 0) return count;
  buffer.base[count] = '\0';
  *text = (Str){buffer.base, (size_t)count};
  return 0;
}

static int write_all(uv_file file, Str text) {
  enum { LARGEST_WRITE = 1 << 30 };
  while (text.len) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init((char *)text.ptr,
                                  text.len < LARGEST_WRITE ? (unsigned)text.len : LARGEST_WRITE);
    int count = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
    if (count < 0) return count;
    text = str_skip(text, (size_t)count);
  }
  return 0;
}

/* False if some could not be copied. Access control lists are among them. */
static bool copy_attributes(Str model, uv_file file) {
  bool has_all = true;
#ifdef __linux__
  CPath path;
  if (listxattr(c_path(&path, model), NULL, 0) <= 0) return true;
  char *names = heap_alloc(XATTR_LIST_MAX + XATTR_SIZE_MAX), *value = names + XATTR_LIST_MAX;
  ssize_t length = listxattr(path.text, names, XATTR_LIST_MAX);
  for (const char *name = names; name - names < length; name += strlen(name) + 1) {
    ssize_t size = getxattr(path.text, name, value, XATTR_SIZE_MAX);
    has_all &= size >= 0 && fsetxattr(file, name, value, (size_t)size, 0) == 0;
  }
  free(names);
#endif
  return has_all;
}

int file_write_new(Str path, Str text, NewFile how) {
  /* A read-only file takes no attributes, so it gets its mode last. */
  int mode = (how.mode & 0777) | (how.owned_like.len ? S_IWUSR : 0);
  uv_file file = open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, mode);
  if (file < 0) return file;
  uv_fs_t request;
  uv_stat_t model;
  int err = write_all(file, text);
  /* Some file systems have no owners or modes, and only root may give a file away. */
  if (how.owned_like.len && status_of(how.owned_like, true, &model) == 0) {
    finish(&request, uv_fs_fchown(NULL, &request, file, (uv_uid_t)model.st_uid,
                                  (uv_gid_t)model.st_gid, NULL));
    if (!copy_attributes(how.owned_like, file) && how.loses_attributes)
      *how.loses_attributes = true;
  }
  if (how.owned_like.len) finish(&request, uv_fs_fchmod(NULL, &request, file, how.mode, NULL));
  if (err == 0 && how.is_synced) err = finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
  int close_err = close_file(file);
  if (err == 0) err = close_err;
  if (err < 0) file_remove(path);
  return err;
}

int file_rename(Str from, Str to) {
  CPath old_name, new_name;
  uv_fs_t request;
  return finish(&request,
                uv_fs_rename(NULL, &request, c_path(&old_name, from), c_path(&new_name, to), NULL));
}

int file_remove(Str path) {
  CPath name;
  uv_fs_t request;
  return finish(&request, uv_fs_unlink(NULL, &request, c_path(&name, path), NULL));
}

static int set_time(Str path, double seconds) {
  CPath name;
  uv_fs_t request;
  return finish(&request, uv_fs_utime(NULL, &request, c_path(&name, path), seconds, seconds, NULL));
}

int file_touch(Str path) {
  struct timespec now;
  if (!timespec_get(&now, TIME_UTC)) return UV_EIO;
  return set_time(path, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
}

int file_check_writable(Str path) {
  CPath name;
  uv_fs_t request;
  return finish(&request, uv_fs_access(NULL, &request, c_path(&name, path), W_OK, NULL));
}

/* The address of a local sets threads apart. */
static Str temporary_beside(Arena *arena, Str path) {
  Str name = str_format(arena, ".hipls-%d-%p.tmp", (int)uv_os_getpid(), (void *)arena);
  return path_resolve(arena, path_folder(path), name);
}

static int write_through_temporary(Str path, Str text, NewFile how, bool may_replace) {
  Arena scratch = {0};
  Str temporary = temporary_beside(&scratch, path);
  int err = file_write_new(temporary, text, how);
  if (err == UV_EEXIST) { /* left by a killed process that had this one's id */
    file_remove(temporary);
    err = file_write_new(temporary, text, how);
  }
  if (err == 0 && !may_replace && link_info(path).type != FILE_MISSING) err = UV_EEXIST;
  if (err == 0) err = file_rename(temporary, path);
  if (err < 0) file_remove(temporary);
  arena_release(&scratch);
  return err;
}

int file_replace(Str path, Str text, int mode_if_new) {
  FileInfo info = link_info(path);
  if (info.type == FILE_FOLDER || info.type == FILE_SPECIAL)
    return info.type == FILE_FOLDER ? UV_EISDIR : UV_EINVAL;
  NewFile how = info.type == FILE_REGULAR ? (NewFile){info.mode, path} : (NewFile){mode_if_new};
  return write_through_temporary(path, text, how, true);
}

int file_create(Str path, Str text, int mode) {
  return write_through_temporary(path, text, (NewFile){mode}, false);
}

int file_copy_new(Str from, Str to) {
  CPath old_name, new_name;
  uv_fs_t request;
  int err = finish(&request,
                   uv_fs_copyfile(NULL, &request, c_path(&old_name, from), c_path(&new_name, to),
                                  UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE, NULL));
  return err < 0 ? err : set_time(to, (double)file_info(from).modified);
}

int link_read(Arena *arena, Str path, Str *target) {
  CPath name;
  uv_fs_t request;
  int err = uv_fs_readlink(NULL, &request, c_path(&name, path), NULL);
  if (err == 0) *target = str_copy(arena, str_from(request.ptr));
  return finish(&request, err);
}

int link_create(Str path, Str target) {
  CPath name, contents;
  uv_fs_t request;
  return finish(&request, uv_fs_symlink(NULL, &request, c_path(&contents, target),
                                        c_path(&name, path), 0, NULL));
}

int folder_create(Str path) {
  CPath name;
  uv_fs_t request;
  int err = finish(&request, uv_fs_mkdir(NULL, &request, c_path(&name, path), 0777, NULL));
  Str parent = path_folder(path);
  if (err == UV_ENOENT && parent.len && parent.len < path.len) {
    err = folder_create(parent);
    if (err == 0) err = finish(&request, uv_fs_mkdir(NULL, &request, name.text, 0777, NULL));
  }
  if (err == UV_EEXIST) return file_info(path).type == FILE_FOLDER ? 0 : UV_ENOTDIR;
  return err;
}

int folder_remove(Str path) {
  CPath name;
  uv_fs_t request;
  return finish(&request, uv_fs_rmdir(NULL, &request, c_path(&name, path), NULL));
}

int folder_lock(Str path) {
  int lock = open_file(path, UV_FS_O_RDONLY, 0);
#ifndef _WIN32
  /* Where the file system has no locks, the work goes on without one. */
  while (lock >= 0 && flock(lock, LOCK_EX) < 0 && errno == EINTR) continue;
#endif
  return lock;
}

void folder_unlock(int lock) { close_file(lock); }

static FileType entry_type(Arena *arena, Str folder, const uv_dirent_t *entry) {
  switch (entry->type) {
  case UV_DIRENT_FILE: return FILE_REGULAR;
  case UV_DIRENT_DIR: return FILE_FOLDER;
  case UV_DIRENT_LINK: return FILE_LINK;
  case UV_DIRENT_UNKNOWN: return link_info(path_resolve(arena, folder, str_from(entry->name))).type;
  default: return FILE_SPECIAL;
  }
}

int folder_list(Arena *arena, Str path, FolderEntryVec *entries) {
  CPath name;
  uv_fs_t request;
  int count = uv_fs_scandir(NULL, &request, c_path(&name, path), 0, NULL);
  for (uv_dirent_t entry; count > 0 && uv_fs_scandir_next(&request, &entry) == 0;)
    VEC_PUSH(arena, entries,
             (FolderEntry){str_copy(arena, str_from(entry.name)), entry_type(arena, path, &entry)});
  return finish(&request, count < 0 ? count : 0);
}

static FileInfo info_of(Str path, bool follows_links) {
  uv_stat_t status;
  if (status_of(path, follows_links, &status) != 0) return (FileInfo){FILE_MISSING};
  FileInfo info = {S_ISREG(status.st_mode)   ? FILE_REGULAR
                   : S_ISDIR(status.st_mode) ? FILE_FOLDER
                   : S_ISLNK(status.st_mode) ? FILE_LINK
                                             : FILE_SPECIAL,
                   (int)(status.st_mode & 07777), .size = status.st_size,
                   .modified = status.st_mtim.tv_sec, .hard_links = status.st_nlink};
  uint64_t parts[] = {status.st_ino, status.st_size, (uint64_t)status.st_ctim.tv_sec,
                      (uint64_t)status.st_ctim.tv_nsec, (uint64_t)status.st_mtim.tv_nsec};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    info.stamp = (info.stamp ^ parts[i]) * 0x100000001B3U + 1;
  return info;
}

FileInfo file_info(Str path) { return info_of(path, true); }
FileInfo link_info(Str path) { return info_of(path, false); }

bool file_is_open_as(Str path, int descriptor) {
  uv_stat_t open, named;
  return status_of_open(descriptor, &open) == 0 && S_ISREG(open.st_mode) &&
         status_of(path, true, &named) == 0 && open.st_dev == named.st_dev &&
         open.st_ino == named.st_ino;
}

Str file_real_path(Arena *arena, Str path) {
  CPath name;
  uv_fs_t request;
  Str real = STR("");
  if (uv_fs_realpath(NULL, &request, c_path(&name, path), NULL) == 0)
    real = str_copy(arena, str_from(request.ptr));
  uv_fs_req_cleanup(&request);
  return real;
}

Str current_folder(Arena *arena) {
  CPath buffer;
  size_t size = sizeof buffer.text;
  return uv_cwd(buffer.text, &size) == 0 ? str_copy(arena, (Str){buffer.text, size}) : STR("/");
}

/* libuv has no code of its own for this one. */
#ifdef EDQUOT
enum { OVER_QUOTA = -EDQUOT };
#else
enum { OVER_QUOTA = -1 };
#endif

const char *file_error_text(int error) {
  switch (error) {
  case UV_EINVAL: return "not a regular file";
  case UV_EISDIR: return "a folder, not a file";
  case UV_E2BIG: return "larger than 64 MiB";
  case OVER_QUOTA: return "the disk quota is used up";
  default: return uv_strerror(error);
  }
}

bool error_is_no_space(int error) {
  return error == UV_ENOSPC || error == OVER_QUOTA || error == UV_EFBIG;
}
