/* What a header's summary keeps of its device functions, so that other files can follow calls. */
#pragma once

#include "model/file_model.h"

/* A short function that has a loop counts as a caller of this, as it may be a wait. */
#define SHORT_LOOP "while"

/* For Rule.add_to_summary. */
void header_calls_record(SummaryWriter *writer);

typedef struct {
  Str name;
  const FileSummary *header;
  bool is_kernel;
} HeaderCaller;

typedef VEC(HeaderCaller) HeaderCallerVec;

/* The functions and macros of the included files that use `name` directly. */
HeaderCallerVec header_callers_of(FileModel *file, Str name);

/* The whole text of each short definition of the function or macro in the included files. */
StrVec header_definitions_of(FileModel *file, Str name);

/* The set of the space-separated `seeds` and of all that leads to one, here or in a header. */
Map names_that_reach(FileModel *file, const char *seeds);
