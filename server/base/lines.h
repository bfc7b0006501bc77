/* Lines of a text. LF, CRLF and a lone CR each end one, as in LSP. Numbers start at 0. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str text;
  VEC(uint32_t) starts; /* never empty */
} Lines;

Lines lines_index(Arena *arena, Str text);               /* borrows `text` */
uint32_t lines_find(const Lines *self, uint32_t offset); /* the last line, for one past the end */

/* Without its line end. `line` must exist. */
Range lines_range(const Lines *self, uint32_t line);

/* These scan from `offset`, which is at most the length, and need no index. */
uint32_t line_start(Str text, uint32_t offset);
uint32_t line_end(Str text, uint32_t offset); /* before the line end */
uint32_t next_line_start(Str text, uint32_t offset);
Str line_indent(Str text, uint32_t offset);

/* The line end in use at `offset`: that of its line, else of the one before, else LF. */
Str line_ending_at(Str text, uint32_t offset);
