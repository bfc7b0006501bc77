#include "project/index/word_index.h"

#include "project/files/encoding.h"
#include "project/files/files.h"
#include "syntax/words.h"

#include <assert.h>

static uint64_t *cell_of(WordFilter self, uint32_t hash) {
  return &self.cells[(uint64_t)hash * self.count >> 32];
}

static uint64_t bits_of(uint32_t hash) {
  return 1ULL << (hash & 63) | 1ULL << (hash >> 6 & 63) | 1ULL << (hash >> 12 & 63);
}

static WordFilter filter_of(Arena *arena, Arena *scratch, Str text) {
  enum { BYTES_FOR_A_CELL = 128, STRETCH = 16 << 10 }; /* a stretch fits the processor's cache */
  size_t count = text.len / BYTES_FOR_A_CELL + 2;
  WordFilter self = {ARENA_ARRAY(arena, uint64_t, count), count};
  while (text.len) {
    size_t length = text.len < STRETCH ? text.len : STRETCH;
    while (length < text.len && is_word_char(text.ptr[length])) length++;
    arena_reset(scratch);
    RangeVec words = words_all(scratch, str_slice(text, 0, length));
    VEC_EACH (const Range, word, &words) {
      if (is_digit(text.ptr[word->start])) continue;
      uint32_t hash = str_hash(str_range(text, *word));
      *cell_of(self, hash) |= bits_of(hash);
    }
    text = str_skip(text, length);
  }
  return self;
}

void word_index_update(WordIndex *self, const StrVec *paths) {
  if (self->is_current) return;
  if (self->stale_cell_count > self->cell_count / 2) {
    arena_release(&self->arena);
    *self = (WordIndex){0};
  }
  if (!self->files) self->files = ARENA_ARRAY(&self->arena, IndexedFile, paths->len);
  Arena texts = {0}, scratch = {0};
  for (size_t i = 0; i < paths->len; i++) {
    IndexedFile *file = &self->files[i];
    uint64_t stamp = file_info(paths->items[i]).stamp;
    if (stamp == file->stamp) continue;
    self->stale_cell_count += file->words.count;
    *file = (IndexedFile){.stamp = stamp};
    arena_reset(&texts);
    Str text;
    if (file_read_text(&texts, paths->items[i], &text) == 0)
      file->words = filter_of(&self->arena, &scratch, text);
    self->cell_count += file->words.count;
  }
  arena_release(&texts);
  arena_release(&scratch);
  self->is_current = true;
}

/* Whether a filter would hold it. */
static bool is_indexed(Str word) {
  for (size_t at = 0; at < word.len; at++)
    if (!is_word_char(word.ptr[at])) return false;
  return word.len > 1 && !is_digit(word.ptr[0]);
}

StrVec word_index_find(Arena *arena, const WordIndex *self, const StrVec *paths, Str word) {
  assert(self->is_current);
  if (!is_indexed(word) || paths->len == 0) return *paths;
  StrVec found = {0};
  uint32_t hash = str_hash(word);
  uint64_t bits = bits_of(hash);
  for (const IndexedFile *file = self->files, *end = file + paths->len; file < end; file++)
    if (file->words.count && (*cell_of(file->words, hash) & bits) == bits)
      VEC_PUSH(arena, &found, paths->items[file - self->files]);
  return found;
}
