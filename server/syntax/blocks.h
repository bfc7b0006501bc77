/* Finds where tokens may start and how far words reach, 64 bytes at a time. Private to this folder.
 */
#pragma once

#include "base/arena.h"

enum { BLOCK_BYTES = 64 };

/* A bit for each byte of the whole blocks of a text; the first byte has the lowest. */
typedef struct {
  uint64_t *starts; /* the first byte of a word, or any other that is no white space */
  uint64_t *line_ends;
  uint64_t *continues; /* a later byte of a word; a block of zeros follows the last */
  size_t count, start_count;
} Blocks;

typedef enum {
  SCAN_BYTES,
  SCAN_16_BYTES, /* SSE2 or NEON */
  SCAN_32_BYTES, /* AVX2 */
} ScanWidth;

/* The widest that this processor can run. All give the same blocks. */
ScanWidth scan_width(void);

Blocks blocks_scan(Arena *arena, Str text, ScanWidth width);

static inline bool is_name_byte(char c) {
  /* A bit for each of $, the digits, the letters and _; every byte above ASCII counts too. */
  static const uint64_t bits[4] = {0x03FF001000000000U, 0x07FFFFFE87FFFFFEU, UINT64_MAX,
                                   UINT64_MAX};
  unsigned char byte = (unsigned char)c;
  return bits[byte >> 6] >> (byte & 63) & 1;
}
