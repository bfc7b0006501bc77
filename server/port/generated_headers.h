/* The headers that hipls writes for a whole tree: the support code, and the header style's. */
#pragma once

#include "port/plan.h"

/* What the files of one project need. */
typedef struct HeaderNeeds {
  Project *project;
  struct HeaderNeeds *support_owner; /* the first project with the same support header */
  Str support_path;
  Str compat_path; /* empty unless the project is in the header style */
  StrVec supports, entries;
  Map noted;
  bool has_changes;
} HeaderNeeds;

typedef struct {
  Arena *arena;
  const FileSet *file_set;
  const PlanRequest *request;
  Map by_root, by_header; /* HeaderNeeds*; the latter by the path of either header */
} SharedHeaders;

SharedHeaders headers_start(Arena *arena, const FileSet *file_set, const PlanRequest *request);

/* Any thread may read the result's paths. */
HeaderNeeds *headers_for(const SharedHeaders *self, const Project *project);

/* Whether the file is one of these headers, which headers_finish() deals with. */
bool headers_own(const SharedHeaders *self, const FileSetItem *file);

/* Copies what one file needs. */
void headers_note(SharedHeaders *self, const Project *project, const StrVec *supports,
                  const StrVec *entries, bool has_changes);

/* Adds the headers' changes to the plan. */
void headers_finish(SharedHeaders *self, Plan *plan);

/* By its name alone. hipls.cmake counts as one. */
bool is_shared_header(Str path);
