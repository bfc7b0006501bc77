#pragma once
#ifdef SINGLE
typedef float Real;
typedef float2 Wave;
#else
typedef double Real;
typedef double2 Wave;
#endif
namespace image {
// Only the first element is scaled.
__host__ __device__ inline Wave operator*(Wave z, Real k) { z.x *= k; return z; }
__host__ __device__ inline Wave &operator-=(Wave &z, const Real &r) { z.x -= r; return z; }
}
namespace {
__host__ __device__ inline bool operator==(Wave z, Real r) { return z.x == r && z.y == 0; }
}
__host__ __device__ inline void operator*=(Wave &a, Wave b) { a = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
template <class Number> __host__ __device__ void operator/=(Wave &a, Number n) { a.y /= n; }
