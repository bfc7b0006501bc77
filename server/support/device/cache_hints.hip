// Loads and stores whose cache hint changes only their speed.
#if defined(__HIP__) || defined(__CUDACC__)
template <class T> struct hipls_stored { typedef T type; };
template <class T> __attribute__((device)) inline T hipls_load(const T *from) { return *from; }
template <class T> __attribute__((device)) inline void
hipls_store(T *to, typename hipls_stored<T>::type value) { *to = value; }
#endif
