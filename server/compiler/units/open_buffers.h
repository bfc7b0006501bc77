/* An editor's open files at one moment, for work on another thread. */
#pragma once

#include "project/project.h"
#include "protocol/text.h"

/* Start zeroed. */
typedef struct {
  Arena arena;
  StrVec paths;
  Map texts; /* SharedText, by path */
} Buffers;

/* Shares `text` as it is now, and copies `path`. A path that is there already keeps its text. */
void buffers_add(Buffers *self, Str path, Text *text);
void buffers_release(Buffers *self);

/* Another reference to the same texts. Any thread may call it. */
Buffers buffers_share(const Buffers *self);

/* Has `project` read these in place of the files, and of `earlier`, which may be NULL. */
void buffers_lend(const Buffers *self, const Buffers *earlier, Project *project);
