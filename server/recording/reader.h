/* Reads a record, which may hold any bytes. */
#pragma once

#include "recording/record.h"

/*
 * Fills `record`, which borrows `bytes`. Returns empty text, or what is wrong as a phrase that
 * follows the file's name: "is cut short: ...".
 */
Str record_parse(Arena *arena, Str bytes, RunRecord *record);
