#include "port/vendored.h"

#include "base/path.h"
#include "project/files/walk.h"

/* NVIDIA's template libraries. ROCm has its own, and a renamed copy would not work. */
static const struct {
  const char *marker; /* a header that every release has, as it is included */
  const char *word;   /* in the name of its checkout */
  const char *name, *successor;
} LIBRARIES[] = {
    {"cutlass/cutlass.h", "cutlass", "CUTLASS", "Composable Kernel, rocWMMA or hipBLASLt"},
    {"cute/layout.hpp", "cutlass", "CuTe", "Composable Kernel"},
    {"cub/cub.cuh", "cub", "CUB", "hipCUB"},
    {"thrust/version.h", "thrust", "Thrust", "rocThrust"},
    {"cuda/std/__cccl/version.h", "libcudacxx", "libcu++", "libhipcxx"},
    {"nvtx3/nvToolsExt.h", "nvtx", "NVTX", "ROCTx"},
};

static bool is_vendor_folder(Str name) {
  static const char *const NAMES[] = {"third_party", "third-party", "thirdparty",  "3rdparty",
                                      "3rd_party",   "3rd-party",   "external",    "externals",
                                      "extern",      "vendor",      "vendored",    "deps",
                                      "_deps",       "submodules",  "subprojects", "dependencies"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (str_eq_ignoring_case(name, str_from(NAMES[i]))) return true;
  return false;
}

/* "cub", "CUB-1.8.0" and "nvidia_cub", but neither "cubic" nor "cub_kernels". */
static bool is_named_after(Arena *arena, Str folder, const char *word) {
  Str name = path_name(folder);
  char *letters = (char *)str_copy(arena, name).ptr;
  for (size_t i = 0; i < name.len; i++)
    letters[i] = (char)(is_lower(to_lower(letters[i])) ? to_lower(letters[i]) : ' ');
  bool has_word = false;
  for (Str rest = {letters, name.len}; rest.len;) {
    Str part = str_cut(&rest, ' ');
    if (str_is(part, word) || str_is(part, "cccl"))
      has_word = true;
    else if (part.len && !str_in(part, "nvidia main master release src v rc"))
      return false;
  }
  return has_word;
}

/* From the folder of a library's headers to its whole checkout, with the tests and examples. */
static Str checkout_of(Arena *arena, Str headers, const char *word) {
  Str folder = path_folder(headers);
  if (str_is(path_name(folder), "include")) folder = path_folder(folder);
  if (str_is(path_name(folder), "c")) folder = path_folder(folder);
  if (!is_named_after(arena, folder, word)) return headers;
  /* CUB, Thrust and libcu++ now share one. */
  return is_named_after(arena, path_folder(folder), "cccl") ? path_folder(folder) : folder;
}

static Vendored *add(VendorFinder *self, Str folder, Str name, Str successor) {
  Vendored *vendored = ARENA_NEW(self->arena, Vendored);
  *vendored = (Vendored){str_copy(self->arena, folder), str_copy(self->arena, name), successor,
                         .is_ported = self->with_vendored || successor.len == 0};
  map_put(self->arena, &self->by_folder, vendored->folder, vendored);
  return vendored;
}

static void look_for_library(VendorFinder *self, Str path) {
  for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
    Str marker = str_from(LIBRARIES[i].marker);
    if (path.len <= marker.len || !str_ends_with(path, marker) ||
        path.ptr[path.len - marker.len - 1] != '/')
      continue;
    Str headers = str_slice(path, 0, path.len - marker.len + str_find_char(marker, '/'));
    Str folder = checkout_of(self->arena, headers, LIBRARIES[i].word);
    if (folder.len <= self->top.len) continue;
    const Vendored *known = map_get(&self->by_folder, folder);
    if (!known || str_is(known->name, "CuTe"))
      add(self, folder, str_from(LIBRARIES[i].name), str_from(LIBRARIES[i].successor));
  }
}

void vendors_survey(VendorFinder *self, const StrVec *files, const StrVec *checkouts) {
  VEC_EACH (const Str, path, files) look_for_library(self, *path);
  VEC_EACH (const Str, folder, checkouts)
    if (!map_get(&self->by_folder, *folder)) add(self, *folder, path_name(*folder), STR(""));
}

static Vendored *owner_of(VendorFinder *self, Str path) {
  Vendored *outermost = NULL;
  Str unlisted = STR("");
  for (Str folder = path_folder(path), below = folder; folder.len > self->top.len;
       below = folder, folder = path_folder(folder)) {
    Vendored *known = map_get(&self->by_folder, folder);
    if (known && known->successor.len) return known;
    if (known) outermost = known;
    if (is_vendor_folder(path_name(folder))) unlisted = below;
  }
  if (unlisted.len == 0) return outermost;
  Vendored *known = map_get(&self->by_folder, unlisted);
  return known ? known : add(self, unlisted, path_name(unlisted), STR(""));
}

const Vendored *vendors_claim(VendorFinder *self, Str path) {
  Vendored *owner = owner_of(self, path);
  if (owner && owner->files++ == 0) VEC_PUSH(self->arena, self->found, owner);
  return owner;
}
