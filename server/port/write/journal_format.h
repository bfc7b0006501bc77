/* The bytes of one run in the journal. */
#pragma once

#include "port/write/record.h"

/* Every path must lie below `root`. */
Str journal_encode(Arena *arena, Str root, const JournalRun *run);

/*
 * Reads either format into all but `run->number`, borrowing from `bytes`, which a NUL must follow.
 * NULL on success; else why not, as a phrase.
 */
const char *journal_decode(Arena *arena, Str root, Str bytes, JournalRun *run);
