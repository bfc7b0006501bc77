/* What is known about one file and the files that it includes. It reports nothing. */
#pragma once

#include "model/file_summary.h"
#include "syntax/query.h"

#include <assert.h>

/* A file that the analysed one includes, directly or not. */
typedef struct {
  const FileSummary *summary;
  size_t through;      /* the analysed file's own include that leads there */
  bool is_conditional; /* an #if lies on every way there */
} Included;

typedef VEC(Included) IncludedVec;

/* A use of one of CUDA's names that is not the project's own, nor kept for NVIDIA. */
typedef struct {
  TokenId token; /* of `cub::BlockReduce`, the last */
  const Mapping *row;
} CudaName;

typedef struct {
  const Declared *declared;
  bool is_here;        /* in the analysed file, so that Declared.token can be used */
  bool is_conditional; /* in its file, or on the way there */
} Visible;

typedef VEC(Visible) VisibleVec;

/* Lives in `arena`, and borrows the rest. Queries fill its caches, so one thread uses it at a time.
 */
typedef struct {
  Arena *arena;
  Str path; /* may be empty */
  FileKind kind;
  const Source *source;
  const Options *options;
  ParsedFile parsed;
  const FileSummary *summary;
  const Index *index; /* NULL for a file with no project */

  /* Filled by find_included_files(). */
  const FileSummary **resolved; /* for each of summary->includes: the project's file, or NULL */
  IncludedVec included;

  /* Filled by find_cuda_names(): the code's in order, then the directives'. */
  VEC(CudaName) names;

  /* Private to model/. */
  struct SymbolInfo **symbol_infos;
  Map visible_by_name, constants, other_sources;
  bool *compiler_says_own;
} FileModel;

/*
 * Copies `path`, and borrows `summary` and `index`; only `index` may be NULL. `own_names` are the
 * names that the compiler knows to be the project's. Never returns NULL.
 */
FileModel *file_model_new(Arena *arena, Str path, const ParsedFile *parsed,
                          const FileSummary *summary, const Index *index,
                          const RangeVec *own_names);

/* Each other file of the project that may use the name, parsed once. Slow: for rare cases. */
SourceVec other_sources_with(FileModel *file, Str name);

/* The directive of one of `summary->includes`. Never NULL. */
static inline const Directive *include_directive(const FileModel *file, size_t include) {
  assert(include < file->summary->includes.len);
  return &file->source->directives.items[file->summary->includes.items[include].directive];
}

/* Whether the target may be a ROCm before `version`. */
static inline bool targets_before(const FileModel *file, Version version) {
  return file->options->rocm.version < version;
}
