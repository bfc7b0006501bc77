/* What the user chose, as far as the engine cares. */
#pragma once

#include "mappings/gpus.h"
#include "mappings/mappings.h"

/* What renaming alone would give. The values are LSP's. */
typedef enum {
  SEVERITY_OFF = 0,         /* not shown, though its fix still serves a port */
  SEVERITY_ERROR = 1,       /* does not compile */
  SEVERITY_WARNING = 2,     /* compiles, but may compute or behave differently */
  SEVERITY_INFORMATION = 3, /* a plain rename or include */
  SEVERITY_HINT = 4,        /* optional polish */
} Severity;

/* A static string, such as "error". */
const char *severity_name(Severity severity);

typedef struct {
  RocmTarget rocm;
  StrVec gpus;       /* "gfx90a"; never empty */
  StrVec build_gpus; /* the same as build files name them, where "native" may stand for some */
  StrVec defines;    /* "NAME" or "NAME=VALUE" */
  StrVec only_rules, skipped_rules;
  Severity rename_severity; /* of the findings that would be SEVERITY_INFORMATION */
  const MappingTable *mappings;
  bool header_style; /* `--style header`: the tree keeps CUDA's names, and builds with nvcc too */
} Options;

/* ROCm 6.2 and later, on gfx90a and gfx1100, with every rule. */
Options options_default(Arena *arena);

/* Whether the port may run on wavefronts of `lanes` lanes, which is 32 or 64. */
bool options_target_lanes(const Options *self, unsigned lanes);

/* The first of the GPUs that lacks `trait`; else empty. */
Str options_gpu_without(const Options *self, GpuTrait trait);

/* Whether the port must suit `version` or a later ROCm. */
static inline bool options_may_target(const Options *self, Version version) {
  return self->rocm.and_later || self->rocm.version >= version;
}

/* For messages: "ROCm 6.4". */
Str options_rocm_name(Arena *arena, const Options *self);

/* Whether a -D defines `name`. `value` may be NULL. */
bool options_define(const Options *self, Str name, Str *value);
