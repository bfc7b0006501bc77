// CUDA's warp functions on the CPU, for 32 lanes. They share no code with what a port brings along.
#pragma once

#include "language.h"

RUNTIME(cuda, cudaDeviceProp, cudaDevAttrWarpSize)

constexpr int warpSize = 32;

namespace simt {
template <class T> INDIVISIBLE const Offers &offer(unsigned mask, T value) {
  if (!(mask >> lane() & 1)) trap("a lane is not in its own mask");
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return exchange(bits);
}

template <class T> INDIVISIBLE auto shuffle(unsigned mask, T value, int from) {
  auto promoted = +value;
  memcpy(&promoted, &offer(mask, promoted).values[from], sizeof promoted);
  return promoted;
}

template <class T> INDIVISIBLE unsigned peers(unsigned mask, T value, unsigned *present) {
  const Offers &all = offer(mask, +value);
  unsigned same = 0;
  for (int i = 0; i < 32; i++) same |= unsigned(all.values[i] == all.values[lane()]) << i;
  *present = mask & all.active;
  return same & *present;
}

INDIVISIBLE int group_start(int width) { return lane() / width * width; }
} // namespace simt

template <class T> INDIVISIBLE auto __shfl_sync(unsigned mask, T value, int from, int width = 32) {
  return simt::shuffle(mask, value, simt::group_start(width) + unsigned(from) % width);
}
template <class T>
INDIVISIBLE auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  int from = simt::lane() - int(delta % 32);
  return simt::shuffle(mask, value, from < simt::group_start(width) ? simt::lane() : from);
}
template <class T>
INDIVISIBLE auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  int from = simt::lane() + int(delta % 32);
  return simt::shuffle(mask, value, from < simt::group_start(width) + width ? from : simt::lane());
}
template <class T>
INDIVISIBLE auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {
  int from = simt::lane() ^ (bits & 31);
  return simt::shuffle(mask, value, from < simt::group_start(width) + width ? from : simt::lane());
}

INDIVISIBLE unsigned __activemask() { return simt::ballot(true); }
INDIVISIBLE unsigned __ballot_sync(unsigned mask, int yes) { return simt::ballot(yes) & mask; }
INDIVISIBLE int __any_sync(unsigned mask, int yes) { return __ballot_sync(mask, yes) != 0; }
INDIVISIBLE int __all_sync(unsigned mask, int yes) { return __ballot_sync(mask, !yes) == 0; }
INDIVISIBLE void __syncwarp(unsigned mask = ~0U) { simt::offer(mask, 0); }

template <class T> INDIVISIBLE unsigned __match_any_sync(unsigned mask, T value) {
  unsigned present;
  return simt::peers(mask, value, &present);
}
template <class T> INDIVISIBLE unsigned __match_all_sync(unsigned mask, T value, int *agree) {
  unsigned present, same = simt::peers(mask, value, &present);
  *agree = same == present;
  return *agree ? present : 0;
}
INDIVISIBLE int __uni_sync(unsigned mask, int yes) {
  int agree;
  __match_all_sync(mask, yes != 0, &agree);
  return agree;
}

// The forms from before Volta.
#define __shfl(...) __shfl_sync(~0U, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0U, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0U, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0U, __VA_ARGS__)
#define __ballot(yes) __ballot_sync(~0U, yes)
#define __any(yes) __any_sync(~0U, yes)
#define __all(yes) __all_sync(~0U, yes)

#define FOLD_MASK(mask) mask
#include "folds.h"
