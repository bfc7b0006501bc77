/* Finds the project's declarations of a name, in a file and in those that it includes. */
#pragma once

#include "model/file_model.h"

/* Chains of macros and constants are followed no further. */
enum { DEEPEST_EXPANSION = 16 };

/*
 * The declarations outside functions: this file's first, then those of the files that it includes.
 * The result is cached under `name`, which must last as long as the model. Do not change it.
 */
VisibleVec lookup_declared(FileModel *file, Str name);

/* The macro's definition, if all that are visible agree; else NULL. */
const Declared *macro_named(FileModel *file, Str name);

/* Whether some visible definition of the macro leads to one of the space-separated `words`. */
bool macro_mentions(FileModel *file, Str name, const char *words);

/* Whether this file or one that it includes says `using namespace …name`. */
bool uses_namespace(const FileModel *file, Str name);
