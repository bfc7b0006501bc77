// The code keeps warps of 32 lanes. A wavefront of 64 lanes holds two of them.
#define HIPLS_WARP_SIZE 32
