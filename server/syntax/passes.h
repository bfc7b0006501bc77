/* The steps of source_parse(), in order. Private to this folder. */
#pragma once

#include "syntax/source.h"

/* Fills tokens and comments, and the kind, range and operands of each directive. */
void pass_lex(Arena *arena, Source *source);

/* Fills symbols, the links of names, and the lists of tokens. */
void pass_uses(Arena *arena, Source *source);

/* Fills branches, and the parts of each #define. */
void pass_directives(Arena *arena, Source *source);

/* Fills Token.parent, and the links of brackets. */
void pass_links(Arena *arena, Source *source);

void pass_launches(Arena *arena, Source *source);

/* Fills scopes, declarations and functions. */
void pass_declarations(Arena *arena, Source *source);
