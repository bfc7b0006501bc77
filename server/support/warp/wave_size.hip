// The lanes of a wavefront, as a constant. It is right in device code only.
#if defined(__GFX8__) || defined(__GFX9__)
#define HIPLS_WAVE_SIZE 64
#else
#define HIPLS_WAVE_SIZE 32
#endif
