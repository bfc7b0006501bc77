// One value in braces sets only x: in members, with new, through a macro, and from a call.
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#define POINT float3
typedef cufftDoubleComplex Sample;
struct Body {
  float4 spin{1.0f};
  Sample phase;
  Body(double x) : phase{x} {}
};
template <class T> T same(T value) { return value; }
int main() {
  Body body(2);
  POINT *point = new POINT{3.0f};
  float2 first{4.0f}, second{5.0f}, computed{same(6.0f)}, copy{same(make_float2(7, 8))};
  double rest = body.spin.w + body.phase.y + point->z + first.y + second.y + computed.y;
  printf("%g %g %g\n", rest, body.spin.x + body.phase.x + point->x + second.x + computed.x, copy.y);
  return !(rest == 0 && copy.y == 8);
}
