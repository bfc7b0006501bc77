/* Findings as the command line prints them. Lines and columns start at 1; columns count bytes. */
#pragma once

#include "base/lines.h"
#include "base/strbuf.h"
#include "edits/finding.h"

#include <jansson.h>

typedef struct {
  uint32_t line, column;
} Place;

/* `offset` must lie within the text of `lines`, or at its end. */
Place place_of(const Lines *lines, uint32_t offset);

/* "file:line:column: severity: message [code]" and a line end. */
void list_as_text(StrBuf *out, Str file, Place place, const Finding *finding);
void list_in_colour(StrBuf *out, Str file, Place place, const Finding *finding);

/* "safe" or "review" for the fix that a whole port would take; else NULL. */
const char *finding_fix_name(const Finding *finding);

/* A new reference to the object that `check --format json` prints. */
json_t *finding_json(Arena *arena, Str file, const Lines *lines, const Finding *finding);

/* A new reference. Bytes that are not UTF-8 become U+FFFD. */
json_t *text_json(Arena *arena, Str text);

/* Appends `value` on one line, and releases it. */
void list_json(StrBuf *out, json_t *value);
