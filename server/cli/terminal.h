/* What is only for a person at a terminal: colour, and a line of progress. */
#pragma once

#include "cli/arguments.h"
#include "project/parallel.h"

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };

#define COLOR_FLAG                                                                                 \
  {"--color", FLAG_VALUE, "auto|always|never",                                                     \
   "when to use colour (default: on a terminal, unless NO_COLOR is set)"}

/* By --color, NO_COLOR, and whether `descriptor` is a terminal. */
bool wants_colour(const Invocation *invocation, int descriptor);

/* Start it with the verb. It shows on a terminal alone, and only once a run has taken a while. */
typedef struct {
  const char *verb;
  uint64_t next_update;
  bool is_shown;
} ProgressLine;

/* The result refers to `self`, which must outlive the run. */
Progress progress_line_start(ProgressLine *self);

/* Call it before printing anything else, and at the end. */
void progress_line_clear(ProgressLine *self);
