/*
 * The flags inside the value of -Xcompiler or -Xlinker. nvcc splits that value at commas, removes
 * its backslashes, and has a shell read the result. So the value is quoted twice where a build runs
 * nvcc through a shell, and once where it passes a list of arguments. Private.
 */
#pragma once

#include "buildfiles/script/command_words.h"

/*
 * What nvcc receives for `written`, which is the value as it is spelt in `word`. With
 * `keeps_dollars` a `$` that the build's shell did not expand stays escaped, as nvcc escapes it for
 * the linker.
 */
Str forwarded_value(const Script *script, const Word *word, Str written, bool keeps_dollars);

/* The flags in such a value, each quoted for a shell. None is empty. */
StrVec forwarded_flags(Arena *arena, Str value);

/* How to write one of those flags in the place of `word`, so that it stays one argument. */
Str forwarded_flag_spelling(const Script *script, const Word *word, Str flag);

/* Whether such a value leaves a quote open, so that its end is in another word, or nowhere. */
bool forwarded_value_is_cut(Arena *arena, Str value);

bool has_quote_or_escape(Str text);
