/* The two steps for each kind of build file. Private. */
#pragma once

#include "buildfiles/script/script.h"

/* Fills the comments and unbroken ranges of `source`, and `script->statements`. */
typedef const void *ReadFunction(Script *script, Source *source);

/* Reports on what was read. */
typedef void CheckFunction(Script *script, const void *syntax);

ReadFunction cmake_read, make_read, python_read;
CheckFunction cmake_check, make_check, python_check;

/* With its statements and comments read; `cx` is not set. */
Script *script_read(Arena *arena, BuildKind kind, Str text, Source **source, const void **syntax);
