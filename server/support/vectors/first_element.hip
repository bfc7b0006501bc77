#include "device/host_device.hip"
// What `Vector{value}` means in CUDA: a number sets x alone, and anything else is converted.
#if defined(__cplusplus)
template <class Vector, class Value, int = 1 / !__is_class(Value)> HIPLS_HOST_DEVICE inline Vector hipls_initial(Value x) {
  Vector vector = {};
  vector.x = x;
  return vector;
}
template <class Vector> HIPLS_HOST_DEVICE constexpr Vector hipls_initial(const Vector &whole) { return whole; }
#endif
