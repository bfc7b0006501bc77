// Each keeps its argument for one vendor, where #if cannot stand.
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define HIPLS_ON_AMD(...) __VA_ARGS__
#define HIPLS_ON_NVIDIA(...)
#else
#define HIPLS_ON_AMD(...)
#define HIPLS_ON_NVIDIA(...) __VA_ARGS__
#endif
