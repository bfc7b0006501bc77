/*
 * Preloaded into hipls, it numbers the calls that change the disk.
 *
 * KILL_AT=N kills the process at call N, after half the bytes if that is a write. FULL_AT=N fails
 * each call from N on that needs room. With neither, it prints the number of calls at the end.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static long calls;

static bool has_come(const char *variable) {
  const char *at = getenv(variable);
  return at && calls >= strtol(at, NULL, 10);
}

/* True if the call is to fail. */
static bool step(bool needs_room) {
  calls++;
  if (has_come("KILL_AT")) raise(SIGKILL);
  if (!needs_room || !has_come("FULL_AT")) return false;
  errno = ENOSPC;
  return true;
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (flags & O_ACCMODE) != O_RDONLY && step(true) ? -1 : REAL(open64)(path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size) {
  struct stat status;
  if (fstat(file, &status) < 0 || !S_ISREG(status.st_mode)) return REAL(write)(file, bytes, size);
  ssize_t half = REAL(write)(file, bytes, size / 2);
  if (half < 0 || step(true)) return -1;
  return half + REAL(write)(file, (const char *)bytes + half, size - (size_t)half);
}

int mkdir(const char *path, mode_t mode) { return step(true) ? -1 : REAL(mkdir)(path, mode); }
int fsync(int file) { return step(true) ? -1 : 0 * file; /* a kill needs no flush */ }
int rename(const char *from, const char *to) { return step(false) ? -1 : REAL(rename)(from, to); }
int unlink(const char *path) { return step(false) ? -1 : REAL(unlink)(path); }
int rmdir(const char *path) { return step(false) ? -1 : REAL(rmdir)(path); }

__attribute__((destructor)) static void print_count(void) {
  if (!getenv("KILL_AT") && !getenv("FULL_AT")) fprintf(stderr, "calls: %ld\n", calls);
}
