/* The steps of source_parse(), in order. Private to this folder. */
#pragma once

#include "syntax/source.h"

/* Fills tokens, symbols and comments, and the kind, range and operands of each directive. */
void pass_lex(Arena *arena, Source *source);

/* Fills branches, and the parts of each #define. */
void pass_directives(Arena *arena, Source *source);

/* Fills Token.link and Token.parent. */
void pass_links(Arena *arena, Source *source);

void pass_launches(Arena *arena, Source *source);

/* Fills scopes, declarations and functions. */
void pass_declarations(Arena *arena, Source *source);

void symbols_init(Arena *arena, Source *source);

/* Borrows `name`. Returns its index in Source.symbols. */
uint32_t symbols_intern(Arena *arena, Source *source, Str name);
