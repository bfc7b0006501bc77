#include "libcudacxx/std_base.hip"
// Complex numbers for host and device, aligned as libcu++'s are. Results that are not finite may differ from its.
#if defined(HIPLS_OWN_STD)
#include <cmath>
#include <complex>
#include <limits>
namespace hipls_types {
template <class T> struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  constexpr complex(const T &re = T(), const T &im = T()) : re_(re), im_(im) {}
  template <class Given, typename std::enable_if<(sizeof(Given) <= sizeof(T)), int>::type = 0>
  constexpr complex(const complex<Given> &z) : re_(z.real()), im_(z.imag()) {}
  template <class Given, typename std::enable_if<(sizeof(Given) > sizeof(T)), int>::type = 0>
  explicit constexpr complex(const complex<Given> &z) : re_(T(z.real())), im_(T(z.imag())) {}
  template <class Given> constexpr complex(const std::complex<Given> &z) : re_(T(z.real())), im_(T(z.imag())) {}
  constexpr operator std::complex<T>() const { return {re_, im_}; }
  template <class Given> HIPLS_CONSTEXPR complex &operator=(const complex<Given> &z) { return *this = complex(z); }
  constexpr T real() const { return re_; }
  constexpr T imag() const { return im_; }
  HIPLS_CONSTEXPR void real(T re) { re_ = re; }
  HIPLS_CONSTEXPR void imag(T im) { im_ = im; }
  HIPLS_CONSTEXPR complex &operator+=(const T &x) { return *this = *this + x; }
  HIPLS_CONSTEXPR complex &operator-=(const T &x) { return *this = *this - x; }
  HIPLS_CONSTEXPR complex &operator*=(const T &x) { return *this = *this * x; }
  HIPLS_CONSTEXPR complex &operator/=(const T &x) { return *this = *this / x; }
  template <class Given> HIPLS_CONSTEXPR complex &operator+=(const complex<Given> &z) {
    return *this = *this + complex(z);
  }
  template <class Given> HIPLS_CONSTEXPR complex &operator-=(const complex<Given> &z) {
    return *this = *this - complex(z);
  }
  template <class Given> HIPLS_CONSTEXPR complex &operator*=(const complex<Given> &z) {
    return *this = *this * complex(z);
  }
  template <class Given> HIPLS_BOTH complex &operator/=(const complex<Given> &z) { return *this = *this / complex(z); }

private:
  T re_, im_;
};

#define HIPLS_Z const complex<T> &
#define HIPLS_GIVES(Result) template <class T> HIPLS_BOTH Result
#define HIPLS_OPERATOR(op, One, Two, re, im)                                                                           \
  template <class T> constexpr complex<T> operator op(One a, Two b) { return complex<T>(re, im); }
HIPLS_OPERATOR(+, HIPLS_Z, HIPLS_Z, a.real() + b.real(), a.imag() + b.imag())
HIPLS_OPERATOR(+, HIPLS_Z, const T &, a.real() + b, a.imag())
HIPLS_OPERATOR(+, const T &, HIPLS_Z, a + b.real(), b.imag())
HIPLS_OPERATOR(-, HIPLS_Z, HIPLS_Z, a.real() - b.real(), a.imag() - b.imag())
HIPLS_OPERATOR(-, HIPLS_Z, const T &, a.real() - b, a.imag())
HIPLS_OPERATOR(-, const T &, HIPLS_Z, a - b.real(), -b.imag())
HIPLS_OPERATOR(*, HIPLS_Z, HIPLS_Z, a.real() * b.real() - a.imag() * b.imag(),
               a.real() * b.imag() + a.imag() * b.real())
HIPLS_OPERATOR(*, HIPLS_Z, const T &, a.real() * b, a.imag() * b)
HIPLS_OPERATOR(*, const T &, HIPLS_Z, a *b.real(), a *b.imag())
HIPLS_OPERATOR(/, HIPLS_Z, const T &, a.real() / b, a.imag() / b)
#undef HIPLS_OPERATOR
// Smith's division, which squares nothing that could overflow.
template <class T> HIPLS_CONSTEXPR complex<T> operator/(HIPLS_Z a, HIPLS_Z b) {
  const T c = b.real(), d = b.imag();
  if (d == T(0)) return a / c;
  if ((c < T(0) ? -c : c) >= (d < T(0) ? -d : d)) return a * complex<T>(T(1), -d / c) / (c + d * (d / c));
  return a * complex<T>(c / d, T(-1)) / (c * (c / d) + d);
}
template <class T> HIPLS_CONSTEXPR complex<T> operator/(const T &a, HIPLS_Z b) { return complex<T>(a) / b; }
template <class T> constexpr complex<T> operator+(HIPLS_Z z) { return z; }
template <class T> constexpr complex<T> operator-(HIPLS_Z z) { return {-z.real(), -z.imag()}; }
template <class T> constexpr bool operator==(HIPLS_Z a, HIPLS_Z b) {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class T> constexpr bool operator==(HIPLS_Z a, const T &b) { return a == complex<T>(b); }
template <class T> constexpr bool operator==(const T &a, HIPLS_Z b) { return b == a; }
template <class T> constexpr bool operator!=(HIPLS_Z a, HIPLS_Z b) { return !(a == b); }
template <class T> constexpr bool operator!=(HIPLS_Z a, const T &b) { return !(a == b); }
template <class T> constexpr bool operator!=(const T &a, HIPLS_Z b) { return !(a == b); }
template <class T> std::ostream &operator<<(std::ostream &out, HIPLS_Z z) {
  return out << std::complex<T>(z.real(), z.imag());
}

template <class T> constexpr T real(HIPLS_Z z) { return z.real(); }
template <class T> constexpr T imag(HIPLS_Z z) { return z.imag(); }
template <class T> constexpr T norm(HIPLS_Z z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> constexpr complex<T> conj(HIPLS_Z z) { return {z.real(), -z.imag()}; }
HIPLS_GIVES(T) abs(HIPLS_Z z) { return std::hypot(z.real(), z.imag()); }
HIPLS_GIVES(T) arg(HIPLS_Z z) { return std::atan2(z.imag(), z.real()); }
HIPLS_GIVES(complex<T>) times_i(HIPLS_Z z) { return {-z.imag(), z.real()}; }
HIPLS_GIVES(complex<T>) polar(const T &radius, const T &angle = T()) {
  return {radius * std::cos(angle), angle == T(0) ? angle : radius * std::sin(angle)};
}
HIPLS_GIVES(complex<T>) proj(HIPLS_Z z) {
  if (!std::isinf(z.real()) && !std::isinf(z.imag())) return z;
  return {std::numeric_limits<T>::infinity(), std::copysign(T(0), z.imag())};
}
HIPLS_GIVES(complex<T>) exp(HIPLS_Z z) { return hipls_types::polar(std::exp(z.real()), z.imag()); }
HIPLS_GIVES(complex<T>) log(HIPLS_Z z) { return {std::log(abs(z)), arg(z)}; }
HIPLS_GIVES(complex<T>) log10(HIPLS_Z z) { return log(z) / T(2.302585092994045684); }
HIPLS_GIVES(complex<T>) sqrt(HIPLS_Z z) {
  const T large = std::sqrt(abs(z) / 2 + std::fabs(z.real()) / 2);
  const T small = large == T(0) ? large : std::fabs(z.imag()) / (2 * large);
  return {z.real() < 0 ? small : large, std::copysign(z.real() < 0 ? large : small, z.imag())};
}
template <class T, class Given>
HIPLS_BOTH complex<decltype(T() * Given())> pow(HIPLS_Z base, const complex<Given> &power) {
  typedef complex<decltype(T() * Given())> Wide;
  if (base == T(0)) return Wide(power == Given(0) ? 1 : power.real() > 0 ? 0 : std::numeric_limits<T>::infinity());
  return exp(Wide(power) * log(Wide(base)));
}
template <class T>
using floating = typename std::enable_if<std::is_arithmetic<T>::value,
                                         std::conditional<std::is_integral<T>::value, double, T>>::type::type;
template <class T, class Given>
HIPLS_BOTH complex<decltype(T() * floating<Given>())> pow(HIPLS_Z base, const Given &power) {
  return pow(base, complex<floating<Given>>(power));
}
template <class Given, class T>
HIPLS_BOTH complex<decltype(T() * floating<Given>())> pow(const Given &base, HIPLS_Z power) {
  return pow(complex<floating<Given>>(base), power);
}
HIPLS_GIVES(complex<T>) sinh(HIPLS_Z z) {
  return {std::sinh(z.real()) * std::cos(z.imag()), std::cosh(z.real()) * std::sin(z.imag())};
}
HIPLS_GIVES(complex<T>) cosh(HIPLS_Z z) {
  return {std::cosh(z.real()) * std::cos(z.imag()), std::sinh(z.real()) * std::sin(z.imag())};
}
HIPLS_GIVES(complex<T>) tanh(HIPLS_Z z) {
  return complex<T>(std::tanh(z.real()), std::tan(z.imag())) / complex<T>(1, std::tanh(z.real()) * std::tan(z.imag()));
}
HIPLS_GIVES(complex<T>) sin(HIPLS_Z z) { return -times_i(sinh(times_i(z))); }
HIPLS_GIVES(complex<T>) cos(HIPLS_Z z) { return cosh(times_i(z)); }
HIPLS_GIVES(complex<T>) tan(HIPLS_Z z) { return -times_i(tanh(times_i(z))); }
// Kahan's forms, which are accurate near the branch cuts.
HIPLS_GIVES(complex<T>) asin(HIPLS_Z z) {
  const complex<T> a = sqrt(T(1) - z), b = sqrt(T(1) + z);
  return {std::atan2(z.real(), (a * b).real()), std::asinh((conj(a) * b).imag())};
}
HIPLS_GIVES(complex<T>) acos(HIPLS_Z z) {
  const complex<T> a = sqrt(T(1) - z), b = sqrt(T(1) + z);
  return {2 * std::atan2(a.real(), b.real()), std::asinh((conj(b) * a).imag())};
}
HIPLS_GIVES(complex<T>) acosh(HIPLS_Z z) {
  const complex<T> a = sqrt(z - T(1)), b = sqrt(z + T(1));
  return {std::asinh((conj(a) * b).real()), 2 * std::atan2(a.imag(), b.real())};
}
HIPLS_GIVES(complex<T>) atanh(HIPLS_Z z) {
  const T x = std::fabs(z.real()), y = z.imag();
  return {std::copysign(std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.real()),
          std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}
HIPLS_GIVES(complex<T>) asinh(HIPLS_Z z) { return -times_i(asin(times_i(z))); }
HIPLS_GIVES(complex<T>) atan(HIPLS_Z z) { return -times_i(atanh(times_i(z))); }
#undef HIPLS_GIVES
#undef HIPLS_Z
} // namespace hipls_types

namespace hipls_std {
using hipls_types::complex;
using hipls_types::polar;
#define HIPLS_BOTH_KINDS(name)                                                                                         \
  using std::name;                                                                                                     \
  using hipls_types::name;
HIPLS_BOTH_KINDS(real)
HIPLS_BOTH_KINDS(imag)
HIPLS_BOTH_KINDS(norm)
HIPLS_BOTH_KINDS(conj)
HIPLS_BOTH_KINDS(abs)
HIPLS_BOTH_KINDS(arg)
HIPLS_BOTH_KINDS(proj)
HIPLS_BOTH_KINDS(exp)
HIPLS_BOTH_KINDS(log)
HIPLS_BOTH_KINDS(log10)
HIPLS_BOTH_KINDS(sqrt)
HIPLS_BOTH_KINDS(pow)
HIPLS_BOTH_KINDS(sinh)
HIPLS_BOTH_KINDS(cosh)
HIPLS_BOTH_KINDS(tanh)
HIPLS_BOTH_KINDS(sin)
HIPLS_BOTH_KINDS(cos)
HIPLS_BOTH_KINDS(tan)
HIPLS_BOTH_KINDS(asin)
HIPLS_BOTH_KINDS(acos)
HIPLS_BOTH_KINDS(atan)
HIPLS_BOTH_KINDS(asinh)
HIPLS_BOTH_KINDS(acosh)
HIPLS_BOTH_KINDS(atanh)
#undef HIPLS_BOTH_KINDS
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/complex>
#endif
