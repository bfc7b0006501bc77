/* A parsed file beside the mapping table: the start of both a summary and an analysis. */
#pragma once

#include "model/vendor_branches.h"

#define RUNTIME_HEADER "hip/hip_runtime.h"
/* It uses the runtime without including it. */
#define GL_INTEROP_HEADER "hip/hip_gl_interop.h"

typedef enum {
  FILE_DEVICE_UNIT,   /* .cu, .hip, or no name at all */
  FILE_HOST_UNIT,     /* .c, .cpp */
  FILE_DEVICE_HEADER, /* .cuh */
  FILE_HEADER,
} FileKind;

/* By the path's ending alone. */
FileKind file_kind(Str path);

/* Whether the name's ending is that of C, C++, CUDA or HIP. */
bool is_source_path(Str path);

/* "/usr/local/cuda/include/cuda.h" gives "cuda.h". Any other header's name stays as it is. */
Str plain_header_name(Str written);

typedef struct {
  const Source *source;
  const Options *options;
  const VendorBranch *vendor_branches;
  const Mapping **rows;     /* for each symbol, whoever owns it; NULL when it has none */
  VEC(uint32_t) mapped;     /* the symbols that have a row */
  bool has_vendor_branches; /* false spares most files a search for each token */
} ParsedFile;

/* Borrows `source` and `options`; the rest lives in `arena`. */
ParsedFile parsed_file_make(Arena *arena, const Source *source, const Options *options);

/* A copy in the arena; NULL when the table has no row for `name`. */
const Mapping *find_row(Arena *arena, const Options *options, Str name);

/* The row of a name's token, whoever owns the name; NULL when it has none. */
static inline const Mapping *parsed_file_row(const ParsedFile *self, TokenId name) {
  return self->rows[self->source->tokens[name].symbol];
}

/* Of the innermost #if branch at a byte or a token. Never NULL. */
static inline const VendorBranch *vendor_branch_at(const ParsedFile *self, uint32_t offset) {
  return &self->vendor_branches[source_branch_at(self->source, offset)];
}

static inline const VendorBranch *vendor_branch_of(const ParsedFile *self, TokenId id) {
  return vendor_branch_at(self, self->source->tokens[id].start);
}

/* Kept for NVIDIA, or written by hipls. */
static inline bool parsed_file_is_off_limits(const ParsedFile *self, uint32_t offset) {
  if (!self->has_vendor_branches) return false;
  const VendorBranch *vendor_branch = vendor_branch_at(self, offset);
  return vendor_branch->is_for_nvidia || vendor_branch->is_generated;
}

/* Whether HIP has an equivalent under another name. */
static inline bool row_renames(const Mapping *row) {
  return row->hip.len && !str_eq(row->hip, row->cuda);
}

/* `__global__`, `__shared__` and the like. Ends with an empty one. */
extern const Str DEVICE_WORDS[];

/* The earliest of those, or launch, in the code; else 0. */
TokenId parsed_file_first_device_syntax(const ParsedFile *self);
