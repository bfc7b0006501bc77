/* Finds the inline PTX that the branches of a macro's #if hold, include or call. */
#pragma once

#include "buildfiles/script/build_tree.h"

/* A few places, as "a.cu:3, b.h:7", where `macro` switches PTX on; else empty. It reads every file.
 */
Str ptx_enabled_by(Arena *arena, const BuildTree *tree, Str macro);
