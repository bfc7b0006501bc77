/* A file, ported in memory. Counted references, which any thread may release. */
#pragma once

#include "base/lines.h"
#include "engine/patch.h"
#include "project/project.h"

#include <stdatomic.h>

typedef struct {
  Str path, text, ported;
  uint64_t text_digest, ported_digest;
  const Analysis *analysis;
  Patch patch;
  PositionMap map;
  FindingVec remaining; /* what the port leaves */
  Lines lines;          /* of `text` */
  RangeVec own_names;
  bool uses_gpu;

  /* Private. */
  Arena arena;
  atomic_uint references;
} Draft;

/* Copies its arguments, but borrows the project's settings until it is released. */
Draft *draft_new(Project *project, Str path, Str text, RangeVec own_names, bool with_review);
Draft *draft_retain(Draft *self);
void draft_release(Draft *self);

static inline const Source *draft_source(const Draft *self) { return self->analysis->source; }

/* The token of the original that stands for an offset of the port; else at most one character. */
Range draft_token_at(const Draft *self, uint32_t ported_offset);

/* The range of the original that became `ported`. False if an edit lies across one of its ends. */
bool draft_range_back(const Draft *self, Range ported, Range *original);
