// The __reduce_*_sync functions, over the active lanes of FOLD_MASK(mask).
#pragma once

#define FOLD(name, T, combined)                                                                    \
  INDIVISIBLE T __reduce_##name##_sync(unsigned mask, T value) {                                   \
    const simt::Offers &all = simt::exchange(uint32_t(value));                                     \
    T a = value;                                                                                   \
    for (int i = 0; i < LANES; i++) {                                                              \
      T b = T(all.values[i]);                                                                      \
      if (i != simt::lane() && ((all.active & FOLD_MASK(mask)) >> i & 1)) a = combined;            \
    }                                                                                              \
    return a;                                                                                      \
  }
FOLD(add, int, unsigned(a) + unsigned(b))
FOLD(min, int, a < b ? a : b)
FOLD(max, int, a < b ? b : a)
FOLD(add, unsigned, a + b)
FOLD(min, unsigned, a < b ? a : b)
FOLD(max, unsigned, a < b ? b : a)
FOLD(and, unsigned, a &b)
FOLD(or, unsigned, a | b)
FOLD(xor, unsigned, a ^ b)
