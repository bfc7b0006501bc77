// Templates for complex numbers: by a trait, with no constraint, with a number on either side.
#include <cuComplex.h>
#include <stdio.h>
#include <type_traits>
template <class T> struct Complex : std::false_type {};
template <> struct Complex<cuFloatComplex> : std::true_type {};
template <> struct Complex<cuDoubleComplex> : std::true_type {};
#define IF_COMPLEX(C) typename std::enable_if<Complex<C>::value, C>::type
template <class C> __host__ __device__ IF_COMPLEX(C) operator+(C z, float r) { z.x += r; return z; }
template <class R, class C, class = typename std::enable_if<Complex<C>::value && std::is_arithmetic<R>::value>::type>
__host__ __device__ C operator-(R r, const C &z) { C c; c.x = r - z.x; c.y = -z.y; return c; }
template <class C> __host__ __device__ typename std::enable_if<Complex<C>::value>::type operator*=(C &a, const C &b) {
  C c = a;
  a.x = c.x * b.x - c.y * b.y;
  a.y = c.x * b.y + c.y * b.x;
}
namespace field {
template <class C> __host__ __device__ C operator/(C a, C b) { C c; c.x = a.x / b.x; c.y = a.y / b.x; return c; }
inline double quotient() { const double2 a = {6, 8}, b = {2, 4}; return (a / b).y; }
}
int main() {
  float2 z = make_float2(1, 2) + 1;
  double2 w = 1 - make_double2(3, 4);
  const double2 turn = {0, 1};
  w *= turn;
  printf("%g %g %g %g %g\n", z.x, z.y, w.x, w.y, field::quotient());
  return !(z.y == 2 && w.x == 4 && w.y == -2 && field::quotient() == 4);
}
