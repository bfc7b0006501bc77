// The inputs and results of one run of a probe. Inputs follow from the sample's number alone.
#pragma once

#ifdef __CUDACC__
__device__ inline unsigned offset_of(const char *shared) { return __cvta_generic_to_shared(shared); }
#else
__device__ inline unsigned offset_of(const char *shared) { return (unsigned)(size_t)shared; }
#endif

struct Sample {
  static constexpr int RESULTS = 4, WORDS = 8;
  unsigned number;
  uint64_t *results;
  char *memory, *shared; // WORDS words each

  __device__ static uint64_t mix(uint64_t x) {
    x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 29) * 0x94d049bb133111eb;
    return x ^ x >> 32;
  }
  __device__ uint64_t random(unsigned slot, unsigned draw) const {
    return mix(mix(number) + slot * 64 + draw);
  }

  // One operand in eight repeats the one before it, exactly or but for the last bit or the sign.
  __device__ __attribute__((noinline)) uint64_t value(unsigned slot, int bits, int fraction) const {
    const uint64_t choice = random(slot, 0);
    const bool repeats = slot > 1 && choice % 8 == 0;
    const uint64_t x = fraction ? real(slot - repeats, bits, fraction) : whole(slot - repeats, bits);
    return !repeats || choice & 8 ? x : x ^ (choice & 16 ? 1 : 1ull << (bits - 1));
  }
  __device__ uint64_t whole(unsigned slot, int bits) const {
    const uint64_t choice = random(slot, 1), x = random(slot, 2);
    switch (choice % 8) {
    case 0: return x % 5 - 2;
    case 1: return (1ull << (x % (bits / 8) * 8 + 7)) + (x >> 8) % 3 - 1;
    case 2: return ((choice & 8 ? 1ull : ~0ull) << x % bits) + (x >> 8) % 3 - 1;
    case 3: return spread(x, 8, 0x000102407f8081ff, 0xfe7e7c7d3c38fbfc);
    case 4: return spread(x, 16, 0x00007fff8000ffff, 0x7c003c007f800001);
    case 5: return (uint64_t)((int64_t)x >> choice / 8 % 64);
    default: return x;
    }
  }
  __device__ static uint64_t spread(uint64_t x, int bits, uint64_t common, uint64_t rare) {
    uint64_t result = 0;
    for (int at = 0; at < 64; at += bits, x >>= 5)
      result |= ((x & 24 ? common : rare) >> x % (64 / bits) * bits & ((1u << bits) - 1)) << at;
    return result;
  }
  __device__ uint64_t real(unsigned slot, int bits, int fraction) const {
    const uint64_t choice = random(slot, 1), x = random(slot, 2), y = random(slot, 3);
    const uint64_t top = (1ull << (bits - 1 - fraction)) - 1, one = top / 2, ones = (1ull << fraction) - 1;
    const uint64_t powers[] = {x % 3,         top - x % 3,         one - 2 + x % 20, one - 26 + x % 32,
                               one + x % 66,  one / 2 - 14 + x % 28, one - 1 + x % 3,
                               bits == 64 && x & 256 ? one - 152 + x % 30 : x % top};
    const uint64_t fractions[] = {0, 0, 1, ones, y << (fraction - 4), y << (fraction - 11), y, y};
    return (choice >> 63) << (bits - 1) | powers[choice % 8] << fraction | (fractions[choice / 8 % 8] & ones);
  }

  __device__ uint16_t h(unsigned slot) const { return value(slot, 16, 0); }
  __device__ unsigned r(unsigned slot) const { return value(slot, 32, 0); }
  __device__ uint64_t l(unsigned slot) const { return value(slot, 64, 0); }
  __device__ float f(unsigned slot) const { return __uint_as_float(value(slot, 32, 23)); }
  __device__ double d(unsigned slot) const { return __longlong_as_double(value(slot, 64, 52)); }
  __device__ unsigned z(unsigned slot) const { return r(slot) + 1 < 2 ? 3 : r(slot); }
  __device__ uint64_t Z(unsigned slot) const { return l(slot) + 1 < 2 ? 3 : l(slot); }
  __device__ unsigned c(unsigned slot) const { return random(slot, 4) % 8 ? random(slot, 5) % 71 : r(slot); }
  __device__ unsigned u(unsigned slot) const { return mix(number / 32 + slot) % 32; }
  __device__ uint64_t T(unsigned slot) const { return (random(slot, 6) & 0xbfffbfffbfffbfff) | 0x3800380038003800; }
  __device__ unsigned t(unsigned slot) const { return T(slot); }
  __device__ uint16_t H(unsigned slot) const { return T(slot); }
  __device__ float F(unsigned slot) const { return __uint_as_float(t(slot)); }
  __device__ double D(unsigned slot) const { return __longlong_as_double(T(slot) | 0x3f00000000000000); }

  __device__ __attribute__((noinline)) void fill(char *bytes, unsigned slot) const {
    for (int i = 0; i < WORDS; i++) ((volatile unsigned *)bytes)[i] = t(16 + slot * WORDS + i);
  }
  __device__ char *p(unsigned slot) const { return fill(memory, slot), memory; }
  __device__ unsigned s(unsigned slot) const { return fill(shared, slot), offset_of(shared); }

  // Neither vendor promises a NaN's sign or payload.
  __device__ void keep(uint64_t x) { *results++ = x; }
  __device__ void keep(unsigned x) { *results++ = x; }
  __device__ void keep(uint16_t x) { *results++ = x; }
  __device__ void keep(float x) { keep(x != x ? 0x7fffffffu : __float_as_uint(x)); }
  __device__ void keep(double x) { keep(x != x ? ~(uint64_t)0 : (uint64_t)__double_as_longlong(x)); }
  __device__ void keep_f16(unsigned x) { keep_halves(x, 0x7c00); }
  __device__ void keep_bf16(unsigned x) { keep_halves(x, 0x7f80); }
  __device__ void keep_halves(unsigned x, unsigned infinity) {
    const auto tidy = [=](unsigned half) { return (half & 0x7fff) > infinity ? 0x7fff : half; };
    keep(tidy(x & 0xffff) | tidy(x >> 16) << 16);
  }
  __device__ __attribute__((noinline)) void keep_words(char *bytes) {
    uint64_t digest = 0;
    for (int i = 0; i < WORDS; i++) digest = mix(digest + ((volatile unsigned *)bytes)[i]);
    keep(digest);
  }
  __device__ void keep_memory_p() { keep_words(memory); }
  __device__ void keep_memory_s() { keep_words(shared); }
};
