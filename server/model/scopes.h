/* Which namespaces and classes a name is looked up in. */
#pragma once

#include "model/file_model.h"

/*
 * Whether a plain name at the token `use` sees the members of the namespace or class `scope`: from
 * inside it, from one of its methods, or from a class that derives from it. As in C++, a base that
 * depends on a template parameter is not looked into.
 */
bool is_in_scope(FileModel *file, TokenId use, Str scope);
