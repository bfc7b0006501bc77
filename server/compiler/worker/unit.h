/* The one translation unit that a worker holds. pool/request.c writes the requests. */
#pragma once

#include "compiler/pool/parse_input.h"
#include "compiler/worker/file_trace.h"
#include "compiler/worker/libclang.h"
#include "protocol/json_read.h"
#include "protocol/json_writer.h"

/* What Clang reads before the first line of every HIP file. */
#define HIP_WRAPPER_HEADER "__clang_hip_runtime_wrapper.h"

typedef struct {
  Str text, folder; /* these four as in PrefixLayer */
  bool reads_project;
  VEC(PrefixPiece) pieces;

  /* Set by layers_prepare(). */
  Str source; /* the path under which Clang read `text` */
  Str file;   /* the precompiled header */
  Str answer; /* what answer_diagnostics() gave for it, as JSON text */
} PrecompiledLayer;

Str layer_source(Arena *arena, Str folder, uint64_t key);
bool is_layer_source(Str path);

typedef struct {
  Arena arena; /* for what the first request fixes */
  CXIndex index;
  Str path;
  StrVec arguments;
  StrVec layer_arguments; /* the same, without forced includes */
  bool is_hip, is_kept;
  unsigned options;

  Str cache_folder;   /* may be empty */
  uint64_t toolchain; /* see toolchain_digest() */
  VEC(PrecompiledLayer) layers;
  size_t layers_in_use; /* by `parsed` */

  struct CXUnsavedFile *files; /* on the heap, as are their names and texts */
  unsigned file_count;
  Map digests; /* of those at the last cold parse, by path and by the stamp of the file on disk */
  FileTrace trace; /* of the cold parses */
  CXTranslationUnit parsed;
  bool is_stale;
} Unit;

/* Takes a request's list of files. A file that comes without its text is as it was. */
void unit_replace_files(Unit *self, const json_t *list);

/* Sets `digests`, before a cold parse. */
void unit_index_files(Unit *self);

/* NULL unless `path` is among the request's files. */
const struct CXUnsavedFile *unit_file(const Unit *self, Str path);

/* Whether `path` leads to one of the request's files, also through links or "..". */
bool unit_holds(const Unit *self, Str path);

/* The digest of that file's text; for any other path, its dependency_state(). */
uint64_t unit_state(const Unit *self, Str path);

/* The list of pool/dependencies.h for the parse, without the request's files. Empty if unknown. */
Str unit_dependencies(Arena *arena, const Unit *self);

typedef VEC(const char *) Words;

/* The arguments that start a parse on top of `layer`, or from nothing if that is NULL. */
Words unit_opening_words(Arena *arena, const Unit *self, const PrecompiledLayer *layer);

CXCursor unit_cursor_at(const Unit *self, Str path, unsigned offset);

/* The members "file", "start" and "end"; nothing for a place in no file. */
void put_location(JsonWriter *out, CXSourceLocation location, size_t len);
void put_extent(JsonWriter *out, CXSourceRange extent);
