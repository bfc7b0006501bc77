/* Reads and validates the settings. */
#pragma once

#include "project/settings/settings.h"

/*
 * The defaults, then `root`/.hipls.json, then `overrides` (an object, or NULL), in which null
 * values count as unset. Relative paths start at `root`, which is absolute. Never fails: a value
 * that is not valid is left out, and listed in `problems`. No value holds a line break or a NUL,
 * and the GPUs and the header folder are safe to write into a build file and an #include.
 */
Settings *settings_load(Arena *arena, Str root, const json_t *overrides);

/* Sentences to tell the user once, if the target is newer than all that hipls knows; else empty. */
Str settings_newer_rocm_notice(Arena *arena, const Settings *self);
