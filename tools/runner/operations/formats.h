// The floating-point formats. `Number` is the type in which each is computed, and `write` rounds a
// Number or a double once, to the nearest.
#pragma once

#include "machine/code.h"

#include <bit>
#include <cmath>

namespace runner {

// A float from which rounding to a narrower format gives the same as from the double itself.
inline float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  const u32 towards_zero = std::bit_cast<u32>(nearest) - (std::abs(nearest) > std::abs(value));
  return std::bit_cast<float>(towards_zero | 1);
}

struct Half {
  using Number = float;
  static constexpr unsigned bits = 16, fraction_bits = 10;
  static float read(u64 raw) { return std::bit_cast<_Float16>(static_cast<u16>(raw)); }
  static u64 write(float value) { return std::bit_cast<u16>(static_cast<_Float16>(value)); }
  static u64 write(double value) { return write(round_to_odd(value)); }
};

struct Bfloat {
  using Number = float;
  static constexpr unsigned bits = 16, fraction_bits = 7;
  static float read(u64 raw) { return std::bit_cast<float>(static_cast<u32>(raw << 16)); }
  static u64 write(float value) {
    const auto raw = std::bit_cast<u32>(value);
    return std::isnan(value) ? raw >> 16 | 0x40 : (raw + 0x7fff + (raw >> 16 & 1)) >> 16;
  }
  static u64 write(double value) { return write(round_to_odd(value)); }
};

struct Single {
  using Number = float;
  static constexpr unsigned bits = 32, fraction_bits = 23;
  static float read(u64 raw) { return std::bit_cast<float>(static_cast<u32>(raw)); }
  static u64 write(float value) { return std::bit_cast<u32>(value); }
  static u64 write(double value) { return write(static_cast<float>(value)); }
};

struct Dual {
  using Number = double;
  static constexpr unsigned bits = 64, fraction_bits = 52;
  static double read(u64 raw) { return std::bit_cast<double>(raw); }
  static u64 write(double value) { return std::bit_cast<u64>(value); }
};

// AMD's minimum and maximum pass over a NaN, and take -0 to be less than 0.
template <class T> T smaller(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}
template <class T> T larger(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

} // namespace runner
