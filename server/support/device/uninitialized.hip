// Holds a __shared__ object without running its constructor, which nvcc does not run either.
#if defined(__HIP__) || defined(__CUDACC__)
template <class T> union hipls_uninitialized {
  T value;
  __attribute__((device)) hipls_uninitialized() {}
  __attribute__((device)) ~hipls_uninitialized() {}
};
#endif
