/* Reads the places of a kernel's parameters from the metadata of AMD's device code. */
#pragma once

#include "recorder/core/recorder.h"

/*
 * `image` is a code object or a bundle of them, which may be compressed. Its length may be
 * UNKNOWN_LENGTH. Returns the metadata, which borrows `image` or lives in `arena`; empty if none.
 */
Str code_object_metadata(Arena *arena, Str image);

/* HIP is given the start of an image, and trusts its headers. */
#define UNKNOWN_LENGTH (SIZE_MAX / 4)

/* Fills the kernel's parameters and sets `has_layout`, if the metadata describes `symbol`. */
void read_layout(Arena *arena, Str metadata, const char *symbol, Kernel *kernel);
