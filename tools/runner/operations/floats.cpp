// Floating-point arithmetic. AMD's approximate instructions give correctly rounded results here.
#include "operations/formats.h"
#include "operations/lanewise.h"

#include <algorithm>
#include <numbers>

namespace runner {

namespace {

// Runs `Compute{}(format, shape, operand...)` on the operands' bits.
template <class Format, class Compute> struct WithFormat {
  template <class... Raw>
  auto operator()(Shape shape, Raw... raw) const -> decltype(Compute{}(Format{}, shape, raw...)) {
    return Compute{}(Format{}, shape, raw...);
  }
};

template <class Compute> Operation each_format(Compute) {
  return std::array<Handler, 5>{
      nullptr, run_lanewise<WithFormat<Half, Compute>>, run_lanewise<WithFormat<Bfloat, Compute>>,
      run_lanewise<WithFormat<Single, Compute>>, run_lanewise<WithFormat<Dual, Compute>>};
}

template <class F> constexpr u64 sign_bit = u64{1} << (F::bits - 1);

template <class F> u64 exponent_field(u64 raw) { return (raw & ~sign_bit<F>) >> F::fraction_bits; }

// The bit that llvm.is.fpclass and v_cmp_class have for a value.
template <class F> u64 class_of(u64 raw) {
  const u64 exponent = exponent_field<F>(raw), fraction = raw & low_bits(F::fraction_bits);
  const bool is_top = exponent == exponent_field<F>(low_bits(F::bits));
  if (is_top && fraction) return fraction >> (F::fraction_bits - 1) ? 2 : 1;
  const unsigned rank = is_top ? 3 : exponent ? 2 : fraction ? 1 : 0;
  return raw & sign_bit<F> ? 32 >> rank : 64 << rank;
}

template <class F> u64 flush(u64 raw) { return exponent_field<F>(raw) ? raw : raw & sign_bit<F>; }

// The instructions behind AMD's approximations take and give no subnormal floats.
template <class F, class Function> u64 approximate(u64 raw, Function function) {
  if constexpr (std::is_same_v<F, Single>)
    return flush<F>(F::write(function(double{F::read(flush<F>(raw))})));
  else
    return F::write(function(double{F::read(raw)}));
}

template <class F> u64 fused(u64 a, u64 b, u64 c) {
  if constexpr (std::is_same_v<F, Half>)
    return F::write(std::fma(double{F::read(a)}, double{F::read(b)}, double{F::read(c)}));
  else
    return F::write(std::fma(F::read(a), F::read(b), F::read(c)));
}

template <class T> T mantissa(T value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}

template <class T> int exponent(T value) {
  int result = 0;
  std::frexp(value, &result);
  return std::isfinite(value) ? result : 0;
}

template <class F> u64 fraction(u64 raw) {
  const auto value = F::read(raw);
  const u64 result = F::write(value - std::floor(value));
  return F::read(result) == 1 ? result - 1 : result;
}

template <class T> T median(T a, T b, T c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return smaller(smaller(a, b), c);
  return larger(smaller(a, b), smaller(larger(a, b), c));
}

u64 saturate(double value, unsigned bits, bool is_signed) {
  const unsigned magnitude = bits - is_signed;
  const double end = 2 * static_cast<double>(u64{1} << (magnitude ? magnitude - 1 : 0));
  if (value >= end) return low_bits(magnitude);
  if (!is_signed) return value > 0 ? static_cast<u64>(value) : 0;
  return std::isnan(value) ? 0 : static_cast<i64>(std::max(value, -end));
}

// A conversion saturates at 32 bits, also for a narrower type. One to 64 bits is made of two.
u64 to_integer(double value, unsigned bits, bool is_signed) {
  if (bits <= 32) return saturate(value, 32, is_signed);
  const double high = std::floor(std::trunc(value) * 0x1p-32);
  return saturate(high, 32, is_signed) << 32 |
         saturate(std::fma(high, -0x1p32, std::trunc(value)), 32, false);
}

u64 half_towards_zero(float value) {
  const u64 nearest = Half::write(value);
  return nearest - (std::abs(Half::read(nearest)) > std::abs(value));
}

void pack_towards_zero(Wave &wave, const Op &op) {
  for (int i = 0; i < 2; i++)
    wave.assign(op.out[i],
                [&](size_t lane) { return half_towards_zero(Single::read(wave[op.in[i]][lane])); });
}

void half_dot(Wave &wave, const Op &op) {
  wave.assign(op.out[0], [&](size_t lane) {
    const auto in = [&](int i) { return wave[op.in[i]][lane]; };
    const auto half = [&](int i) { return double{Half::read(in(i))}; };
    const double sum = half(0) * half(2) + half(1) * half(3) + Single::read(in(4));
    return Single::write(in(5) ? smaller(larger(sum, 0.0), 1.0) : sum);
  });
}

// v_trig_preop_f64: a segment of 53 bits of 2/pi, scaled to reduce an argument of sin or cos.
u64 segment_of_two_over_pi(u64 raw, u64 segment) {
  static constexpr u64 words[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x6492eea09d1921c,  0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  const auto exponent = static_cast<int>(exponent_field<Dual>(raw));
  const int shift = static_cast<int>(segment % 32) * 53 + std::max(exponent - 1077, 0);
  u64 bits = 0;
  for (int at = shift; at < shift + 53; at++)
    bits = bits << 1 | (at < 1201 ? words[at / 64] >> (63 - at % 64) & 1 : 0);
  return Dual::write(std::ldexp(bits, -53 - shift + (exponent >= 1968 ? 128 : 0)));
}

} // namespace

// The body of an operation on the bits `a`, `b` and `c`, of the format `F` and the shape `s`.
#define OF(parameters, ...)                                                                        \
  each_format([]<class F>(F, [[maybe_unused]] Shape s, UNWRAP parameters) { return __VA_ARGS__; })
#define UNWRAP(...) __VA_ARGS__
#define BITS1(...) OF((u64 a), __VA_ARGS__)
#define BITS2(...) OF((u64 a, u64 b), __VA_ARGS__)
#define BITS3(...) OF((u64 a, u64 b, u64 c), __VA_ARGS__)

// The same operands as numbers.
#define X F::read(a)
#define Y F::read(b)
#define Z F::read(c)
#define NUMBER1(...) BITS1(F::write(__VA_ARGS__))
#define NUMBER2(...) BITS2(F::write(__VA_ARGS__))
#define APPROXIMATE(...) BITS1(approximate<F>(a, [](double x) { return __VA_ARGS__; }))

Operations float_operations() {
  constexpr double turn = 2 * std::numbers::pi;
  const Operation fma = BITS3(fused<F>(a, b, c)), divide = NUMBER2(X / Y);
  const Operation nearest = NUMBER1(std::rint(X)), is_in_class = BITS2((class_of<F>(a) & b) != 0);
  const Operation least = NUMBER2(smaller(X, Y)), most = NUMBER2(larger(X, Y));
  const Operation mantissa_of = NUMBER1(mantissa(X)), exponent_of = BITS1(exponent(X));
  const Operation to_even = BITS1(to_integer(std::rint(X), s.out_bits, true));
  const Operation to_away = BITS1(to_integer(std::round(X), s.out_bits, true));
  return {
      {"fadd", NUMBER2(X + Y)},
      {"fsub", NUMBER2(X - Y)},
      {"fmul", NUMBER2(X * Y)},
      {"fdiv", divide},
      {"frem", NUMBER2(std::fmod(X, Y))},
      {"fneg", BITS1(a ^ sign_bit<F>)},
      {"flush", BITS1(flush<F>(a))}, // a subnormal to zero

      {"fcmp.oeq", BITS2(X == Y)},
      {"fcmp.one", BITS2(X < Y || X > Y)},
      {"fcmp.olt", BITS2(X < Y)},
      {"fcmp.ole", BITS2(X <= Y)},
      {"fcmp.ogt", BITS2(X > Y)},
      {"fcmp.oge", BITS2(X >= Y)},
      {"fcmp.ord", BITS2(!std::isunordered(X, Y))},
      {"fcmp.ueq", BITS2(!(X < Y || X > Y))},
      {"fcmp.une", BITS2(X != Y)},
      {"fcmp.ult", BITS2(!(X >= Y))},
      {"fcmp.ule", BITS2(!(X > Y))},
      {"fcmp.ugt", BITS2(!(X <= Y))},
      {"fcmp.uge", BITS2(!(X < Y))},
      {"fcmp.uno", BITS2(std::isunordered(X, Y))},
      {"llvm.is.fpclass", is_in_class},
      {"llvm.amdgcn.class", is_in_class},

      // The first three go by the kind of their result. "narrow" takes a double.
      {"sitofp", BITS1(F::write(static_cast<typename F::Number>(s.extend(a))))},
      {"uitofp", BITS1(F::write(static_cast<typename F::Number>(a)))},
      {"narrow", BITS1(F::write(Dual::read(a)))},
      {"widen", BITS1(Dual::write(X))},
      {"fptosi", BITS1(to_integer(X, s.out_bits, true))},
      {"fptoui", BITS1(to_integer(X, s.out_bits, false))},
      {"llvm.fptosi.sat", BITS1(saturate(X, s.out_bits, true))},
      {"llvm.fptoui.sat", BITS1(saturate(X, s.out_bits, false))},
      {"llvm.lrint", to_even},
      {"llvm.llrint", to_even},
      {"llvm.lround", to_away},
      {"llvm.llround", to_away},
      {"llvm.amdgcn.cvt.pkrtz", whole(pack_towards_zero)},

      {"llvm.fabs", BITS1(a & ~sign_bit<F>)},
      {"llvm.copysign", BITS2((a & ~sign_bit<F>) | (b & sign_bit<F>))},
      {"llvm.canonicalize", BITS1(std::isnan(X) ? a | u64{1} << (F::fraction_bits - 1) : a)},
      {"llvm.fma", fma},
      {"llvm.fmuladd", fma},
      {"llvm.minnum", least},
      {"llvm.maxnum", most},
      {"llvm.minimumnum", least},
      {"llvm.maximumnum", most},
      {"llvm.minimum", NUMBER2(std::isunordered(X, Y) ? X + Y : smaller(X, Y))},
      {"llvm.maximum", NUMBER2(std::isunordered(X, Y) ? X + Y : larger(X, Y))},
      {"llvm.floor", NUMBER1(std::floor(X))},
      {"llvm.ceil", NUMBER1(std::ceil(X))},
      {"llvm.trunc", NUMBER1(std::trunc(X))},
      {"llvm.round", NUMBER1(std::round(X))},
      {"llvm.rint", nearest},
      {"llvm.nearbyint", nearest},
      {"llvm.roundeven", nearest},
      {"llvm.ldexp", NUMBER2(std::ldexp(X, static_cast<int>(b)))},
      {"llvm.frexp.0", mantissa_of},
      {"llvm.frexp.1", exponent_of},
      {"llvm.sqrt", NUMBER1(std::sqrt(X))},
      {"llvm.exp", NUMBER1(std::exp(X))},
      {"llvm.exp2", NUMBER1(std::exp2(X))},
      {"llvm.exp10", NUMBER1(::exp10(X))},
      {"llvm.log", NUMBER1(std::log(X))},
      {"llvm.log2", NUMBER1(std::log2(X))},
      {"llvm.log10", NUMBER1(std::log10(X))},
      {"llvm.pow", NUMBER2(std::pow(X, Y))},
      {"llvm.sin", NUMBER1(std::sin(X))},
      {"llvm.cos", NUMBER1(std::cos(X))},

      {"llvm.amdgcn.rcp", APPROXIMATE(1 / x)},
      {"llvm.amdgcn.rsq", APPROXIMATE(1 / std::sqrt(x))},
      {"llvm.amdgcn.sqrt", APPROXIMATE(std::sqrt(x))},
      {"llvm.amdgcn.exp2", APPROXIMATE(std::exp2(x))},
      {"llvm.amdgcn.log", APPROXIMATE(std::log2(x))},
      {"llvm.amdgcn.sin", APPROXIMATE(std::sin(x * turn))},
      {"llvm.amdgcn.cos", APPROXIMATE(std::cos(x * turn))},
      {"llvm.amdgcn.fdiv.fast", divide},
      {"llvm.amdgcn.fmad.ftz", BITS3(flush<F>(F::write(F::read(flush<F>(F::write(X * Y))) + Z)))},
      {"llvm.amdgcn.fract", BITS1(fraction<F>(a))},
      {"llvm.amdgcn.frexp.mant", mantissa_of},
      {"llvm.amdgcn.frexp.exp", exponent_of},
      {"llvm.amdgcn.fmed3", BITS3(F::write(median(X, Y, Z)))},
      {"llvm.amdgcn.fdot2", whole(half_dot)},
      {"llvm.amdgcn.trig.preop",
       lanewise([](Shape, u64 a, u64 b) { return segment_of_two_over_pi(a, b); })},
  };
}

} // namespace runner
