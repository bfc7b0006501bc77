/* Python files other than setup.py. A port takes in only those that compile GPU code. */
#pragma once

#include "base/path.h"

static inline bool is_python_module(Str path) {
  return str_ends_with(path, STR(".py")) && !str_is(path_name(path), "setup.py");
}

/* Whether the text names CuPy's or PyTorch's ways to compile a kernel at run time. */
bool python_compiles_kernels(Str text);
