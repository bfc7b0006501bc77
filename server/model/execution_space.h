/* Whether code runs on the host, on the device or on both. */
#pragma once

#include "model/file_model.h"

/* FunctionFlag, also as the project's macros spell them. `function` is this file's, and not NULL.
 */
unsigned function_flags(FileModel *file, const Function *function);

/* The same for the function or device lambda around a token; 0 in host code and in macros. */
unsigned flags_around(FileModel *file, TokenId id);

static inline bool in_device_code(FileModel *file, TokenId id) {
  return (flags_around(file, id) & (FUNCTION_KERNEL | FUNCTION_DEVICE)) != 0;
}

/* Whether `span` holds nothing but `__host__`, `__device__`, `static` and forms of `inline`. */
bool is_only_qualifiers(const Source *source, Span span);

/* The later branches of one #if are not looked at. */
enum { MOST_ARCH_BRANCHES = 32 };

/* Whether a condition of the #if that has the branch `branch` names __CUDA_ARCH__. */
bool tests_arch(const Source *source, uint32_t branch);
