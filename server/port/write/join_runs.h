/* Makes one step of undo from a port that was written in several rounds. */
#pragma once

#include "port/write/journal.h"

/*
 * Joins the last two runs below `root`, if both have `time`. A file that someone else changed
 * between them keeps a step of its own. If this fails or is killed, two undos do the work of one.
 */
void journal_join_runs(Arena *arena, Str root, uint64_t time);
