// about: cuSOLVER ignores the leading dimension in a size query; hipSOLVER checks it, and fails
// warns: cusolverDnSgeqrf_bufferSize(h, 100, 2, a, 2, room)
// quiet: cusolverDnDgeqrf_bufferSize(h, 100, 2, b, 100, room)

#include <cusolverDn.h>

cusolverStatus_t sloppy(cusolverDnHandle_t h, float *a, int *room) { return cusolverDnSgeqrf_bufferSize(h, 100, 2, a, 2, room); }

cusolverStatus_t careful(cusolverDnHandle_t h, double *b, int *room) { return cusolverDnDgeqrf_bufferSize(h, 100, 2, b, 100, room); }
