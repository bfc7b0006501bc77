/* A look at a text that is far quicker than a parse, as it makes no tokens. */
#pragma once

#include "base/vec.h"

/*
 * Whether `test` holds of any comment or, outside comments, of any `<`, backslash or word that
 * starts with no digit. Words in strings count. It gives up with true at a raw string.
 */
bool words_any(Str text, bool (*test)(void *self, Range word), void *self);

/* Each run of two or more is_word_char() bytes, in order. Comments and strings count too. */
RangeVec words_all(Arena *arena, Str text);
