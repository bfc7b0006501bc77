/* The table of a file's distinct names. Private to this folder. */
#pragma once

#include "syntax/source.h"

void symbols_init(Arena *arena, Source *source);

/* Borrows `name`. Returns its index in Source.symbols. */
uint32_t symbols_intern(Arena *arena, Source *source, Str name);

/* Gives each of the names its symbol and keyword, and chains it to the use before it. */
void symbols_note_uses(Arena *arena, Source *source, const TokenId *names, size_t count);
