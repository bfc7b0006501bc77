// The calls of cublas.h, which share one handle, and take letters for enumerators and scalars by value.
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hipblas/hipblas.h>
#ifdef __cplusplus
extern "C++" {
#include <type_traits>
struct hipls_blas_state {
  hipblasHandle_t handle;
  hipblasStatus_t error;
};
inline hipls_blas_state &hipls_blas() {
  static hipls_blas_state state;
  return state;
}
inline hipblasStatus_t hipls_blas_init() {
  return hipls_blas().handle ? HIPBLAS_STATUS_SUCCESS : hipblasCreate(&hipls_blas().handle);
}
inline hipblasStatus_t hipls_blas_shutdown() {
  hipblasHandle_t handle = hipls_blas().handle;
  hipls_blas().handle = nullptr;
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t hipls_blas_error() {
  hipblasStatus_t error = hipls_blas().error;
  hipls_blas().error = HIPBLAS_STATUS_SUCCESS;
  return error;
}
inline hipblasStatus_t hipls_blas_set_stream(hipStream_t stream) {
  hipblasStatus_t status = hipls_blas_init();
  return status ? status : hipblasSetStream(hipls_blas().handle, stream);
}
inline hipblasStatus_t hipls_blas_alloc(int count, int size, void **memory) {
  if (count <= 0 || size <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(memory, (size_t)count * size) ? HIPBLAS_STATUS_ALLOC_FAILED : HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t hipls_blas_free(void *memory) {
  return hipFree(memory) ? HIPBLAS_STATUS_INTERNAL_ERROR : HIPBLAS_STATUS_SUCCESS;
}

// Makes a parameter of type P from the argument of cublas.h. A wrong letter gives no enumerator.
template <class P> struct hipls_blas_argument {
  P value;
  template <class A> hipls_blas_argument(const A &given) : value(given) {}
  P get() const { return value; }
};
template <class T> struct hipls_blas_argument<const T *> {
  T scalar;
  const T *array;
  bool is_scalar;
  template <class A>
  hipls_blas_argument(const A &given) : hipls_blas_argument(given, std::is_convertible<A, const T *>()) {}
  hipls_blas_argument(const T *given, std::true_type) : scalar(), array(given), is_scalar(false) {}
  hipls_blas_argument(T given, std::false_type) : scalar(given), array(nullptr), is_scalar(true) {}
  const T *get() const { return is_scalar ? &scalar : array; }
};
#define HIPLS_BLAS_LETTERS(P, choice)                                                              \
  template <> struct hipls_blas_argument<P> {                                                      \
    int letter;                                                                                    \
    hipls_blas_argument(char given) : letter(given | 32) {}                                        \
    P get() const { return choice : P(0); }                                                        \
  };
HIPLS_BLAS_LETTERS(hipblasOperation_t,
                   letter == 'n' ? HIPBLAS_OP_N : letter == 't' ? HIPBLAS_OP_T : letter == 'c' ? HIPBLAS_OP_C)
HIPLS_BLAS_LETTERS(hipblasFillMode_t,
                   letter == 'u' ? HIPBLAS_FILL_MODE_UPPER : letter == 'l' ? HIPBLAS_FILL_MODE_LOWER)
HIPLS_BLAS_LETTERS(hipblasSideMode_t, letter == 'l' ? HIPBLAS_SIDE_LEFT : letter == 'r' ? HIPBLAS_SIDE_RIGHT)
HIPLS_BLAS_LETTERS(hipblasDiagType_t, letter == 'u' ? HIPBLAS_DIAG_UNIT : letter == 'n' ? HIPBLAS_DIAG_NON_UNIT)
#undef HIPLS_BLAS_LETTERS

template <class... P> struct hipls_blas_routine {
  hipblasStatus_t (*routine)(hipblasHandle_t, P...);
  void operator()(hipls_blas_argument<P>... arguments) const {
    hipblasStatus_t status = hipls_blas_init();
    if (!status) status = routine(hipls_blas().handle, arguments.get()...);
    if (status) hipls_blas().error = status;
  }
};
template <class... P>
hipls_blas_routine<P...> hipls_blas_call(hipblasStatus_t (*routine)(hipblasHandle_t, P...)) {
  return {routine};
}

// A dot product, norm, sum or index, which cublas.h returns.
template <class First, class... Rest> struct hipls_blas_last : hipls_blas_last<Rest...> {};
template <class T> struct hipls_blas_last<T *> { typedef T type; };
template <class... P> struct hipls_blas_function {
  hipls_blas_routine<P...> routine;
  template <class... A> typename hipls_blas_last<P...>::type operator()(const A &...arguments) const {
    typename hipls_blas_last<P...>::type result = {};
    routine(arguments..., &result);
    return result;
  }
};
template <class... P>
hipls_blas_function<P...> hipls_blas_result(hipblasStatus_t (*routine)(hipblasHandle_t, P...)) {
  return {{routine}};
}
}
#endif
#else
#define hipls_blas_init cublasInit
#define hipls_blas_shutdown cublasShutdown
#define hipls_blas_error cublasGetError
#define hipls_blas_set_stream cublasSetKernelStream
#define hipls_blas_alloc cublasAlloc
#define hipls_blas_free cublasFree
#define hipls_blas_call(routine) routine
#define hipls_blas_result(routine) routine
#endif
