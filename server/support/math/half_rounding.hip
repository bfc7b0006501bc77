#include "device/host_device.hip"
// Rounds toward zero, down or up to a number that __float2half then converts exactly.
#if defined(__cplusplus)
#include <math.h>
template <int Direction> HIPLS_HOST_DEVICE inline float hipls_round_to_half(double x) {
  if (!(fabs(x) < INFINITY) || x == 0) return (float)x;
  int exponent = ilogb(x);
  double step = ldexp(1.0, (exponent < -14 ? -14 : exponent) - 10);
  bool is_outward = Direction * x > 0;
  double size = (is_outward ? ceil(fabs(x) / step) : floor(fabs(x) / step)) * step;
  return (float)copysign(size > 65504 && !is_outward ? 65504 : size, x);
}
#define hipls_round_to_half_rz hipls_round_to_half<0>
#define hipls_round_to_half_rd hipls_round_to_half<-1>
#define hipls_round_to_half_ru hipls_round_to_half<1>
#endif
