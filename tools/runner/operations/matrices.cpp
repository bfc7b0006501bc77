// The matrix instructions for half and bfloat16 in the shape 16x16x16, with the layouts of AMD's
// instruction set manuals. The operands are A, B and C, and D = A * B + C.
#include "machine/dispatch.h"
#include "operations/formats.h"
#include "operations/operations.h"

namespace runner {

namespace {

constexpr unsigned side = 16;

// In every layout, `lane % 16` is the row of A, and the column of B, C and D.
struct Layout {
  unsigned lanes, factors, sums;                 // the last two count a lane's elements
  unsigned (*row)(unsigned group, unsigned sum); // of C and D; `group` is `lane / 16`
};

constexpr Layout cdna = {64, 4, 4, [](unsigned group, unsigned sum) { return group * 4 + sum; }};
constexpr Layout rdna3 = {32, 16, 8, [](unsigned group, unsigned sum) { return sum * 2 + group; }};
constexpr Layout rdna4 = {32, 8, 8, [](unsigned group, unsigned sum) { return group * 8 + sum; }};

const Layout &layout_of(const Wave &wave, const Op &op) {
  constexpr size_t mfma_controls = 3;
  for (const Layout *layout : {&cdna, &rdna3, &rdna4}) {
    const size_t count = 2 * layout->factors + layout->sums;
    if (wave.lanes != layout->lanes || op.in.size() != count + (layout == &cdna) * mfma_controls)
      continue;
    for (size_t i = count; i < op.in.size(); i++)
      if (wave.uniform(op.in[i]))
        wave.fail(Failure::lack, "needs a broadcast mode of MFMA that the runner lacks");
    return *layout;
  }
  wave.fail(Failure::lack, "needs a form of a matrix instruction that the runner lacks");
}

template <class Format> void multiply(Wave &wave, const Op &op) {
  const Layout &layout = layout_of(wave, op);
  // The hardware reads and writes every lane, so it would overwrite the registers of inactive ones.
  if (wave.exec != low_bits(wave.lanes))
    wave.fail(Failure::trap, "runs a matrix instruction while some lanes are inactive");
  const bool flushes = wave.dispatch.device.gpu.arch.starts_with("gfx90a");
  constexpr u64 exponent = low_bits(Format::bits - 1) & ~low_bits(Format::fraction_bits);

  // On RDNA 3 each half of the wavefront has all of A and B, and computes from its own copy.
  // rocWMMA relies on that: it gives the halves different orders of k.
  const auto copy_of = [&](unsigned lane) { return layout.factors == side ? lane / side : 0; };
  float factors[2][2][side][side];
  for (unsigned which = 0; which < 2; which++)
    for (unsigned lane = 0; lane < wave.lanes; lane++)
      for (unsigned i = 0; i < layout.factors; i++) {
        const u64 raw = wave[op.in[which * layout.factors + i]][lane];
        factors[copy_of(lane)][which][lane % side][(lane / side * layout.factors + i) % side] =
            flushes && !(raw & exponent) ? 0 : Format::read(raw);
      }
  for (unsigned i = 0; i < layout.sums; i++)
    wave.assign(op.out[i], [&](unsigned lane) {
      double sum = Single::read(wave[op.in[2 * layout.factors + i]][lane]);
      const auto &[a, b] = factors[copy_of(lane)];
      const float *row = a[layout.row(lane / side, i)], *column = b[lane % side];
      for (unsigned k = 0; k < side; k++) sum += static_cast<double>(row[k]) * column[k];
      return Single::write(sum);
    });
}

} // namespace

Operations matrix_operations() {
  return {
      {"llvm.amdgcn.mfma.f32.16x16x16f16", whole(multiply<Half>)},
      {"llvm.amdgcn.mfma.f32.16x16x16bf16.1k", whole(multiply<Bfloat>)},
      {"llvm.amdgcn.wmma.f32.16x16x16.f16", whole(multiply<Half>)},
      {"llvm.amdgcn.wmma.f32.16x16x16.bf16", whole(multiply<Bfloat>)},
  };
}

} // namespace runner
