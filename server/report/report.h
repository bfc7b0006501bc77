/* What a port of a tree will take. Nothing here writes a file. */
#pragma once

#include "port/plan.h"
#include "port/unported.h"
#include "protocol/json_writer.h"

typedef struct Survey Survey;

/*
 * Lives in `arena`, and borrows `file_set`. Of `request` it takes `with_review` and `renames` for
 * the diffs, `jobs` and `progress`. NULL if it was cancelled.
 */
Survey *survey_make(Arena *arena, const FileSet *file_set, const PlanRequest *request);

/* The files that could not be read. */
const ProblemVec *survey_skipped(const Survey *self);
const UnportedVec *survey_unported(const Survey *self);

/* Each returns the whole report, in `arena`. */
Str report_terminal(Arena *arena, const Survey *survey, bool in_colour);
Str report_json(Arena *arena, const Survey *survey);
Str report_csv(Arena *arena, const Survey *survey);

/* One page that loads nothing. */
Str report_html(Arena *arena, const Survey *survey);

/* One element of the JSON list "unported", with `name` for the file. */
void put_unported(JsonWriter *out, Str name, const Unported *file);
