#include "project/toolchain/rocm_headers.h"

#include "base/path.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"
#include "syntax/words.h"

/* The include folder that has `header`; else empty. */
static Str folder_with(Arena *arena, Str root, Str header) {
  for (Str rest = STR(ROCM_INCLUDE_FOLDERS); rest.len;) {
    Str folder = path_resolve(arena, root, str_cut(&rest, ' '));
    if (file_info(path_resolve(arena, folder, header)).type == FILE_REGULAR) return folder;
  }
  return STR("");
}

static bool has_header(Arena *arena, Str root, Str header) {
  return folder_with(arena, root, header).len > 0;
}

typedef struct {
  Str text;
  const Map *words;
} Search;

static bool mark_word(void *context, Range word) {
  const Search *search = context;
  bool *is_found = map_get(search->words, str_range(search->text, word));
  if (is_found) *is_found = true;
  return false;
}

static void search_path(Arena *arena, Str path, const Map *words, int depth) {
  enum { DEEPEST = 8 };
  FolderEntryVec entries = {0};
  if (depth < DEEPEST && folder_list(arena, path, &entries) == 0) {
    /* These folders serve NVIDIA's GPUs, and have names that AMD's side lacks. */
    VEC_EACH (const FolderEntry, entry, &entries)
      if (!str_in(entry->name, "nvidia_detail nvcc_detail cub"))
        search_path(arena, path_resolve(arena, path, entry->name), words, depth + 1);
    return;
  }
  Arena scratch = {0};
  Search search = {.words = words};
  if (file_read(&scratch, path, &search.text) == 0) words_any(search.text, mark_word, &search);
  arena_release(&scratch);
}

static bool find_words(Arena *arena, Str root, Str main_header, const Map *words) {
  Str folder = folder_with(arena, root, main_header);
  if (folder.len)
    search_path(arena, path_resolve(arena, folder, str_cut(&main_header, '/')), words, 0);
  return folder.len > 0;
}

InstalledRocm rocm_headers_at(Str root, Version version) {
  return (InstalledRocm){root, version, has_header, find_words};
}
