/* The steps of source_parse(), in order. Private to this folder. */
#pragma once

#include "syntax/source.h"

/* Fills tokens, symbols and comments, and the kind, range and operands of each directive. */
void pass_lex(Arena *arena, Source *source);

/* Fills branches, and the parts of each #define. */
void pass_directives(Arena *arena, Source *source);

/* Fills Token.link, Token.parent and the lists of tokens. False if no launch can be there. */
bool pass_links(Arena *arena, Source *source);

void pass_launches(Arena *arena, Source *source);

/* Fills scopes, declarations and functions. */
void pass_declarations(Arena *arena, Source *source);
