/* What the Python files of a tree mean for the port of its other files. */
#pragma once

#include "port/file_set.h"

/*
 * The set of the names of sources whose text may go to PyTorch's load_inline. That is compiled in
 * another folder, so it cannot include the shared support header.
 */
Map python_inlined_names(Arena *arena, const FileSet *file_set);
