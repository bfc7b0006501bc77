/* Tells other people's code from the project's own, by the paths of a tree alone. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/* Someone else's code that is kept in the tree. */
typedef struct {
  Str folder;
  Str name;      /* "CUTLASS", or the folder's name */
  Str successor; /* of one of NVIDIA's libraries: what to use on ROCm; else empty */
  size_t files;
  bool is_ported; /* NVIDIA's libraries are not, unless FileSet.with_vendored says so */
} Vendored;

typedef VEC(Vendored *) VendoredVec;

typedef struct {
  Arena *arena;
  Str top; /* the folder that the user named: nothing at or above it counts as vendored */
  bool with_vendored;
  VendoredVec *found;
  Map by_folder;
} VendorFinder;

/* Call it first, with all the files below `top`, and the folders that have a .git of their own. */
void vendors_survey(VendorFinder *self, const StrVec *files, const StrVec *checkouts);

/* Counts the file for the dependency that it belongs to. NULL for the project's own. */
const Vendored *vendors_claim(VendorFinder *self, Str path);
