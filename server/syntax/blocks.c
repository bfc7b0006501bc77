#include "syntax/blocks.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include <arm_neon.h>
#define HAS_NEON
#endif

typedef struct {
  uint64_t words, marks, line_ends; /* `marks` are all but white space and controls */
} Bits;

static inline Bits scan_bytes(const char *block) {
  Bits bits = {0};
  for (unsigned i = 0; i < BLOCK_BYTES; i++) {
    bits.words |= (uint64_t)is_name_byte(block[i]) << i;
    bits.marks |= (uint64_t)((unsigned char)block[i] > ' ') << i;
    bits.line_ends |= (uint64_t)is_line_end(block[i]) << i;
  }
  return bits;
}

/* Of the compiler's vectors of unsigned bytes, whatever their width. */
#define WORD_LANES(c)                                                                              \
  ((((c) | 0x20) - 'a' < 26) | ((c) - '0' < 10) | ((c) == '_') | ((c) == '$') | ((c) >= 0x80))
#define MARK_LANES(c) ((c) > ' ')
#define LINE_END_LANES(c) (((c) == '\n') | ((c) == '\r'))

typedef unsigned char Lanes16 __attribute__((vector_size(16)));

#if defined(__x86_64__)
static inline uint64_t bits_of(Lanes16 lanes) {
  return (unsigned)_mm_movemask_epi8((__m128i)lanes);
}
#elif defined(HAS_NEON)
static inline uint64_t bits_of(Lanes16 lanes) {
  uint8x16_t weights =
      (uint8x16_t)(lanes & (Lanes16){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128});
  return vaddv_u8(vget_low_u8(weights)) | (unsigned)vaddv_u8(vget_high_u8(weights)) << 8;
}
#endif

#if defined(__x86_64__) || defined(HAS_NEON)
static inline Bits scan_16_bytes(const char *block) {
  Bits bits = {0};
  for (unsigned i = 0; i < BLOCK_BYTES; i += sizeof(Lanes16)) {
    Lanes16 c;
    memcpy(&c, block + i, sizeof c);
    bits.words |= bits_of((Lanes16)WORD_LANES(c)) << i;
    bits.marks |= bits_of((Lanes16)MARK_LANES(c)) << i;
    bits.line_ends |= bits_of((Lanes16)LINE_END_LANES(c)) << i;
  }
  return bits;
}
#endif

/* Inlined, so that each width gets a loop of its own. */
static ALWAYS_INLINE void fill(Blocks *self, const char *text, Bits (*scan)(const char *)) {
  uint64_t carry = 0;
  size_t start_count = 0;
  for (size_t i = 0, count = self->count; i < count; i++) {
    Bits bits = scan(text + i * BLOCK_BYTES);
    uint64_t continues = bits.words & (bits.words << 1 | carry), starts = bits.marks & ~continues;
    carry = bits.words >> (BLOCK_BYTES - 1);
    self->continues[i] = continues;
    self->starts[i] = starts;
    self->line_ends[i] = bits.line_ends;
    start_count += (size_t)__builtin_popcountll(starts);
  }
  self->start_count = start_count;
}

#if defined(__x86_64__)
#define WITH_AVX2 __attribute__((target("avx2,popcnt")))

WITH_AVX2 static inline Bits scan_32_bytes(const char *block) {
  typedef unsigned char Lanes32 __attribute__((vector_size(32)));
  Bits bits = {0};
  for (unsigned i = 0; i < BLOCK_BYTES; i += sizeof(Lanes32)) {
    Lanes32 c;
    memcpy(&c, block + i, sizeof c);
    bits.words |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)WORD_LANES(c)) << i;
    bits.marks |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)MARK_LANES(c)) << i;
    bits.line_ends |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)LINE_END_LANES(c)) << i;
  }
  return bits;
}

WITH_AVX2 static void fill_by_32(Blocks *self, const char *text) {
  fill(self, text, scan_32_bytes);
}
#endif

ScanWidth scan_width(void) {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") ? SCAN_32_BYTES : SCAN_16_BYTES;
#elif defined(HAS_NEON)
  return SCAN_16_BYTES;
#else
  return SCAN_BYTES;
#endif
}

Blocks blocks_scan(Arena *arena, Str text, ScanWidth width) {
  size_t count = text.len / BLOCK_BYTES;
  uint64_t *bits = arena_alloc_raw(arena, (3 * count + 1) * sizeof *bits);
  Blocks self = {bits, bits + count, bits + 2 * count, count};
  self.continues[count] = 0;
  switch (width) {
#if defined(__x86_64__)
  case SCAN_32_BYTES: fill_by_32(&self, text.ptr); break;
#endif
#if defined(__x86_64__) || defined(HAS_NEON)
  case SCAN_16_BYTES: fill(&self, text.ptr, scan_16_bytes); break;
#endif
  default: fill(&self, text.ptr, scan_bytes);
  }
  return self;
}
