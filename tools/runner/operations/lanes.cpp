// Operations across the lanes of a wavefront, as AMD's instruction set manuals describe them.
#include "operations/lanewise.h"

namespace runner {

namespace {

constexpr int no_lane = -1;

// A permutation reads 0 from a lane that is not active.
u64 offered(const Wave &wave, Register number, unsigned lane) {
  return wave.is_active(lane) ? wave[number][lane] : 0;
}

void ballot(Wave &wave, const Op &op) {
  wave.fill(op.out[0], wave.where(op.in[0]) & low_bits(op.out_bits));
}

void inverse_ballot(Wave &wave, const Op &op) {
  const Mask mask = wave.uniform(op.in[0]);
  wave.assign(op.out[0], [=](size_t lane) { return mask >> lane & 1; });
}

// Counts the set bits that stand for earlier lanes, in the half of a mask that begins at `first`.
template <unsigned first> void count_earlier(Wave &wave, const Op &op) {
  const u64 *mask = wave[op.in[0]], *sum = wave[op.in[1]];
  wave.assign(op.out[0], [=](size_t lane) {
    return static_cast<u32>(sum[lane] + std::popcount(mask[lane] << first & low_bits(lane)));
  });
}

void read_first_lane(Wave &wave, const Op &op) { wave.fill(op.out[0], wave.uniform(op.in[0])); }

// It reads an inactive lane too, and finds whatever the register last held.
void read_lane(Wave &wave, const Op &op) {
  wave.fill(op.out[0], wave[op.in[0]][wave.uniform(op.in[1]) % wave.lanes]);
}

void write_lane(Wave &wave, const Op &op) {
  const u64 value = wave.uniform(op.in[0]), chosen = wave.uniform(op.in[1]) % wave.lanes;
  wave.assign(op.out[0],
              [&](size_t lane) { return lane == chosen ? value : wave[op.in[2]][lane]; });
}

void pull(Wave &wave, const Op &op) {
  wave.assign(op.out[0], [&](size_t lane) {
    return offered(wave, op.in[1], wave[op.in[0]][lane] / 4 & (wave.lanes - 1));
  });
}

void push(Wave &wave, const Op &op) {
  u64 received[64] = {};
  wave.each_lane([&](unsigned lane) {
    received[wave[op.in[0]][lane] / 4 % wave.lanes] = wave[op.in[1]][lane];
  });
  wave.assign(op.out[0], [&](size_t lane) { return received[lane]; });
}

unsigned within_quad(unsigned lane, u64 selectors) {
  return (lane & ~3U) | (selectors >> (lane % 4 * 2) & 3);
}

void swizzle(Wave &wave, const Op &op) {
  const u64 pattern = wave.uniform(op.in[1]);
  if (pattern >= 0xc000)
    wave.fail(Failure::lack, "needs a mode of ds_swizzle that the runner lacks");
  wave.assign(op.out[0], [&](unsigned lane) {
    const unsigned by_bits =
        (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
    return offered(wave, op.in[0], pattern & 0x8000 ? within_quad(lane, pattern) : by_bits);
  });
}

int dpp_source(const Wave &wave, int lane, int control) {
  const int row = lane & ~15, column = lane & 15, count = control & 15;
  if (control < 0x100) return static_cast<int>(within_quad(lane, control));
  switch (control & ~15) {
  case 0x100: return column + count < 16 ? lane + count : no_lane; // row_shl
  case 0x110: return column >= count ? lane - count : no_lane;     // row_shr
  case 0x120: return row | ((column - count) & 15);                // row_ror
  case 0x150: return row | count;                                  // row_share, row_newbcast
  case 0x160: return lane ^ count;                                 // row_xmask
  default: break;
  }
  switch (control) {
  case 0x130: return lane < 63 ? lane + 1 : no_lane; // wave_shl
  case 0x134: return (lane + 1) & 63;                // wave_rol
  case 0x138: return lane - 1;                       // wave_shr
  case 0x13c: return (lane - 1) & 63;                // wave_ror
  case 0x140: return lane ^ 15;                      // row_mirror
  case 0x141: return lane ^ 7;                       // row_half_mirror
  case 0x142: return row - 1;                        // row_bcast:15
  case 0x143: return lane >= 32 ? 31 : no_lane;      // row_bcast:31
  default: wave.fail(Failure::lack, "needs a mode of DPP that the runner lacks");
  }
}

// The operands from `source` on are the value, the control, masks of rows and of banks, and whether
// a lane with nothing to read gets 0. Lanes that get nothing keep the first operand.
template <int source> void dpp(Wave &wave, const Op &op) {
  const auto control = static_cast<int>(wave.uniform(op.in[source + 1]));
  const u64 rows = wave.uniform(op.in[source + 2]), banks = wave.uniform(op.in[source + 3]);
  const bool reads_zero = wave.uniform(op.in[source + 4]);
  wave.assign(op.out[0], [&](unsigned lane) {
    const u64 old = wave[op.in[0]][lane];
    if (!(rows >> lane / 16 & banks >> lane / 4 % 4 & 1)) return old;
    const int from = dpp_source(wave, static_cast<int>(lane), control);
    return from != no_lane && wave.is_active(from) ? wave[op.in[source]][from]
           : reads_zero                            ? 0
                                                   : old;
  });
}

void dpp8(Wave &wave, const Op &op) {
  const u64 selectors = wave.uniform(op.in[1]);
  wave.assign(op.out[0], [&](unsigned lane) {
    return offered(wave, op.in[0], (lane & ~7U) | (selectors >> (lane % 8 * 3) & 7));
  });
}

// Within a row of 16 lanes, or with `other_row` set to 16, from its neighbour.
template <unsigned other_row> void permute_row(Wave &wave, const Op &op) {
  const u64 selectors = wave.uniform(op.in[2]) | wave.uniform(op.in[3]) << 32;
  const bool reads_inactive = wave.uniform(op.in[4]), reads_zero = wave.uniform(op.in[5]);
  wave.assign(op.out[0], [&](unsigned lane) {
    const unsigned from = ((lane & ~15U) ^ other_row) | (selectors >> (lane % 16 * 4) & 15);
    if (reads_inactive || wave.is_active(from)) return wave[op.in[1]][from];
    return reads_zero ? 0 : wave[op.in[0]][lane];
  });
}

} // namespace

Operations lane_operations() {
  return {
      {"llvm.amdgcn.ballot", ballot},
      {"llvm.amdgcn.inverse.ballot", inverse_ballot},
      {"llvm.amdgcn.mbcnt.lo", count_earlier<0>},
      {"llvm.amdgcn.mbcnt.hi", count_earlier<32>},
      {"llvm.amdgcn.readfirstlane", read_first_lane},
      {"llvm.amdgcn.readlane", read_lane},
      {"llvm.amdgcn.writelane", write_lane},
      {"llvm.amdgcn.ds.bpermute", pull},
      {"llvm.amdgcn.ds.permute", push},
      {"llvm.amdgcn.ds.swizzle", swizzle},
      {"llvm.amdgcn.mov.dpp", dpp<0>},
      {"llvm.amdgcn.update.dpp", dpp<1>},
      {"llvm.amdgcn.mov.dpp8", dpp8},
      {"llvm.amdgcn.permlane16", permute_row<0>},
      {"llvm.amdgcn.permlanex16", permute_row<16>},
  };
}

} // namespace runner
