/*
 * The summary of a run of bytes. It is a sum over units of 8 bytes, so parts can be summarised in
 * any order and added. The recorder compiles this for NVIDIA's GPUs too, so it needs no C library.
 * Any change to its results needs a new RECORD_VERSION.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  ELEMENT_UNTYPED, /* a struct, or what void* points to */
  ELEMENT_INT8,
  ELEMENT_UINT8,
  ELEMENT_INT16,
  ELEMENT_UINT16,
  ELEMENT_INT32,
  ELEMENT_UINT32,
  ELEMENT_INT64,
  ELEMENT_UINT64,
  ELEMENT_HALF,
  ELEMENT_BFLOAT16,
  ELEMENT_FLOAT,
  ELEMENT_DOUBLE,
  ELEMENT_TYPE_COUNT
} ElementType;

/* Stands for memory that nothing has written. It counts as 0, which new memory often holds. */
#define UNWRITTEN_UNIT 0xCDCDCDCDCDCDCDCDU
/* Stands for any address, as addresses differ from run to run. */
#define ADDRESS_UNIT 0x00007F0000000000U

/* Of numbers that may differ by rounding. */
typedef struct {
  double projection; /* on a fixed random vector: two of them differ by about the data's distance */
  double squares;
  uint64_t exact; /* a hash of what the sums leave out, such as NaN and the infinities */
} Sketch;

typedef struct {
  uint64_t hash;
  uint64_t unwritten; /* a hash of the bytes that `hash` counts as 0; records do not keep it */
  Sketch sketches[2]; /* untyped data has two: as floats, and as doubles */
} Summary;

static inline bool element_is_real(ElementType type) { return type >= ELEMENT_HALF; }

static inline unsigned sketch_count(ElementType type) {
  return type == ELEMENT_UNTYPED ? 2 : element_is_real(type);
}

/* In bytes. */
static inline unsigned element_width(ElementType type) {
  if (type == ELEMENT_UNTYPED || type == ELEMENT_FLOAT) return 4;
  if (element_is_real(type)) return type == ELEMENT_DOUBLE ? 8 : 2;
  return 1U << (type - ELEMENT_INT8) / 2;
}

static inline uint64_t element_mask(unsigned width) { return UINT64_MAX >> (64 - 8 * width); }

static inline double float_from_bits(uint32_t bits) {
  return (union {
           uint32_t bits;
           float value;
         }){bits}
      .value;
}

static inline double double_from_bits(uint64_t bits) {
  return (union {
           uint64_t bits;
           double value;
         }){bits}
      .value;
}

/* `type` is one of the four real types. */
static inline double element_value(ElementType type, uint64_t bits) {
  if (type == ELEMENT_DOUBLE) return double_from_bits(bits);
  if (type == ELEMENT_FLOAT) return float_from_bits((uint32_t)bits);
  if (type == ELEMENT_BFLOAT16) return float_from_bits((uint32_t)bits << 16);
  uint32_t moved = (uint32_t)((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13);
  if ((bits & 0x7C00) == 0x7C00) return float_from_bits(moved | 0x7F800000);
  return float_from_bits(moved) * 0x1p112;
}

/* Whether untyped bits are more likely a number of that type than an integer. */
static inline bool looks_like_float(uint32_t bits) {
  uint32_t exponent = bits >> 23 & 0xFF;
  return (exponent >= 8 && exponent <= 226) || (bits & 0x3FFFFF) + (0xFF - exponent) == 0 ||
         bits == 0x7FFFFFFF || bits == 0x80000000; /* the GPUs' NaNs, infinities and -0 */
}

static inline bool looks_like_double(uint64_t bits) {
  uint64_t exponent = bits >> 52 & 0x7FF;
  return (exponent >= 64 && exponent <= 1400) || exponent == 0x7FF || bits == 1ULL << 63;
}

/* Where Linux puts a process's heap and mappings. */
static inline bool looks_like_address(uint64_t unit) {
  return unit >= 0x550000000000U && unit < 0x800000000000U;
}

static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
  return bits ^ bits >> 32;
}

static inline uint64_t without_unwritten_bytes(uint64_t unit) {
  const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FU, others = unit ^ UNWRITTEN_UNIT;
  uint64_t tops = (((others & low_bits) + low_bits) | others) & ~low_bits;
  return unit & (tops >> 7) * 0xFF;
}

/* `key` is random, and fixed by the element's position. */
static inline void sketch_add(Sketch *self, ElementType type, uint64_t bits, uint64_t key) {
  double value = element_value(type, bits), limit = type == ELEMENT_DOUBLE ? 1e150 : 1e30;
  if (value > -limit && value < limit) {
    /* The weight is from 1 to 2, of either sign. */
    self->projection += value * double_from_bits((key & 0x800FFFFFFFFFFFFFU) | 0x3FFULL << 52);
    self->squares += value * value;
  } else {
    self->exact += scramble(key + (value > 0) + (value > 0 || value < 0));
  }
}

static inline void sketch_add_unit(Sketch *self, ElementType type, bool is_guess, uint64_t unit,
                                   uint64_t key) {
  unsigned width = element_width(type);
  for (unsigned at = 0; at < 8; at += width, key = key << 16 | key >> 48) {
    uint64_t bits = unit >> 8 * at & element_mask(width);
    if (bits == 0 || bits == (UNWRITTEN_UNIT & element_mask(width))) continue;
    if (!is_guess || (width == 8 ? looks_like_double(bits) : looks_like_float((uint32_t)bits)))
      sketch_add(self, type, bits, key);
    else if ((bits = without_unwritten_bytes(bits)))
      self->exact += scramble(bits ^ key);
  }
}

/* `index` counts units from the start of the buffer. */
static inline void summary_add_unit(Summary *self, ElementType type, uint64_t index,
                                    uint64_t unit) {
  if (unit == 0) return;
  if (type == ELEMENT_UNTYPED && looks_like_address(unit)) unit = ADDRESS_UNIT;
  uint64_t key = scramble(index + 1), written = without_unwritten_bytes(unit);
  self->hash += written ? scramble(written ^ key) : 0;
  self->unwritten += (unit ^ written) * (key | 1);
  switch (type) { /* each call is compiled for its own type */
  case ELEMENT_HALF: sketch_add_unit(self->sketches, ELEMENT_HALF, false, unit, key); break;
  case ELEMENT_BFLOAT16: sketch_add_unit(self->sketches, ELEMENT_BFLOAT16, false, unit, key); break;
  case ELEMENT_FLOAT: sketch_add_unit(self->sketches, ELEMENT_FLOAT, false, unit, key); break;
  case ELEMENT_DOUBLE: sketch_add_unit(self->sketches, ELEMENT_DOUBLE, false, unit, key); break;
  case ELEMENT_UNTYPED:
    sketch_add_unit(&self->sketches[0], ELEMENT_FLOAT, true, unit, key);
    sketch_add_unit(&self->sketches[1], ELEMENT_DOUBLE, true, unit, key);
    break;
  default: break;
  }
}

static inline void summary_add(Summary *self, const Summary *part) {
  self->hash += part->hash;
  self->unwritten += part->unwritten;
  for (int i = 0; i < 2; i++) {
    self->sketches[i].projection += part->sketches[i].projection;
    self->sketches[i].squares += part->sketches[i].squares;
    self->sketches[i].exact += part->sketches[i].exact;
  }
}
