/* What `--out` last made of each file in its folder, by which it tells its files from the user's.
 */
#pragma once

#include "base/map.h"
#include "port/write/fingerprint.h"

#define OUT_MANIFEST ".hipls-written"

/* A path below the folder, to its Fingerprint*. It borrows from `text`, and skips damaged lines. */
Map out_manifest_parse(Arena *arena, Str text);

/* Sorted, so that the same files give the same text. */
Str out_manifest_text(Arena *arena, const Map *manifest);
