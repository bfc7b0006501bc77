/* A terminal's colours. */
#pragma once

#include "base/strbuf.h"
#include "model/options.h"

typedef enum { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW, CYAN } Colour;

Colour severity_colour(Severity severity);

/* Appends `text`, which may be the user's: its control characters could steer the terminal. */
void add_coloured(StrBuf *out, Colour colour, Str text);

/* `diff` with its added and removed lines in colour. */
Str diff_in_colour(Arena *arena, Str diff);
