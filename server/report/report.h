/* What a port of a tree will take. Nothing here writes a file. */
#pragma once

#include "port/plan.h"

typedef struct Survey Survey;

/*
 * Lives in `arena`, and borrows `tree`. Of `request` it takes `with_review` and `renames` for the
 * diffs, `jobs` and `progress`. NULL if it was cancelled.
 */
Survey *survey_make(Arena *arena, const Tree *tree, const PlanRequest *request);

/* The files that could not be read. */
const ProblemVec *survey_skipped(const Survey *self);

Str report_terminal(Arena *arena, const Survey *survey, bool in_colour);
Str report_json(Arena *arena, const Survey *survey);
Str report_csv(Arena *arena, const Survey *survey);

/* One page that loads nothing. */
Str report_html(Arena *arena, const Survey *survey);
