#include "project/index/word_index.h"

void word_index_add(WordIndex *self, uint32_t file, Str text) {
  uint32_t recent[2048] = {0}; /* spares most repeats a place */
  for (size_t at = 0; at < text.len; at++) {
    size_t start = at;
    while (at < text.len && is_word_char(text.ptr[at])) at++;
    if (at == start || is_digit(text.ptr[start])) continue;
    uint32_t hash = str_hash(str_slice(text, start, at)), *seen = &recent[hash % COUNT_OF(recent)];
    if (*seen != hash || hash == 0) VEC_PUSH(&self->arena, &self->uses, (WordUse){hash, file});
    *seen = hash;
  }
}

void word_index_finish(WordIndex *self) { VEC_SORT_BY(&self->uses, WordUse, hash); }

static int compare_hashes(const void *a, const void *b) {
  return compare_sizes(((const WordUse *)a)->hash, ((const WordUse *)b)->hash);
}

FileNumberVec word_index_find(Arena *arena, const WordIndex *self, Str word) {
  FileNumberVec files = {0};
  WordUse wanted = {str_hash(word)};
  for (size_t i = VEC_COUNT_BELOW(&self->uses, &wanted, compare_hashes);
       i < self->uses.len && self->uses.items[i].hash == wanted.hash; i++)
    if (files.len == 0 || *VEC_LAST(&files) != self->uses.items[i].file)
      VEC_PUSH(arena, &files, self->uses.items[i].file);
  return files;
}
