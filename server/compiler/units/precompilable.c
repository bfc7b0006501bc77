#include "compiler/units/precompilable.h"

static bool contains_any(Str text, const char *const *needles, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (str_contains(text, str_from(needles[i]))) return true;
  return false;
}

/* A bracket where an expression begins, unless it opens an attribute. */
static bool may_have_lambda(Str text) {
  for (size_t at = 1; at + 1 < text.len; at++) {
    if (text.ptr[at] != '[' || text.ptr[at + 1] == '[') continue;
    Str before = str_trim(str_slice(text, 0, at));
    if (str_ends_with(before, STR("return")) ||
        (before.len && str_find_char(STR("=(,{};\\"), before.ptr[before.len - 1]) != STR_NPOS))
      return true;
  }
  return false;
}

bool is_toolchain_header(Str path) {
  const char *folders[] = {"/c++/", "/include/hip", "/include/roc", "/include/thrust/"};
  return contains_any(path, folders, COUNT_OF(folders));
}

bool can_precompile(Str text, bool is_hip, bool is_projects) {
  /*
   * In a function for both sides, as a constexpr function and a lambda are too, Clang holds an
   * error back until the function is used on the wrong side. A precompiled header drops such
   * errors.
   */
  const char *both_sides[] = {"__host__", "__device__", "HOST_DEVICE", "constexpr", "force_cuda"};
  /* It drops these stacks too, and a file in memory that is only asked about leaves no trace. */
  const char *lost[] = {"push_macro", "clang attribute", "__has_include", "include_next",
                        "__BASE_FILE__"};
  if (is_hip && contains_any(text, both_sides, COUNT_OF(both_sides))) return false;
  /* The C library's comments and macros would pass for lambdas. */
  return !is_projects ||
         !(contains_any(text, lost, COUNT_OF(lost)) || (is_hip && may_have_lambda(text)));
}
