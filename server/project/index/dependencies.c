#include "project/index/dependencies.h"

#include "base/strbuf.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

/*
 * The low bits of a file's key come from its path, and the others from its name in lower case. So
 * the keys of all files that an include could name are neighbours.
 */
enum { PATH_BITS = 0xFFF };

struct Dependencies {
  FileKeyVec files; /* sorted; in `storage`, as are the words */
  Str words;        /* each ends in a line feed */
  bool has_list, has_every_text;
  uint32_t storage[];
};

static uint32_t name_key(Str path) {
  char name[64];
  size_t len = 0;
  for (; len < sizeof name && len < path.len; len++) {
    char letter = path.ptr[path.len - 1 - len];
    if (letter == '/' || letter == '\\') break;
    name[len] = to_lower(letter);
  }
  return str_hash((Str){name, len}) & ~(uint32_t)PATH_BITS;
}

static uint32_t file_key(Str path) { return name_key(path) | (str_hash(path) & PATH_BITS); }

void depend_on_file(DependencyLog *log, Str path) {
  if (log) VEC_PUSH(&log->arena, &log->files, file_key(path));
}

void depend_on_name(DependencyLog *log, Str written) {
  if (log) VEC_PUSH(&log->arena, &log->files, name_key(written));
}

void depend_on_word(DependencyLog *log, Str word) {
  if (!log || map_get(&log->words, word)) return;
  for (size_t at = 0; at < word.len; at++) log->has_every_text |= !is_word_char(word.ptr[at]);
  map_add(&log->arena, &log->words, str_copy(&log->arena, word));
}

void depend_on_list(DependencyLog *log) {
  if (log) log->has_list = true;
}

void depend_on_every_text(DependencyLog *log) {
  if (log) log->has_every_text = true;
}

static int compare_keys(const void *a, const void *b) {
  return compare_sizes(*(const uint32_t *)a, *(const uint32_t *)b);
}

Dependencies *dependencies_from(DependencyLog *log) {
  VEC_SORT(&log->files, compare_keys);
  size_t count = 0;
  VEC_EACH (const uint32_t, key, &log->files)
    if (count == 0 || log->files.items[count - 1] != *key) log->files.items[count++] = *key;
  StrBuf words = {&log->arena};
  VEC_EACH (const MapEntry, word, &log->words) strbuf_format(&words, "%s\n", word->key.ptr);

  Dependencies *self = heap_alloc(sizeof *self + count * sizeof(uint32_t) + words.len);
  char *letters = (char *)(self->storage + count);
  if (count) memcpy(self->storage, log->files.items, count * sizeof(uint32_t));
  if (words.len) memcpy(letters, words.ptr, words.len);
  self->files = (FileKeyVec){.items = self->storage, .len = count};
  self->words = (Str){letters, words.len};
  self->has_list = log->has_list;
  self->has_every_text = log->has_every_text;
  arena_release(&log->arena);
  *log = (DependencyLog){0};
  return self;
}

static void add_words(TreeChanges *self, Str text) {
  for (size_t at = 0; at < text.len; at++) {
    size_t start = at;
    while (at < text.len && is_word_char(text.ptr[at])) at++;
    Str word = str_slice(text, start, at);
    if (word.len && !map_get(&self->words, word))
      map_add(&self->arena, &self->words, str_copy(&self->arena, word));
  }
}

void tree_changes_add(TreeChanges *self, Str path, bool came_or_went) {
  FileKeyVec *keys = came_or_went ? &self->came_or_went : &self->rewritten;
  VEC_PUSH(&self->arena, keys, came_or_went ? name_key(path) : file_key(path));
  Arena scratch = {0};
  Str text;
  if (file_read_text(&scratch, path, &text) == 0) add_words(self, text);
  arena_release(&scratch);
}

static bool has_key_between(const FileKeyVec *keys, uint32_t first, uint32_t last) {
  size_t at = VEC_COUNT_BELOW(keys, &first, compare_keys);
  return at < keys->len && keys->items[at] <= last;
}

bool tree_changes_affect(const TreeChanges *self, const Dependencies *dependencies) {
  if (self->came_or_went.len == 0 && self->rewritten.len == 0) return false;
  if (dependencies->has_every_text || (dependencies->has_list && self->came_or_went.len))
    return true;
  VEC_EACH (const uint32_t, key, &self->rewritten)
    if (has_key_between(&dependencies->files, *key, *key)) return true;
  VEC_EACH (const uint32_t, key, &self->came_or_went)
    if (has_key_between(&dependencies->files, *key, *key | PATH_BITS)) return true;
  for (Str words = dependencies->words; words.len;)
    if (map_get(&self->words, str_cut(&words, '\n'))) return true;
  return false;
}
