// Integer arithmetic. Where LLVM leaves a result open, it is what AMD's instruction gives.
#include "operations/lanewise.h"

#include <algorithm>

namespace runner {

namespace {

using Wide = __int128;

// The hardware reads only the low bits of a shift count. Its narrowest shift has 16 bits.
u64 shift_count(Shape s, u64 count) { return count & (s.bits > 32 ? 63 : s.bits > 16 ? 31 : 15); }

Wide clamp_signed(Wide value, unsigned bits) {
  return std::clamp<Wide>(value, -(Wide{1} << (bits - 1)), low_bits(bits - 1));
}

bool overflows(Shape s, Wide value) { return value != clamp_signed(value, s.bits); }

i64 signed24(u64 value) { return sign_extend(value, 24); }
u64 unsigned24(u64 value) { return value & low_bits(24); }

u64 permute_bytes(Shape, u64 high, u64 low, u64 selectors) {
  const u64 bytes = high << 32 | low;
  u64 result = 0;
  for (unsigned at = 0; at < 32; at += 8) {
    const u64 selector = selectors >> at & 255;
    const bool is_full = selector > 12 || (selector < 12 && bytes >> (selector % 4 * 16 + 15) & 1);
    result |= (selector < 8 ? bytes >> selector * 8 & 255 : is_full ? 255 : 0) << at;
  }
  return result;
}

// Adds the products of the parts of two words to `sum`.
u64 dot(u64 a, bool a_is_signed, u64 b, bool b_is_signed, u64 sum, bool clamps, unsigned width,
        bool is_signed) {
  const auto part = [=](u64 word, bool has_sign) {
    return has_sign ? sign_extend(word, width) : static_cast<i64>(word & low_bits(width));
  };
  Wide total = is_signed ? sign_extend(sum, 32) : static_cast<i64>(sum);
  for (unsigned at = 0; at < 32; at += width)
    total += Wide{part(a >> at, a_is_signed)} * part(b >> at, b_is_signed);
  return !clamps ? total : is_signed ? clamp_signed(total, 32) : std::min<Wide>(total, ~u32{0});
}

template <unsigned width, bool is_signed> Handler packed_dot() {
  return lanewise([](Shape, u64 a, u64 b, u64 sum, u64 clamps) {
    return dot(a, is_signed, b, is_signed, sum, clamps, width, is_signed);
  });
}

template <unsigned width> void mixed_dot(Wave &wave, const Op &op) {
  wave.assign(op.out[0], [&](size_t lane) {
    const auto in = [&](int i) { return wave[op.in[i]][lane]; };
    return static_cast<u32>(dot(in(1), in(0), in(3), in(2), in(4), in(5), width, true));
  });
}

template <bool is_signed> void pair_dot(Wave &wave, const Op &op) {
  wave.assign(op.out[0], [&](size_t lane) {
    const auto in = [&](int i) { return wave[op.in[i]][lane]; };
    return static_cast<u32>(dot(in(0) | in(1) << 16, is_signed, in(2) | in(3) << 16, is_signed,
                                in(4), in(5), 16, is_signed));
  });
}

} // namespace

// The body of an operation on `a`, on `a` and `b`, or on `a`, `b` and `c`, of the shape `s`.
#define OF1(...) lanewise([]([[maybe_unused]] Shape s, u64 a) { return __VA_ARGS__; })
#define OF2(...) lanewise([]([[maybe_unused]] Shape s, u64 a, u64 b) { return __VA_ARGS__; })
#define OF3(...) lanewise([]([[maybe_unused]] Shape s, u64 a, u64 b, u64 c) { return __VA_ARGS__; })

Operations integer_operations() {
  const Handler add = OF2(a + b), subtract = OF2(a - b), multiply = OF2(a * b);
  const Handler both = OF2(a & b);
  return {
      {"add", add},
      {"sub", subtract},
      {"mul", multiply},
      {"udiv", OF2(b ? a / b : ~u64{0})},
      {"urem", OF2(b ? a % b : a)},
      {"sdiv", OF2(b ? Wide{s.extend(a)} / s.extend(b) : -1)},
      {"srem", OF2(b ? Wide{s.extend(a)} % s.extend(b) : a)},
      {"and", both},
      {"or", OF2(a | b)},
      {"xor", OF2(a ^ b)},
      {"shl", OF2(a << shift_count(s, b))},
      {"lshr", OF2(a >> shift_count(s, b))},
      {"ashr", OF2(s.extend(a) >> shift_count(s, b))},
      {"trunc", OF1(a)},
      {"sext", OF1(s.extend(a))},
      {"select", OF3((b & -a) | (c & (a - 1)))},
      {"index", OF2(b + s.extend(a) * s.detail)}, // one term of a getelementptr

      {"icmp.eq", OF2(a == b)},
      {"icmp.ne", OF2(a != b)},
      {"icmp.ult", OF2(a < b)},
      {"icmp.ule", OF2(a <= b)},
      {"icmp.ugt", OF2(a > b)},
      {"icmp.uge", OF2(a >= b)},
      {"icmp.slt", OF2(s.extend(a) < s.extend(b))},
      {"icmp.sle", OF2(s.extend(a) <= s.extend(b))},
      {"icmp.sgt", OF2(s.extend(a) > s.extend(b))},
      {"icmp.sge", OF2(s.extend(a) >= s.extend(b))},
      {"llvm.ucmp", OF2((a > b) - (a < b))},
      {"llvm.scmp", OF2((s.extend(a) > s.extend(b)) - (s.extend(a) < s.extend(b)))},

      {"llvm.abs", OF1(s.extend(a) < 0 ? -a : a)},
      {"llvm.umin", OF2(a < b ? a : b)},
      {"llvm.umax", OF2(a < b ? b : a)},
      {"llvm.smin", OF2(s.extend(a) < s.extend(b) ? a : b)},
      {"llvm.smax", OF2(s.extend(a) < s.extend(b) ? b : a)},
      {"llvm.ptrmask", both},
      {"llvm.ctpop", OF1(std::popcount(a))},
      {"llvm.ctlz", OF2(!a && b ? -1 : static_cast<int>(s.bits - std::bit_width(a)))},
      {"llvm.cttz", OF2(a   ? std::countr_zero(a)
                        : b ? -1
                            : static_cast<int>(s.bits))},
      {"llvm.bswap", OF1(__builtin_bswap64(a) >> (64 - s.bits))},
      {"llvm.bitreverse", OF1(__builtin_bitreverse64(a) >> (64 - s.bits))},
      {"llvm.fshl", OF3(c % s.bits ? a << c % s.bits | b >> (s.bits - c % s.bits) : a)},
      {"llvm.fshr", OF3(c % s.bits ? b >> c % s.bits | a << (s.bits - c % s.bits) : b)},

      {"llvm.uadd.sat", OF2(std::min<Wide>(Wide{a} + b, low_bits(s.bits)))},
      {"llvm.usub.sat", OF2(a > b ? a - b : 0)},
      {"llvm.sadd.sat", OF2(clamp_signed(Wide{s.extend(a)} + s.extend(b), s.bits))},
      {"llvm.ssub.sat", OF2(clamp_signed(Wide{s.extend(a)} - s.extend(b), s.bits))},
      {"llvm.uadd.with.overflow.0", add},
      {"llvm.uadd.with.overflow.1", OF2(Wide{a} + b > low_bits(s.bits))},
      {"llvm.usub.with.overflow.0", subtract},
      {"llvm.usub.with.overflow.1", OF2(a < b)},
      {"llvm.umul.with.overflow.0", multiply},
      {"llvm.umul.with.overflow.1", OF2(b && a > low_bits(s.bits) / b)},
      {"llvm.sadd.with.overflow.0", add},
      {"llvm.sadd.with.overflow.1", OF2(overflows(s, Wide{s.extend(a)} + s.extend(b)))},
      {"llvm.ssub.with.overflow.0", subtract},
      {"llvm.ssub.with.overflow.1", OF2(overflows(s, Wide{s.extend(a)} - s.extend(b)))},
      {"llvm.smul.with.overflow.0", multiply},
      {"llvm.smul.with.overflow.1", OF2(overflows(s, Wide{s.extend(a)} * s.extend(b)))},

      {"llvm.amdgcn.mul.u24", OF2(unsigned24(a) * unsigned24(b))},
      {"llvm.amdgcn.mul.i24", OF2(signed24(a) * signed24(b))},
      {"llvm.amdgcn.mulhi.u24", OF2(unsigned24(a) * unsigned24(b) >> 32)},
      {"llvm.amdgcn.mulhi.i24", OF2(signed24(a) * signed24(b) >> 32)},
      {"llvm.amdgcn.ubfe", OF3(a >> b % s.bits & low_bits(c % s.bits))},
      {"llvm.amdgcn.sbfe",
       OF3(c % s.bits ? sign_extend(s.extend(a) >> b % s.bits, c % s.bits) : 0)},
      {"llvm.amdgcn.alignbyte", OF3((a << 32 | b) >> c % 4 * 8)},
      {"llvm.amdgcn.perm", OF3(permute_bytes(s, a, b, c))},
      {"llvm.amdgcn.sdot2", whole(pair_dot<true>)},
      {"llvm.amdgcn.udot2", whole(pair_dot<false>)},
      {"llvm.amdgcn.sdot4", packed_dot<8, true>()},
      {"llvm.amdgcn.udot4", packed_dot<8, false>()},
      {"llvm.amdgcn.sdot8", packed_dot<4, true>()},
      {"llvm.amdgcn.udot8", packed_dot<4, false>()},
      {"llvm.amdgcn.sudot4", mixed_dot<8>},
      {"llvm.amdgcn.sudot8", mixed_dot<4>},
  };
}

} // namespace runner
