/* The base classes that a plain name in a class is looked up in. */
#pragma once

#include "syntax/source.h"

/* The last part of each base's name. As in C++, one that depends on a template parameter is left
 * out. */
TokenVec base_classes(Arena *arena, const Source *source, const Scope *record);

/* The name under which a file's summary has the bases of the class `name`. */
Str base_classes_key(Arena *arena, Str name);
