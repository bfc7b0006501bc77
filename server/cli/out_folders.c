#include "cli/out_folders.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "compiler/pool/cache_folder.h"
#include "port/write/journal.h"

#include <inttypes.h>

/* It holds paths, each followed by a NUL. Empty if the user has no cache. */
static Str list_path(Arena *arena, Str from) {
  Str cache = cache_folder(arena);
  if (cache.len == 0) return STR("");
  return str_format(arena, "%s/out-folders/%016" PRIx64, cache.ptr,
                    fingerprint_of(file_real_path(arena, from)).hash);
}

StrVec out_folders_of(Arena *arena, Str from) {
  StrVec folders = {0};
  Str list;
  if (file_read(arena, list_path(arena, from), &list) < 0) return folders;
  while (list.len) {
    Str folder = str_cut(&list, '\0');
    if (path_is_absolute(folder) && journal_exists(arena, folder))
      VEC_PUSH(arena, &folders, folder);
  }
  return folders;
}

void out_folders_remember(Arena *arena, Str from, Str to) {
  StrVec folders = out_folders_of(arena, from);
  Str path = list_path(arena, from);
  to = file_real_path(arena, to);
  if (path.len == 0 || strvec_contains(&folders, to)) return;
  VEC_PUSH(arena, &folders, to);
  StrBuf list = {arena};
  VEC_EACH (const Str, folder, &folders) {
    strbuf_add(&list, *folder);
    strbuf_add_char(&list, '\0');
  }
  if (folder_create(path_folder(path)) == 0) file_replace(path, strbuf_str(&list), 0600);
}
