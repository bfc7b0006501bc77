// Loads and stores that pass by the compute unit's own cache, so that other blocks see them.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <int Size> struct hipls_word { typedef unsigned long long type; };
template <> struct hipls_word<4> { typedef unsigned type; };
template <> struct hipls_word<2> { typedef unsigned short type; };
template <> struct hipls_word<1> { typedef unsigned char type; };
template <class T, int Scope> struct hipls_coherent {
  typedef T type;
  typedef typename hipls_word<alignof(T)>::type Word;
  enum { count = sizeof(T) / sizeof(Word) };
  static __device__ T load(const T *from) {
    Word words[count];
    for (int i = 0; i < count; i++) words[i] = __hip_atomic_load((const Word *)from + i, __ATOMIC_RELAXED, Scope);
    T value;
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
  }
  static __device__ void store(T *to, T value) {
    Word words[count];
    __builtin_memcpy(words, (const void *)&value, sizeof value);
    for (int i = 0; i < count; i++) __hip_atomic_store((Word *)to + i, words[i], __ATOMIC_RELAXED, Scope);
  }
};
template <class T> __device__ inline T hipls_ldcg(const T *from) {
  return hipls_coherent<T, __HIP_MEMORY_SCOPE_AGENT>::load(from);
}
template <class T> __device__ inline T hipls_ldcv(const T *from) {
  return hipls_coherent<T, __HIP_MEMORY_SCOPE_SYSTEM>::load(from);
}
template <class T> __device__ inline void hipls_stcg(T *to, typename hipls_coherent<T, 0>::type value) {
  hipls_coherent<T, __HIP_MEMORY_SCOPE_AGENT>::store(to, value);
}
template <class T> __device__ inline void hipls_stwt(T *to, typename hipls_coherent<T, 0>::type value) {
  hipls_coherent<T, __HIP_MEMORY_SCOPE_SYSTEM>::store(to, value);
}
#elif defined(__CUDACC__)
#define hipls_ldcg __ldcg
#define hipls_ldcv __ldcv
#define hipls_stcg __stcg
#define hipls_stwt __stwt
#endif
