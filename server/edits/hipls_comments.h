/* The comments that speak to hipls: `hipls-ignore` and `hipls-review`. */
#pragma once

#include "edits/finding.h"
#include "syntax/source.h"

#define IGNORE_MARK "hipls-ignore"
#define REVIEW_MARK "hipls-review"

typedef struct {
  Range comment;
  Str rest; /* after the mark and its colon */
} Mark;

typedef VEC(Mark) MarkVec;

/* The comments that begin with `mark`, in order. */
MarkVec marks_find(Arena *arena, const Source *source, Str mark);

typedef struct {
  Range range;
  Str codes; /* empty for every rule */
} Silence;

typedef VEC(Silence) SilenceVec;

/* `// hipls-ignore: a, b` covers its own line and the next; a directive counts as one line. */
SilenceVec silences_find(Arena *arena, const Source *source);
/* Whether one of the comments silences the finding. */
bool silences_cover(const SilenceVec *self, const Finding *finding);

/* The backslash that joins the line starting at `line` to the one above; else `line`. */
uint32_t splice_before(Str text, uint32_t line);

/* The start of the nearest line at or above `offset` before which a comment line can go. */
uint32_t comment_line_for(const Source *source, uint32_t offset);

/* The comment that holds `offset`, or NULL. */
const Range *comment_at(const Source *source, uint32_t offset);

/* An edit that puts `// text` on a line of its own above `offset`, indented alike. */
Edit comment_above(Arena *arena, const Source *source, uint32_t offset, Str text);
