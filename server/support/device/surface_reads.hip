// Surface reads that return the value.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPLS_SURFACE_READ(name)                                                             \
  template <class T, class... Place> __device__ T hipls_##name(hipSurfaceObject_t surface, Place... place) { \
    T value;                                                                                 \
    name(&value, surface, place...);                                                         \
    return value;                                                                            \
  }
HIPLS_SURFACE_READ(surf2Dread)
HIPLS_SURFACE_READ(surf3Dread)
HIPLS_SURFACE_READ(surf2DLayeredread)
#undef HIPLS_SURFACE_READ
#elif defined(__CUDACC__)
#define hipls_surf2Dread surf2Dread
#define hipls_surf3Dread surf3Dread
#define hipls_surf2DLayeredread surf2DLayeredread
#endif
