/* It would give the C library's open() an inline body, beside the one below. */
#undef _FORTIFY_SOURCE

#include "compiler/worker/file_trace.h"

#include "compiler/pool/dependencies.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

/* libclang parses on a thread of its own, while the caller waits. */
static _Atomic(FileTrace *) current;

void file_trace_set(FileTrace *trace) { current = trace; }

void file_trace_add(FileTrace *self, Str path, uint64_t state) {
  if (map_get(&self->states, path)) return;
  uint64_t *copy = ARENA_NEW(self->arena, uint64_t);
  *copy = state;
  map_put(self->arena, &self->states, str_copy(self->arena, path), copy);
}

bool file_trace_is_complete(const FileTrace *self) {
  VEC_EACH (const MapEntry, entry, &self->states)
    if (*(const uint64_t *)entry->value == STATE_SPECIAL) return false;
  return self->saw_open && self->saw_stat;
}

#if defined(__linux__) && defined(__LP64__)

typedef enum { CALL_OPEN, CALL_STAT, CALL_LIST } Call;

/* It comes before the call, so that a file that changes during the parse is seen to have changed.
 */
static void record(const char *name, Call call) {
  FileTrace *self = atomic_exchange(&current, NULL); /* what follows makes such calls too */
  if (!self) return;
  Str path = call == CALL_LIST ? str_format(self->arena, "%s/", name) : str_from(name);
  self->saw_open |= call == CALL_OPEN;
  self->saw_stat |= call == CALL_STAT;
  if (!str_starts_with(path, STR("/proc/")) && !str_starts_with(path, STR("/sys/")) &&
      !map_get(&self->states, path)) {
    uint64_t state = dependency_state(path);
    /* A folder that is there matters only through the paths in it that are looked at next. */
    if (state != STATE_FOLDER && (call == CALL_LIST || !str_ends_with(path, STR("/"))))
      file_trace_add(self, path, state);
  }
  current = self;
}

/* The dynamic linker binds libclang's calls to the program's own functions before the C library's.
 */
#define STANDS_FOR(name) __asm__(name) __attribute__((visibility("default"), used))
#define SAME_AS(name) __attribute__((alias(name)))

int traced_open(const char *path, int flags, ...) STANDS_FOR("open");
int traced_open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if ((flags & O_ACCMODE) == O_RDONLY) record(path, CALL_OPEN);
  return openat(AT_FDCWD, path, flags, mode);
}

int traced_stat(const char *path, struct stat *status) STANDS_FOR("stat");
int traced_stat(const char *path, struct stat *status) {
  record(path, CALL_STAT);
  return fstatat(AT_FDCWD, path, status, 0);
}

/* What a libclang calls that was built for glibc 2.32 or older, as ROCm's is. */
int traced_old_stat(int version, const char *path, struct stat *status) STANDS_FOR("__xstat");
int traced_old_stat(int version, const char *path, struct stat *status) {
  (void)version;
  return traced_stat(path, status);
}

int traced_access(const char *path, int mode) STANDS_FOR("access");
int traced_access(const char *path, int mode) {
  record(path, CALL_STAT);
  return faccessat(AT_FDCWD, path, mode, 0);
}

DIR *traced_opendir(const char *path) STANDS_FOR("opendir");
DIR *traced_opendir(const char *path) {
  record(path, CALL_LIST);
  int folder = openat(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *stream = folder < 0 ? NULL : fdopendir(folder);
  if (folder >= 0 && !stream) close(folder);
  return stream;
}

int traced_open64(const char *path, int flags, ...) STANDS_FOR("open64") SAME_AS("open");
int traced_stat64(const char *path, struct stat *status) STANDS_FOR("stat64") SAME_AS("stat");
int traced_old_stat64(int version, const char *path, struct stat *status) STANDS_FOR("__xstat64")
    SAME_AS("__xstat");

#endif
