#include "compiler/doctor/rocm_packages.h"

Str rocm_package_of(Str header) {
  static const char *const PACKAGES[][2] = {
      {"hipblas", "libhipblas-dev"},     {"hipblaslt", "libhipblaslt-dev"},
      {"hipcub", "libhipcub-dev"},       {"hipfft", "libhipfft-dev"},
      {"hiprand", "libhiprand-dev"},     {"hipsolver", "libhipsolver-dev"},
      {"hipsparse", "libhipsparse-dev"}, {"miopen", "libmiopen-dev"},
      {"rccl", "librccl-dev"},           {"rocblas", "librocblas-dev"},
      {"rocfft", "librocfft-dev"},       {"rocprim", "librocprim-dev"},
      {"rocrand", "librocrand-dev"},     {"rocsolver", "librocsolver-dev"},
      {"rocsparse", "librocsparse-dev"}, {"roctracer", "libroctx-dev"},
      {"thrust", "librocthrust-dev"},
  };
  Str folder = str_cut(&header, '/');
  for (size_t i = 0; i < COUNT_OF(PACKAGES); i++)
    if (str_is(folder, PACKAGES[i][0])) return str_from(PACKAGES[i][1]);
  return STR("");
}
