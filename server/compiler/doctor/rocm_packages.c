#include "compiler/doctor/rocm_packages.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"
#include "project/toolchain/programs.h"

#define FETCH_HEADERS "hipls-fetch-headers"

typedef struct {
  const char *program, *install;
  const char *hip, *library_prefix, *library_suffix;
  const char *libclang; /* NULL where each release has a package of its own */
} PackageManager;

static const PackageManager MANAGERS[] = {
    {"apt-get", "apt-get install", "libamdhip64-dev", "lib", "-dev", NULL},
    {"dnf", "dnf install", "rocm-hip-devel", "", "-devel", "clang-libs"},
    {"zypper", "zypper install", "rocm-hip-devel", "", "-devel", "clang-devel"},
    {"pacman", "pacman -S", "hip-runtime-amd", "", "", "clang"},
};

static const PackageManager *const APT = &MANAGERS[0];

static const PackageManager *find_manager(Arena *arena) {
  for (size_t i = 0; i < COUNT_OF(MANAGERS); i++)
    if (program_find(arena, MANAGERS[i].program).len) return &MANAGERS[i];
  return NULL;
}

Str rocm_package_of(Str header) {
  static const char *const PACKAGES[][2] = {
      {"hipblas", "libhipblas-dev"},     {"hipblaslt", "libhipblaslt-dev"},
      {"hipcub", "libhipcub-dev"},       {"hipfft", "libhipfft-dev"},
      {"hiprand", "libhiprand-dev"},     {"hipsolver", "libhipsolver-dev"},
      {"hipsparse", "libhipsparse-dev"}, {"hipsparselt", "libhipsparselt-dev"},
      {"miopen", "libmiopen-dev"},       {"rccl", "librccl-dev"},
      {"rocblas", "librocblas-dev"},     {"rocfft", "librocfft-dev"},
      {"rocprim", "librocprim-dev"},     {"rocrand", "librocrand-dev"},
      {"rocsolver", "librocsolver-dev"}, {"rocsparse", "librocsparse-dev"},
      {"roctracer", "libroctx-dev"},     {"rocwmma", "librocwmma-dev"},
      {"thrust", "librocthrust-dev"},
  };
  Str folder = str_cut(&header, '/');
  for (size_t i = 0; i < COUNT_OF(PACKAGES); i++)
    if (str_is(folder, PACKAGES[i][0])) return str_from(PACKAGES[i][1]);
  return STR("");
}

/* It is installed beside hipls, which need not be on $PATH. */
static Str fetch_command(Arena *arena) {
  if (program_find(arena, FETCH_HEADERS).len) return STR(FETCH_HEADERS);
  Str folder = path_folder(file_real_path(arena, STR("/proc/self/exe")));
  return path_resolve(arena, folder, STR(FETCH_HEADERS));
}

static Str list_packages(Arena *arena, const PackageManager *manager, const StrVec *names) {
  StrBuf out = {arena};
  VEC_EACH (const Str, name, names)
    strbuf_format(&out, " %s%s%.*s%s", manager ? manager->library_prefix : "",
                  str_is(*name, "thrust") ? "roc" : "", STR_ARG(*name),
                  manager ? manager->library_suffix : "");
  return strbuf_str(&out);
}

Str command_for_rocm(Arena *arena) {
  const PackageManager *manager = find_manager(arena);
  if (manager == APT)
    return str_format(arena, "run %s, which downloads the headers and needs no root",
                      fetch_command(arena).ptr);
  if (!manager)
    return STR("install the headers of HIP, hipCUB and rocThrust, and set ROCM_PATH to the folder "
               "that holds include/hip");
  StrVec libraries = {0};
  for (Str rest = STR("hipcub thrust hipblas hipfft hiprand"); rest.len;)
    VEC_PUSH(arena, &libraries, str_cut(&rest, ' '));
  return str_format(arena, "%s %s%s", manager->install, manager->hip,
                    list_packages(arena, manager, &libraries).ptr);
}

Str command_for_libraries(Arena *arena, Str rocm_path, const StrVec *names) {
  static const PackageManager AMD_APT = {"apt-get", "apt-get install", "hip-dev", "", "-dev"};
  const PackageManager *manager = find_manager(arena);
  if (manager == APT && str_starts_with(rocm_path, STR("/opt/rocm"))) manager = &AMD_APT;
  return str_format(arena, "%s%s", manager ? manager->install : "install the headers of",
                    list_packages(arena, manager, names).ptr);
}

Str command_for_libclang(Arena *arena, unsigned major) {
  const PackageManager *manager = find_manager(arena);
  if (manager == APT) return str_format(arena, "apt-get install libclang-%u-dev", major);
  return manager ? str_format(arena, "%s %s (Clang %u or later)", manager->install,
                              manager->libclang, major)
                 : str_format(arena, "install libclang %u or later", major);
}
