/*
 * Ports that an editor applies. It decides the encoding and the line ends that reach the disk, and
 * its user may decline some edits, so such a port is recognised by its edits and not by a hash.
 */
#pragma once

#include "port/write/record.h"

/* Decoded, with no byte-order mark, and with LF for CRLF. */
Str editor_plain_text(Arena *arena, Str bytes);

/* `text` with the byte-order mark and the kind of line ends that `model` has. */
Str editor_text_like(Arena *arena, Str text, Str model);

/* Whether it has bytes or line ends that an editor would not keep. */
bool text_is_raw(Str bytes);

/* Whether an editor that holds `buffer` has nothing to save to a file with these `bytes`. */
bool editor_text_is_saved(Arena *arena, Str buffer, Str bytes);

/* For `patch`, which has edits, of the editor's `text` of `path`. It reads the file, and copies. */
Record editor_record(Arena *arena, Str path, Str text, const Patch *patch);

/*
 * Whether `present`, a buffer or a file's bytes, is the record's original with some or none of its
 * edits. If so, it sets `original` to what takes them back, and marks them in `is_applied`, which
 * has room for each edit or is NULL.
 */
bool editor_find_edits(Arena *arena, const Record *record, Str present, Str *original,
                       bool *is_applied);
