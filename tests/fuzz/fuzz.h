/* What the fuzz targets share. */
#pragma once

#include "engine/choose_fixes.h"

#include <jansson.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Names the broken invariant, and aborts. */
_Noreturn void fuzz_fail(const char *file, int line, const char *invariant);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* Like REQUIRE(str_eq(a, b)), but shows where the two part. */
void require_same(const char *invariant, Str a, Str b);

/* Each finding has a rule, a message, and ranges and fixes that lie in `text`. */
void require_sound_finding(const Finding *finding, Str text);

/* The edits are in order and in `text`; other bytes stay, and the position map finds them again. */
Str apply_checked(Arena *arena, const Patch *patch, Str text);

/* A folder of this process's own, which goes when it exits. */
Str fuzz_folder(void);
void fuzz_empty_folder(void);

/* Whether no text in `value`, which may be NULL, could be a path that leads out of that folder. */
bool stays_in_folder(const json_t *value);

/* Makes `name` in that folder hold `text`, and returns its path. */
Str fuzz_write(Arena *arena, const char *name, Str text);
