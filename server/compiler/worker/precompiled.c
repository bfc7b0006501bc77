#include "compiler/worker/precompiled.h"

#include "base/digest.h"
#include "base/path.h"
#include "project/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_CACHED = 16, LOCK_POLL_MS = 20, LOCK_PATIENCE_MS = 20000 };

typedef struct {
  Str stem;
  time_t used_at;
} Cached;

static int compare_newest_first(const void *a, const void *b) {
  return compare_sizes((size_t)((const Cached *)b)->used_at, (size_t)((const Cached *)a)->used_at);
}

static Str with_ending(Arena *arena, Str stem, const char *ending) {
  return str_concat(arena, stem, str_from(ending));
}

/* Clang checks the times of a header and its source, so the lock file tells of the last use. */
static void prune(Arena *arena, Str folder) {
  VEC(Cached) cached = {0};
  uv_fs_t request;
  if (uv_fs_scandir(NULL, &request, folder.ptr, 0, NULL) >= 0)
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
      Str path = path_resolve(arena, folder, str_from(entry.name));
      Str stem = str_slice(path, 0, str_find_last_char(path, '.'));
      struct stat status;
      if (str_is(path_extension(path), "pch") &&
          (stat(with_ending(arena, stem, ".lock").ptr, &status) == 0 ||
           stat(path.ptr, &status) == 0))
        VEC_PUSH(arena, &cached, (Cached){stem, status.st_mtime});
    }
  uv_fs_req_cleanup(&request);
  VEC_SORT(&cached, compare_newest_first);
  const char *endings[] = {".pch", ".h", ".lock"};
  for (size_t i = MOST_CACHED; i < cached.len; i++)
    for (size_t ending = 0; ending < COUNT_OF(endings); ending++)
      unlink(with_ending(arena, cached.items[i].stem, endings[ending]).ptr);
}

static bool has_errors(CXTranslationUnit parsed) {
  bool found = false;
  for (unsigned i = 0; i < clang.getNumDiagnostics(parsed); i++) {
    CXDiagnostic diagnostic = clang.getDiagnostic(parsed, i);
    found |= clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
    clang.disposeDiagnostic(diagnostic);
  }
  return found;
}

/* Saves nothing if the opening has an error, which the unit's own parse must then report. */
static void build(Arena *arena, CXIndex index, const Opening *opening, Str source, Str result) {
  Str text = str_concat(arena, STR("#include <" HIP_WRAPPER_HEADER ">\n"), opening->text);
  if (file_replace(source, text, 0600) < 0) return;
  VEC(const char *) words = {0};
  VEC_EACH (const Str, word, &opening->arguments) VEC_PUSH(arena, &words, word->ptr);
  CXTranslationUnit parsed;
  if (clang.parseTranslationUnit2(index, source.ptr, words.items, (int)words.len, NULL, 0,
                                  CXTranslationUnit_ForSerialization |
                                      CXTranslationUnit_Incomplete |
                                      CXTranslationUnit_DetailedPreprocessingRecord,
                                  &parsed) != CXError_Success)
    return;
  if (!has_errors(parsed))
    clang.saveTranslationUnit(parsed, result.ptr, clang.defaultSaveOptions(parsed));
  clang.disposeTranslationUnit(parsed);
}

/* It polls, since the pool takes a worker that uses no CPU at all for a hung one. */
static bool lock(int file) {
  for (int waited = 0; flock(file, LOCK_EX | LOCK_NB) != 0; waited += LOCK_POLL_MS) {
    if (errno != EWOULDBLOCK || waited > LOCK_PATIENCE_MS) return false;
    uv_sleep(LOCK_POLL_MS);
  }
  return true;
}

Str precompiled_header(Arena *arena, CXIndex index, const Opening *opening, bool rebuilds) {
  Str folder = opening->cache_folder;
  if (!opening->arguments.len || !opening->text.len || !folder.len || folder_create(folder) < 0)
    return STR("");
  uint64_t key = digest_text(file_info(clang.path).stamp, opening->text);
  Str stem = str_format(arena, "%s/%016llx", folder.ptr,
                        (unsigned long long)digest_list(key, &opening->arguments));
  Str result = with_ending(arena, stem, ".pch");
  int file = open(with_ending(arena, stem, ".lock").ptr, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return STR("");
  if (lock(file)) {
    futimens(file, NULL);
    if (rebuilds) unlink(result.ptr);
    if (file_info(result).type == FILE_MISSING) {
      build(arena, index, opening, with_ending(arena, stem, ".h"), result);
      prune(arena, folder);
    }
  }
  close(file);
  return file_info(result).type == FILE_REGULAR ? result : STR("");
}
