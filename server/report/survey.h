/* The figures behind a report, for the files that print them. */
#pragma once

#include "report/listing.h"
#include "report/report.h"

/* What it takes to settle a finding, the most pressing first. */
typedef enum {
  WORK_BLOCKER,   /* does not compile, and has no fix */
  WORK_HAZARD,    /* compiles, may behave differently, and has no fix */
  WORK_REVIEW,    /* has a fix that a person should check */
  WORK_AUTOMATIC, /* `hipls port` fixes it */
  WORK_NOTE,      /* needs nothing, and counts in no share */
  WORK_KINDS,
} Work;

/* The word in JSON and CSV: "blocker". */
const char *work_name(Work work);

typedef struct {
  size_t of[WORK_KINDS];
} Counts;

/* Without the notes. */
size_t counts_total(const Counts *self);

typedef struct {
  Place place;
  Severity severity;
  Work work;
  const char *code;
  Str message, library, subject;
  Str line; /* of the source, perhaps cut short; empty for an automatic one */
} ReportedFinding;

typedef struct {
  Str name; /* relative to the tree's base */
  const Vendored *vendored;
  Counts counts;
  size_t lines;
  VEC(ReportedFinding) entries; /* by position */
  Str hunks;                    /* its diff, from the first "@@" on */
} FileSurvey;

typedef struct {
  Str name;
  Counts counts;
} Group;

typedef VEC(Group *) GroupVec;

/* Findings with one cause, which a person settles together. */
typedef struct {
  const ReportedFinding *first;
  size_t first_file; /* an index into Survey.files */
  size_t count, files, last_file;
} Obstacle;

/* A ROCm release, and the names that call for it. */
typedef struct {
  Version version;
  StrVec names;
} Bound;

struct Survey {
  const FileSet *file_set;
  Str target; /* "ROCm 6.4", "ROCm 6.2 and later" */
  StrVec gpus;
  RocmTarget rocm;
  VEC(FileSurvey *) files; /* those with findings, the most pressing first; vendored ones last */
  ProblemVec skipped;
  UnportedVec unported;
  GroupVec vendored; /* one for each of FileSet.vendored */

  /* All below is of the project's own files alone. */
  size_t file_count, files_with_work, lines;
  Counts counts;
  GroupVec libraries, rules, folders; /* the most pressing first */
  VEC(Obstacle *) obstacles;          /* blockers, then hazards */
  Bound least_rocm;
  Bound gone_from; /* the first release that drops a name in use; 0 if none does */
};

/* In tenths of a percent, rounded down. It is never 100% while a file is skipped or unported. */
unsigned survey_automatic_share(const Survey *self);

/* What that is a share of: "9 findings", or "9 findings and 1 unported file". */
Str survey_share_base(Arena *arena, const Survey *self);

/* Relative to the tree's base. */
Str survey_name(Arena *arena, const Survey *self, Str path);

/* "6.1 (for hipFoo and 2 more)". */
Str bound_text(Arena *arena, const Bound *self);
