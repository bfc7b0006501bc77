/* Turns a plan's changes into writes to the files themselves. */
#pragma once

#include "port/plan.h"
#include "port/write/transaction.h"

/* The file that a write to `path` would reach, with no link on the way; empty if there is none. */
Str real_target(Arena *arena, Str path);

/* Appends to `writes`, which borrow from `changes`. Two names of one file give one write. */
void in_place_writes(Arena *arena, const ChangeVec *changes, bool with_backups,
                     FileWriteVec *writes);
