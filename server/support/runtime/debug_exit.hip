// CUB's check of a status, which ends the program on an error.
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <stdlib.h>
#define HIPLS_DEBUG_EXIT(...) if (HipcubDebug((__VA_ARGS__))) { exit(1); }
#else
#define HIPLS_DEBUG_EXIT CubDebugExit
#endif
