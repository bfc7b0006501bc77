/* A file, ported in memory. Counted references, which any thread may release. */
#pragma once

#include "base/lines.h"
#include "engine/choose_fixes.h"
#include "project/project.h"

#include <stdatomic.h>

/* What the compiler's errors have added to a file's port: findings, each with a bulk fix. */
typedef struct {
  uint64_t text_digest; /* of the original that they are for */
  FindingVec findings;
} FileRepairs;

typedef struct {
  Str path, text, ported;
  uint64_t text_digest, ported_digest;
  const Analysis *analysis;
  Patch patch;
  PositionMap map;
  FindingVec remaining; /* what the port leaves */
  Lines lines;          /* of `text` */
  RangeVec own_names;
  const FileRepairs *repairs;
  bool uses_gpu;

  /* Private. */
  Arena arena;
  atomic_uint references;
} PortedFile;

/* Copies its arguments, but borrows the project's settings and `repairs`, which may be NULL. */
PortedFile *ported_file_new(Project *project, Str path, Str text, RangeVec own_names,
                            const FileRepairs *repairs, bool with_review);
PortedFile *ported_file_retain(PortedFile *self);
void ported_file_release(PortedFile *self);

static inline const Source *ported_file_source(const PortedFile *self) {
  return self->analysis->source;
}

/* The token of the original that an offset of the port comes from; else at most one character. */
Range ported_file_token_at(const PortedFile *self, uint32_t ported_offset);

/* The very token of the original that the byte at an offset of the port is, or was renamed from;
 * else 0. */
TokenId ported_file_origin_of(const PortedFile *self, uint32_t ported_offset);

/* The range of the original that became `ported`. False if an edit lies across one of its ends. */
bool ported_file_range_back(const PortedFile *self, Range ported, Range *original);
