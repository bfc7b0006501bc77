/* The names of vector types such as float2, and the names that stand for them. */
#pragma once

#include "model/file_model.h"

/*
 * Adds to `vectors`, once each, the vector types that `name` is or may be: through the libraries'
 * complex types, and through the project's aliases and macros in any branch of an #if. A type that
 * the project defines for every build is none.
 */
void add_vectors_named(FileModel *file, Str name, StrVec *vectors);

/* The same for a name at the token `place`, which sees its class's aliases too. Empty if it may be
 * anything else. */
StrVec vectors_surely_named(FileModel *file, Str name, TokenId place);
