/* What a file's functions, macros and constants tell their users in other files about lanes. */
#pragma once

#include "rules/context.h"

typedef struct {
  Str name, path;
  unsigned traits; /* Trait */
  bool is_kernel;
  bool is_shim; /* the project's own replacement on AMD for one of CUDA's warp functions */
  bool is_here;
} Export;

typedef VEC(Export) ExportVec;

/* For Rule.add_to_summary. */
void exports_record(SummaryWriter *writer);

/* Those of the analysed file and of the files that it includes, through calls between them. */
ExportVec exports_seen(RuleContext *cx);

/* Whether a branch for AMD gives the constant a value that may be 64. */
bool is_64_on_amd(FileModel *file, Str name);
