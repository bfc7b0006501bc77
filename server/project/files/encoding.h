/* hipls treats text as bytes, in any encoding in which ASCII stands for itself. */
#pragma once

#include "base/arena.h"

bool encoding_is_utf16(Str bytes); /* by its byte-order mark */

/* UTF-16 with a byte-order mark as UTF-8 without one. Any other bytes are returned as they are. */
Str encoding_decode(Arena *arena, Str bytes);

/* file_read(), then encoding_decode(). */
int file_read_text(Arena *arena, Str path, Str *text);

/* Why a decoded text cannot be ported, as a phrase for the user; NULL if it can. */
const char *encoding_refusal(Str text);
