#include "project/toolchain/rocm.h"

#include "base/path.h"
#include "mappings/releases.h"
#include "project/files/files.h"
#include "project/toolchain/programs.h"

#include <stdlib.h>

bool is_rocm_folder(Arena *arena, Str folder) {
  return file_info(path_resolve(arena, folder, STR("include/hip"))).type == FILE_FOLDER;
}

static Str if_rocm(Arena *arena, Str folder) {
  return folder.len && is_rocm_folder(arena, folder) ? folder : STR("");
}

static Str folder_in_variable(Arena *arena, const char *name) {
  Str value = str_from(getenv(name));
  return value.len ? path_resolve(arena, current_folder(arena), value) : STR("");
}

static Str below(Arena *arena, Str folder, const char *path) {
  return folder.len ? path_resolve(arena, folder, str_from(path)) : STR("");
}

static int compare_newest_first(const void *a, const void *b) {
  return strverscmp(((const Str *)b)->ptr, ((const Str *)a)->ptr);
}

/* The paths in `folder` whose names have `prefix`, the highest version number first. */
static StrVec versioned_folders(Arena *arena, Str folder, Str prefix) {
  FolderEntryVec entries = {0};
  StrVec paths = {0};
  if (folder.len == 0 || folder_list(arena, folder, &entries) < 0) return paths;
  VEC_EACH (const FolderEntry, entry, &entries)
    if (str_starts_with(entry->name, prefix))
      VEC_PUSH(arena, &paths, path_resolve(arena, folder, entry->name));
  VEC_SORT(&paths, compare_newest_first);
  return paths;
}

static Str newest_in(Arena *arena, Str folder, Str prefix) {
  StrVec paths = versioned_folders(arena, folder, prefix);
  VEC_EACH (const Str, path, &paths)
    if (is_rocm_folder(arena, *path)) return *path;
  return STR("");
}

/* AMD's Python wheels. The devel wheel has the libraries' headers too, and the core wheel HIP's. */
static Str wheels_in(Arena *arena, Str prefix) {
  const char *wheels[] = {"site-packages/_rocm_sdk_devel", "site-packages/_rocm_sdk_core"};
  StrVec pythons = versioned_folders(arena, below(arena, prefix, "lib"), STR("python3"));
  VEC_EACH (const Str, python, &pythons)
    for (size_t i = 0; i < COUNT_OF(wheels); i++) {
      Str found = if_rocm(arena, below(arena, *python, wheels[i]));
      if (found.len) return found;
    }
  return STR("");
}

/* A prefix holds ROCm itself, as conda's does; or in a folder for each release; or as wheels. */
static Str rocm_in_prefix(Arena *arena, Str prefix) {
  Str found = if_rocm(arena, prefix);
  if (found.len == 0) found = newest_in(arena, prefix, STR("core-"));
  return found.len ? found : wheels_in(arena, prefix);
}

static Str rocm_of_hipcc(Arena *arena) {
  Str hipcc = program_find(arena, "hipcc");
  if (hipcc.len == 0) return hipcc;
  /* The link first: /usr/bin/hipcc may lead to /opt/rocm while /usr has an older HIP. */
  Str real = path_folder(file_real_path(arena, hipcc));
  Str found = rocm_in_prefix(arena, below(arena, real, ".."));
  return found.len ? found : rocm_in_prefix(arena, below(arena, path_folder(hipcc), ".."));
}

/* Where hipls-fetch-headers unpacks them. */
static Str fetched_headers(Arena *arena, Str home) {
  Str data = str_from(getenv("XDG_DATA_HOME"));
  return below(arena, path_is_absolute(data) ? data : below(arena, home, ".local/share"),
               "hipls/rocm");
}

Str rocm_find(Arena *arena) {
  const char *named[] = {"ROCM_PATH", "ROCM_HOME", "HIP_PATH"};
  const char *environments[] = {"VIRTUAL_ENV", "CONDA_PREFIX"};
  Str found = STR(""), home = folder_in_variable(arena, "HOME");
  for (size_t i = 0; i < COUNT_OF(named) && found.len == 0; i++)
    found = rocm_in_prefix(arena, folder_in_variable(arena, named[i]));
  if (found.len == 0) found = rocm_of_hipcc(arena);
  for (size_t i = 0; i < COUNT_OF(environments) && found.len == 0; i++)
    found = rocm_in_prefix(arena, folder_in_variable(arena, environments[i]));
  if (found.len == 0) found = rocm_in_prefix(arena, STR("/opt/rocm"));
  if (found.len == 0) found = newest_in(arena, STR("/opt"), STR("rocm-"));
  if (found.len == 0) found = wheels_in(arena, below(arena, home, ".local"));
  if (found.len == 0) found = if_rocm(arena, STR("/usr"));
  return found.len ? found : if_rocm(arena, fetched_headers(arena, home));
}

static long defined_number(Arena *arena, Str header, const char *product, const char *part) {
  Str definition = str_format(arena, "define %s_VERSION_%s", product, part);
  size_t at = str_find(header, definition);
  return at == STR_NPOS ? -1 : strtol(header.ptr + at + definition.len, NULL, 10);
}

static Version defined_version(Arena *arena, Str folder, const char *path, const char *product) {
  Str header;
  if (file_read(arena, path_resolve(arena, folder, str_from(path)), &header) < 0) return 0;
  long major = defined_number(arena, header, product, "MAJOR");
  long minor = defined_number(arena, header, product, "MINOR");
  return major > 0 && major < 100 && minor >= 0 && minor < 100 ? VERSION(major, minor) : 0;
}

Version rocm_version_in(Arena *arena, Str folder) {
  Version hip = defined_version(arena, folder, "include/hip/hip_version.h", "HIP");
  Version least = rocm_version_of_hip(hip);
  /* While the numbers agree HIP's decides, as distributions mix the packages of several releases.
   */
  if (least == hip) return hip;
  Version rocm = defined_version(arena, folder, "include/rocm-core/rocm_version.h", "ROCM");
  return rocm > least ? rocm : least;
}

Str rocm_trusted(Arena *arena, const json_t *flags, Str configured) {
  Str named = str_from(json_string_value(json_object_get(flags, "rocmPath")));
  if (named.len) return named;
  return str_starts_with(configured, STR("/opt/rocm")) ? configured : rocm_find(arena);
}
