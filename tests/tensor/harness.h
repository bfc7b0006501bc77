// Runs a kernel on seeded matrices, and prints one line for it: its name, a hash of all its output
// for small whole numbers, where every GPU must agree to the bit, and some results for fractions.
#include <cmath>
#include <cstdio>
#include <cstring>

enum Format { bits, f16, bf16, tf32, f32, f64, e4m3, e5m2, s32 };

// Of six warps, two leave at once. At 64 lanes that gives a whole wavefront, and each kind of half.
enum { WARPS = 6, WARP_WORDS = 2048, WORDS = WARPS * WARP_WORDS };
#define ENTER                                                                                      \
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;                                 \
  if (warp == 2 || warp == 5) return;                                                              \
  a += warp * WARP_WORDS, b += warp * WARP_WORDS, c += warp * WARP_WORDS, out += warp * WARP_WORDS
#define OPERANDS const unsigned *a, const unsigned *b, const unsigned *c, unsigned *out

static unsigned seed;
static unsigned next() { return (seed = seed * 1664525u + 1013904223u) >> 8; }

static unsigned narrowed(float x, int exponent_bits, int fraction_bits) {
  unsigned raw;
  memcpy(&raw, &x, 4);
  const unsigned exponent = (raw >> 23 & 255) - 128 + (1 << (exponent_bits - 1));
  const unsigned size = exponent << fraction_bits | (raw & 0x7fffff) >> (23 - fraction_bits);
  return x == 0 ? 0 : raw >> 31 << (exponent_bits + fraction_bits) | size;
}

static unsigned element(Format format, bool whole) {
  const unsigned drawn = next();
  const float x = whole ? (int)(drawn % 7) - 3 : (drawn % 2 ? -1 : 1) * (0.25f + drawn / 1e7f);
  switch (format) {
  case f16: return narrowed(x, 5, 10);
  case bf16: return narrowed(x, 8, 7);
  case e4m3: return narrowed(x, 4, 3);
  case e5m2: return narrowed(x, 5, 2);
  case tf32: return narrowed(x, 8, 23) | (x ? next() % 8192 : 0); // the low bits must be ignored
  case f32: return narrowed(x, 8, 23);
  case s32: return (drawn % 3 ? 0x80000000u : 0) + next() % 512 - 256; // some sums overflow
  default: return drawn << 16 ^ next();
  }
}

static void fill(unsigned *words, Format format, bool whole) {
  static unsigned made[WORDS];
  const int width = format == f16 || format == bf16 ? 16 : format == e4m3 || format == e5m2 ? 8 : 32;
  for (int i = 0; i < WORDS; i++) {
    made[i] = 0;
    for (int shift = 0; shift < 32; shift += width) made[i] |= element(format, whole) << shift;
  }
  for (int i = 0; format == f64 && i < WORDS; i += 2) {
    const double x = whole ? (int)(next() % 7) - 3 : next() / 7e6 - 1;
    memcpy(made + i, &x, 8);
  }
  cudaMemcpy(words, made, sizeof made, cudaMemcpyHostToDevice);
}

static double number_at(const unsigned *word, Format format) {
  if (format == f16) {
    const int exponent = *word >> 10 & 31, fraction = *word & 1023;
    return (*word & 0x8000 ? -1 : 1) * ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
  }
  float single;
  double dual;
  memcpy(&single, word, 4);
  memcpy(&dual, word, 8);
  return format == f64 ? dual : single;
}

static void run(const char *name, void (*kernel)(OPERANDS), Format a, Format b, Format c, Format d) {
  static unsigned *memory, out[WORDS];
  if (!memory) cudaMalloc(&memory, 4 * sizeof out);
  printf("%s:", name);
  seed = 1;
  for (int whole = 1; whole >= (d == bits || d == s32); whole--) {
    fill(memory, a, whole), fill(memory + WORDS, b, whole), fill(memory + 2 * WORDS, c, whole);
    cudaMemset(memory + 3 * WORDS, 0, sizeof out);
    kernel<<<1, 32 * WARPS>>>(memory, memory + WORDS, memory + 2 * WORDS, memory + 3 * WORDS);
    if (cudaMemcpy(out, memory + 3 * WORDS, sizeof out, cudaMemcpyDeviceToHost)) printf(" failed");
    unsigned hash = 0;
    for (unsigned word : out) hash = ((hash ^ word) * 2654435761u) ^ hash >> 15;
    if (whole) printf(" %08x", hash);
    for (int warp = 0; !whole && warp < 5; warp += warp == 1 ? 2 : 1)
      printf(d == f64 ? " %.15f" : " %.7f", number_at(out + warp * (WARP_WORDS + 14), d));
  }
  printf("\n");
}
