/* Picks the parser and the checks for a kind of build file. Private. */
#pragma once

#include "buildfiles/script/script.h"

/*
 * Parses any text. `kind` is not BUILD_NONE. The script has its statements but no `cx`, `*source`
 * has the comments, and `*syntax` is for script_check(). All live in `arena`, and borrow `text`.
 */
Script *script_read(Arena *arena, BuildKind kind, Str text, Source **source, const void **syntax);

/* Reports to `script->cx`, which must be set. */
void script_check(Script *script, const void *syntax);
