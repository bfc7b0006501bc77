/* A text that a client edits, and the conversion between its byte offsets and the client's
 * positions. */
#pragma once

#include "base/arena.h"

/* What a column counts. A byte that is not UTF-8 counts as one in each. */
typedef enum { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32 } Encoding;

typedef struct {
  uint32_t line, character;
} Position;

typedef struct Text Text;

/* Copies `bytes`. A text must stay under 4 GiB. */
Text *text_new(Str bytes, Encoding encoding);
void text_free(Text *self);

/* Borrowed: valid until the next text_replace(). */
Str text_bytes(const Text *self);
/* `range` must lie within the text. Copies `bytes`, which must not point into it. */
void text_replace(Text *self, Range range, Str bytes);

/*
 * The bytes as they are now, for any thread. They are copied only if the text is edited meanwhile.
 * Release each result of text_share() once; shared_text_release() takes NULL.
 */
typedef struct SharedText SharedText;
SharedText *text_share(Text *self);
Str shared_text_bytes(const SharedText *self);
SharedText *shared_text_retain(SharedText *self);
void shared_text_release(SharedText *self);

/* Its cost does not grow with the length of the line. */
Position text_position(Text *self, uint32_t offset);

/*
 * A column past the end of its line means that end, and the line after the last means the end of
 * the text. False, with the nearest offset, for any later line and for half a surrogate pair.
 */
bool text_offset(Text *self, Position position, uint32_t *offset);
