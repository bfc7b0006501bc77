/* What the engine reports, and how it offers to fix it. All positions are byte offsets. */
#pragma once

#include "model/options.h"

typedef struct Rule Rule;

/*
 * Replaces `range` by `text`, in which "\n" means the file's line end. If `kept` is not empty,
 * "$0", "$1" and so on stand for those parts of the original, with the other edits inside them
 * applied, and "$$" for a dollar sign.
 */
typedef struct {
  Range range;
  Str text;
  RangeVec kept;
  Str path; /* empty for the analysed file */
} Edit;

typedef enum {
  REQUIRES_MACRO,   /* defined before the first HIP header */
  REQUIRES_RUNTIME, /* the runtime header at the very top, where nvcc has its own */
  REQUIRES_INCLUDE, /* `name` goes between angle brackets */
  REQUIRES_SUPPORT, /* a piece of server/support */
} RequirementKind;

/* What a fix needs elsewhere in the file. Each is written once, however many fixes ask. */
typedef struct {
  RequirementKind kind;
  Str name;
  uint32_t needed_at;
} Requirement;

typedef enum {
  FIX_SAFE,   /* the meaning stays */
  FIX_REVIEW, /* right in the usual case */
} FixKind;

typedef struct {
  FixKind kind;
  Str title;
  Str check; /* of a review fix: what a person should check, on one line */
  VEC(Edit) edits;
  VEC(Requirement) requirements;
  uint32_t group; /* fixes that share a number other than 0 apply together or not at all */
  bool bulk;      /* at most one fix of a finding: the one that a whole port takes */
  /* Right for NVIDIA's build too, so that the header style puts no #if around its edits. */
  bool suits_both_vendors;
} Fix;

typedef struct {
  Range range;
  Str message;
  Str path;      /* empty for the analysed file */
  uint32_t line; /* from 0: in another file, it replaces `range` */
} Related;

typedef struct {
  Range range;
  const Rule *rule;
  Severity severity;
  Str message;
  Str subject;        /* the name that it is about, or empty: "every use of this name" */
  bool is_deprecated; /* LSP's tags */
  bool is_unnecessary;
  VEC(Related) related;
  VEC(Fix *) fixes;
} Finding;

typedef VEC(Finding *) FindingVec;

/* The fix that a whole port would take, or NULL. */
const Fix *finding_bulk_fix(const Finding *self);

/* Whether there is such a fix, and it needs no review. */
bool finding_has_safe_fix(const Finding *self);
