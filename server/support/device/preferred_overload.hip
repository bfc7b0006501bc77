// Of two overloads that match equally well, Clang takes the one that has this attribute.
#if defined(__clang__) && !defined(__NVCC__)
#define HIPLS_PREFERRED __attribute__((enable_if(true, "")))
#else
#define HIPLS_PREFERRED
#endif
