// Makes a handler from a function of one lane's values.
#pragma once

#include "machine/wave.h"
#include "operations/operations.h"

#include <type_traits>

namespace runner {

// An op's fields by value, so that the compiler knows them to be the same in every lane.
struct Shape {
  unsigned bits, out_bits;
  u64 detail;

  i64 extend(u64 value) const { return sign_extend(value, bits); }
};

// Runs `Compute{}(shape, operand...)`, with up to four operands, and cuts its result to size.
template <class Compute> void run_lanewise(Wave &wave, const Op &op) {
  const Shape shape{op.in_bits, op.out_bits, op.detail};
  const u64 mask = low_bits(op.out_bits);
  const auto run = [&](const auto *...operands) {
    wave.assign(op.out[0], [=](size_t lane) {
      return static_cast<u64>(Compute{}(shape, operands[lane]...)) & mask;
    });
  };
  if constexpr (std::is_invocable_v<Compute, Shape, u64>)
    run(wave[op.in[0]]);
  else if constexpr (std::is_invocable_v<Compute, Shape, u64, u64>)
    run(wave[op.in[0]], wave[op.in[1]]);
  else if constexpr (std::is_invocable_v<Compute, Shape, u64, u64, u64>)
    run(wave[op.in[0]], wave[op.in[1]], wave[op.in[2]]);
  else
    run(wave[op.in[0]], wave[op.in[1]], wave[op.in[2]], wave[op.in[3]]);
}

// Takes a lambda that captures nothing.
template <class Compute> Handler lanewise(Compute) { return run_lanewise<Compute>; }

} // namespace runner
