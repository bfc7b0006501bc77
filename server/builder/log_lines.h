/* The lines that build tools print, and the places that those name. */
#pragma once

#include "builder/build_model.h"

/* Without colours, carriage returns and NUL bytes. */
Str log_plain_text(Arena *arena, Str output);

/*
 * Takes "path:line" or "path:line:column" from the start of `*rest`, and leaves what follows it.
 * The path is resolved against `folder`. False, changing nothing, if there is no such place.
 */
bool log_take_place(Arena *arena, Str *rest, Str folder, BuildPlace *place);

/* What stands in the first quotes of `text`, be they `…' or '…' or "…"; else empty. */
Str log_quoted(Str text);

/* What follows the first `marker` in `text`. Its pointer is NULL if there is none. */
Str log_after(Str text, const char *marker);

/* Follows make through its folders. `folders` is never empty. False if `line` is about none. */
bool log_follow_folder(Arena *arena, Str line, StrVec *folders);
