/* A look at a text that is far quicker than a parse, as it makes no tokens. */
#pragma once

#include "base/str.h"

/*
 * Whether `test` holds of any comment or, outside comments, of any `<`, backslash or word that
 * starts with no digit. Words in strings count. It gives up with true at a raw string.
 */
bool words_any(Str text, bool (*test)(void *self, Range word), void *self);
