#include "compiler/worker/libclang.h"

#include "base/out_of_memory.h"
#include "base/path.h"
#include "mappings/releases.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

#include <dlfcn.h>
#include <glob.h>

enum { OLDEST_MAJOR = 14, NEWEST_MAJOR = 40 };

Libclang clang;

Str take_string(Arena *arena, CXString text) {
  Str copy = str_copy(arena, str_from(clang.getCString(text)));
  clang.disposeString(text);
  return copy;
}

static const char *bind_functions(void *library) {
#define BINDING(name) {"clang_" #name, (void *)&clang.name},
  const struct {
    const char *name;
    void *slot;
  } bindings[] = {LIBCLANG_FUNCTIONS(BINDING)},
    optional[] = {{"clang_getCursorUnaryOperatorKind", (void *)&clang.unary.kind},
                  {"clang_getUnaryOperatorKindSpelling", (void *)&clang.unary.spelling},
                  {"clang_getCursorBinaryOperatorKind", (void *)&clang.binary.kind},
                  {"clang_getBinaryOperatorKindSpelling", (void *)&clang.binary.spelling}};
  for (size_t i = 0; i < COUNT_OF(optional); i++) {
    void *address = dlsym(library, optional[i].name);
    memcpy(optional[i].slot, (const void *)&address, sizeof address);
  }
  for (size_t i = 0; i < COUNT_OF(bindings); i++) {
    void *address = dlsym(library, bindings[i].name);
    if (!address) return bindings[i].name;
    memcpy(bindings[i].slot, (const void *)&address, sizeof address);
  }
  return NULL;
}

static Str find_resources(Arena *arena, Str release) {
  Str real = path_folder(file_real_path(arena, clang.path));
  const Str folders[] = {
      path_folder(clang.path), real, path_resolve(arena, real, STR("../lib")),
      path_resolve(arena, real, str_format(arena, "../llvm-%d/lib", clang.major))};
  const Str names[] = {str_format(arena, "%d", clang.major), release};
  for (size_t i = 0; i < COUNT_OF(folders) * COUNT_OF(names); i++) {
    Str folder =
        str_format(arena, "%.*s/clang/%.*s", STR_ARG(folders[i / 2]), STR_ARG(names[i % 2]));
    if (file_info(path_resolve(arena, folder, STR("include/stddef.h"))).type == FILE_REGULAR)
      return folder;
  }
  return STR("");
}

static Str describe_loaded(Arena *arena) {
  clang.version = take_string(arena, clang.getClangVersion());
  size_t at = str_find(clang.version, STR("version "));
  Str number = str_skip(clang.version, at == STR_NPOS ? 0 : at + strlen("version "));
  size_t len = 0;
  while (len < number.len && (is_digit(number.ptr[len]) || number.ptr[len] == '.')) len++;
  clang.major = (int)strtol(number.ptr, NULL, 10);
  if (clang.major < OLDEST_MAJOR)
    return str_format(arena, "%s is older than release %d", clang.path.ptr, OLDEST_MAJOR);
  clang.resources = find_resources(arena, str_slice(number, 0, len));
  if (clang.resources.len) return STR("");
  return str_format(arena, "%s lacks Clang's own headers (libclang-common-%d-dev)", clang.path.ptr,
                    clang.major);
}

/* Throwing std::bad_alloc takes memory too, and without it the loader ends the process its own way.
 */
static void set_new_handler(void *library) {
  typedef void Handler(void);
  Handler *(*set)(Handler *);
  void *address = dlsym(library, "_ZSt15set_new_handlerPFvvE");
  memcpy((void *)&set, (const void *)&address, sizeof address);
  if (set) set(out_of_memory);
}

static Str load(Arena *arena, Str path) {
  void *library = dlopen(path.ptr, RTLD_LAZY | RTLD_LOCAL);
  if (!library) return str_format(arena, "libclang cannot be loaded: %s", dlerror());
  clang.path = path;
  const char *missing = bind_functions(library);
  Str failure = missing ? str_format(arena, "hipls cannot use %s as libclang, since it lacks %s",
                                     path.ptr, missing)
                        : describe_loaded(arena);
  if (failure.len)
    dlclose(library);
  else
    set_new_handler(library);
  return failure;
}

static void add_library_in(Arena *arena, StrVec *paths, Str folder) {
  const char *patterns[] = {"libclang.so*", "libclang-[0-9]*.so*"};
  Str found = STR("");
  VEC_PUSH(arena, &clang.searched, folder);
  for (size_t i = 0; i < COUNT_OF(patterns) && found.len == 0; i++) {
    glob_t matches;
    if (glob(path_resolve(arena, folder, str_from(patterns[i])).ptr, 0, NULL, &matches) == 0)
      found = str_copy(arena, str_from(matches.gl_pathv[0]));
    globfree(&matches);
  }
  if (found.len && !strvec_contains(paths, found)) VEC_PUSH(arena, paths, found);
}

static void add_system_release(Arena *arena, StrVec *paths, int major) {
  add_library_in(arena, paths, str_format(arena, "/usr/lib/llvm-%d/lib", major));
  add_library_in(arena, paths, str_format(arena, "/usr/lib/llvm/%d/lib64", major));
}

/* ROCm's own, else the system's that is nearest to the Clang that came with that ROCm. */
static void add_libraries_for(Arena *arena, StrVec *paths, Str rocm_path) {
  const char *own[] = {"llvm/lib", "lib/llvm/lib", "lib64/rocm/llvm/lib"};
  for (size_t i = 0; i < COUNT_OF(own); i++)
    add_library_in(arena, paths, path_resolve(arena, rocm_path, str_from(own[i])));
  if (file_info(path_resolve(arena, rocm_path, STR("conda-meta"))).type == FILE_FOLDER)
    add_library_in(arena, paths, path_resolve(arena, rocm_path, STR("lib")));
  Version version = rocm_version_in(arena, rocm_path);
  for (int major = (int)rocm_release_for(version)->clang; version && major <= NEWEST_MAJOR; major++)
    add_system_release(arena, paths, major);
}

static StrVec find_libraries(Arena *arena, Str rocm_path) {
  StrVec paths = {0};
  if (rocm_path.len) add_libraries_for(arena, &paths, rocm_path);
  add_library_in(arena, &paths, STR(HIPLS_LLVM_PREFIX "/lib"));
  for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--)
    add_system_release(arena, &paths, major);
  const char *others[] = {"/usr/lib64", "/usr/lib", "/usr/local/lib"};
  for (size_t i = 0; i < COUNT_OF(others); i++) add_library_in(arena, &paths, str_from(others[i]));
  return paths;
}

Str libclang_load(Arena *arena, Str rocm_path) {
  Str named = str_from(getenv("HIPLS_LIBCLANG")), first_failure = STR("");
  if (named.len) return load(arena, str_copy(arena, named));
  StrVec paths = find_libraries(arena, rocm_path);
  VEC_EACH (const Str, path, &paths) {
    Str failure = load(arena, *path);
    if (failure.len == 0) return failure;
    if (first_failure.len == 0) first_failure = failure;
  }
  return first_failure.len ? first_failure : STR("no libclang is installed");
}

static enum CXChildVisitResult find_kind(CXCursor child, CXCursor parent, CXClientData kind) {
  (void)parent;
  return clang.getCursorKind(child) == *(enum CXCursorKind *)kind ? CXChildVisit_Break
                                                                  : CXChildVisit_Continue;
}

bool has_child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
  return clang.visitChildren(cursor, find_kind, &kind) != 0;
}
