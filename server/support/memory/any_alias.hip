// hipls_any_alias<T> is T, but like char it may be used to access an object of any type.
#ifdef __cplusplus
template <class T> struct hipls_aliasing {
  typedef T __attribute__((may_alias)) type;
};
template <class T> using hipls_any_alias = typename hipls_aliasing<T>::type;
#endif
