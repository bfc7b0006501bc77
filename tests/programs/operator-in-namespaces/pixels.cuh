// Operators that a macro writes, with results wider than their operands.
#pragma once
namespace image {
#define PIXEL_OPERATOR(op, Number, Result) \
  __host__ __device__ inline Result##2 operator op(const uchar2 &a, Number s) { \
    return make_##Result##2(a.x op s, a.y op s); \
  }
PIXEL_OPERATOR(*, int, int)
PIXEL_OPERATOR(*, float, float)
PIXEL_OPERATOR(+, int, int)
}
