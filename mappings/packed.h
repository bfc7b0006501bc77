/*
 * The built-in rows, as the table compiler writes them. They hold offsets and no pointers, so the
 * loader has nothing to relocate and start-up touches none of them.
 */
#pragma once

#include "base/version.h"

/*
 * An offset into `packed_pool` over a byte of length, so that unpacking a row touches no text. In
 * the pool lie two bytes of length, low first, which count from PACKED_LONG on; the text; a NUL.
 */
typedef uint32_t PackedText;

enum { PACKED_LONG = 255, PACKED_POOL_LIMIT = 1 << 24 };

typedef struct {
  PackedText name, member; /* "type.inner.member", and its last part */
} PackedField;

typedef struct {
  PackedText cuda, hip, roc, header, note, macro, source, mismatch;
  PackedText cuda_signature, hip_signature, roc_signature, expected;
  Version macro_until, absent_until, first_seen, last_seen, absent_from;
  Version hip_deprecated, cuda_deprecated, cuda_removed, roc_first_seen;
  uint8_t kind, fit, roc_fit, library, verified;
  uint8_t is_fallback; /* for the row before it */
} PackedRow;

typedef struct {
  PackedText name, hip_name, roc_name, roc_header, main_header;
} PackedLibrary;

/*
 * A slot of the hash table is 0, or the top bits of a name's hash over its row's index plus one.
 * So a miss reads one cache line, and no row or text.
 */
enum { PACKED_INDEX_MASK = (1 << 17) - 1 };

/* A bit for how each name begins. Most other names stop there, and it stays in the cache. */
enum { PACKED_PREFIX_BITS = 1 << 14 };

static inline uint32_t packed_prefix(Str name) {
  const unsigned char *bytes = (const unsigned char *)name.ptr;
  uint32_t prefix = name.len < 4
                        ? (uint32_t)name.len * 256 + (name.len ? bytes[0] : 0)
                        : bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
  return prefix * 0x9E3779B1U >> 18;
}

extern const uint8_t packed_prefixes[];
extern const char packed_pool[];
extern const PackedRow packed_rows[];
extern const PackedLibrary packed_libraries[];
extern const uint32_t packed_row_count;
extern const PackedField packed_fields[];
extern const uint32_t packed_field_count;
extern const PackedText packed_behaviour_pairs[]; /* CUDA's name, then HIP's */
extern const uint32_t packed_behaviour_pair_count;
extern const uint32_t packed_slots[];
extern const uint32_t packed_slot_mask;

static inline Str packed_text(PackedText text) {
  const char *start = packed_pool + (text >> 8);
  size_t length = text & PACKED_LONG;
  if (length == PACKED_LONG)
    length = (unsigned char)start[0] | (size_t)(unsigned char)start[1] << 8;
  return (Str){start + 2, length};
}
