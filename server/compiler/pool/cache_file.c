#include "compiler/pool/cache_file.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"

/* A file is each part after its length, and then a digest of all that. */

static void add_number(StrBuf *out, uint64_t number) {
  strbuf_add(out, (Str){(const char *)&number, sizeof number});
}

static uint64_t number_at(Str text, size_t offset) {
  uint64_t number;
  memcpy(&number, text.ptr + offset, sizeof number);
  return number;
}

void cache_file_write(Str path, const Str *parts, size_t count) {
  Arena scratch = {0};
  StrBuf out = {&scratch};
  for (size_t i = 0; i < count; i++) {
    add_number(&out, parts[i].len);
    strbuf_add(&out, parts[i]);
  }
  add_number(&out, digest_text(0, strbuf_str(&out)));
  if (folder_create(path_folder(path)) == 0) file_replace(path, strbuf_str(&out), 0600);
  arena_release(&scratch);
}

bool cache_file_read(Arena *arena, Str path, Str *parts, size_t count) {
  const size_t width = sizeof(uint64_t);
  Str text;
  if (file_read(arena, path, &text) < 0 || text.len < width) return false;
  Str rest = str_slice(text, 0, text.len - width);
  if (number_at(text, rest.len) != digest_text(0, rest)) return false;
  for (size_t i = 0; i < count; i++) {
    if (rest.len < width || number_at(rest, 0) > rest.len - width) return false;
    parts[i] = str_slice(rest, width, width + number_at(rest, 0));
    rest = str_skip(rest, width + parts[i].len);
  }
  return rest.len == 0;
}

enum { BLOCK_BYTES = 4096 }; /* even an empty file takes room */

typedef struct {
  Str path;
  uint64_t size;
  int64_t used_at;
} Entry;

static int compare_newest_first(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  return (a->used_at < b->used_at) - (a->used_at > b->used_at);
}

void cache_prune(Str folder, uint64_t most_bytes) {
  Arena scratch = {0};
  FolderEntryVec listing = {0};
  folder_list(&scratch, folder, &listing);
  VEC(Entry) entries = {0};
  VEC_EACH (const FolderEntry, each, &listing) {
    Str path = path_resolve(&scratch, folder, each->name), ending = each->name;
    Str stem = str_cut(&ending, '.');
    FileInfo info = file_info(path);
    FileInfo owner =
        stem.len && ending.len ? file_info(path_resolve(&scratch, folder, stem)) : info;
    VEC_PUSH(&scratch, &entries,
             (Entry){path, info.size, owner.type == FILE_REGULAR ? owner.modified : info.modified});
  }
  VEC_SORT(&entries, compare_newest_first);
  uint64_t total = 0;
  VEC_EACH (const Entry, entry, &entries) {
    total += entry->size + BLOCK_BYTES;
    if (total > most_bytes) file_remove(entry->path);
  }
  arena_release(&scratch);
}
