/* How far a name or a run of spaces reaches: 16 bytes at a time, which is SSE2 or NEON. */
#pragma once

#include "base/str.h"

static inline bool is_name_byte(char c) {
  /* A bit for each of $, the digits, the letters and _; every byte above ASCII counts too. */
  static const uint64_t bits[4] = {0x03FF001000000000U, 0x07FFFFFE87FFFFFEU, UINT64_MAX,
                                   UINT64_MAX};
  unsigned char byte = (unsigned char)c;
  return bits[byte >> 6] >> (byte & 63) & 1;
}

static inline const char *name_end_scalar(const char *at, const char *end) {
  while (at < end && is_name_byte(*at)) at++;
  return at;
}

static inline const char *spaces_end_scalar(const char *at, const char *end) {
  while (at < end && *at == ' ') at++;
  return at;
}

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef unsigned char Block __attribute__((vector_size(16)));

static inline Block block_at(const char *at) {
  Block block;
  memcpy(&block, at, sizeof block);
  return block;
}

/* How many bytes of `matches`, the result of a comparison, are set before the first that is not. */
static inline unsigned leading_matches(Block matches) {
#if defined(__SSE2__)
  typedef char Signed __attribute__((vector_size(16)));
  return (unsigned)__builtin_ctz(~(unsigned)__builtin_ia32_pmovmskb128((Signed)matches));
#else
  uint64_t halves[2];
  memcpy(halves, &matches, sizeof halves);
  if (~halves[0]) return (unsigned)__builtin_ctzll(~halves[0]) / 8;
  return ~halves[1] ? 8 + (unsigned)__builtin_ctzll(~halves[1]) / 8 : 16;
#endif
}

static inline const char *name_end(const char *at, const char *end) {
  for (; end - at >= (ptrdiff_t)sizeof(Block); at += sizeof(Block)) {
    Block c = block_at(at);
    unsigned count =
        leading_matches((Block)(((Block)((c | 0x20) - 'a') < 26) | ((Block)(c - '0') < 10) |
                                (c == '_') | (c == '$') | (c >= 0x80)));
    if (count < sizeof(Block)) return at + count;
  }
  return name_end_scalar(at, end);
}

static inline const char *spaces_end(const char *at, const char *end) {
  for (; end - at >= (ptrdiff_t)sizeof(Block); at += sizeof(Block)) {
    unsigned count = leading_matches((Block)(block_at(at) == ' '));
    if (count < sizeof(Block)) return at + count;
  }
  return spaces_end_scalar(at, end);
}
#else
#define name_end name_end_scalar
#define spaces_end spaces_end_scalar
#endif
