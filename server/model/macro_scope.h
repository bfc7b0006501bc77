/* A name in a macro's body means what it means where the macro is used. */
#pragma once

#include "model/file_model.h"

typedef enum {
  SHADOWED_NEVER,
  SHADOWED_SOMETIMES,
  SHADOWED_ALWAYS,
} Shadowing;

/*
 * Whether a local or a member of that name is visible at the uses of the macro whose body holds
 * the token `name`. Other files are read only for a name of a variable, such as warpSize.
 */
Shadowing shadowing_in_macro(FileModel *file, TokenId name);

/* Whether a local or a member called `name` is visible at the token `place`, which is code. */
bool is_shadowed_at(FileModel *file, Str name, TokenId place);
