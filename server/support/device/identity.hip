// A function object that gives back its argument.
#if defined(__HIP__) || defined(__CUDACC__)
struct hipls_identity {
  template <class T> __attribute__((host, device)) constexpr T operator()(T value) const { return value; }
};
#endif
