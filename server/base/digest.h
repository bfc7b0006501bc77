/* A 64-bit digest, to tell texts and lists of flags apart. */
#pragma once

#include "base/vec.h"

static inline uint64_t digest_number(uint64_t digest, uint64_t number) {
  digest = (digest ^ number) * 0x9E3779B97F4A7C15U;
  return (digest ^ digest >> 32) + 1;
}

static inline uint64_t digest_text(uint64_t digest, Str text) {
  uint64_t word = 0;
  size_t at = 0;
  for (; at + 8 <= text.len; at += 8) {
    memcpy(&word, text.ptr + at, 8);
    digest = digest_number(digest, word);
  }
  if (at < text.len) memcpy(&word, text.ptr + at, text.len - at);
  return digest_number(digest_number(digest, word), text.len);
}

static inline uint64_t digest_list(uint64_t digest, const StrVec *list) {
  VEC_EACH (const Str, item, list) digest = digest_text(digest, *item);
  return digest_number(digest, list->len);
}
