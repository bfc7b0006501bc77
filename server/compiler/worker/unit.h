/* The one translation unit that a worker holds. pool/request.c writes the requests. */
#pragma once

#include "compiler/worker/precompiled.h"
#include "protocol/json_read.h"
#include "protocol/json_writer.h"

typedef struct {
  Arena arena; /* for what the first request fixes */
  CXIndex index;
  Str path;
  StrVec arguments;
  Opening opening;
  bool is_hip;
  unsigned options;

  struct CXUnsavedFile *files; /* on the heap, as are their names and texts */
  unsigned file_count;
  CXTranslationUnit parsed;
  bool is_stale;
} Unit;

/* Takes the files of a request; from the first one, also the path and the flags. */
void unit_update(Unit *self, const json_t *params);

/* Brings `parsed` up to date. False if libclang gives no unit at all. */
bool unit_parse(Unit *self);

/* NULL unless `path` is among the request's files. */
const struct CXUnsavedFile *unit_file(const Unit *self, Str path);

CXCursor unit_cursor_at(const Unit *self, Str path, unsigned offset);

/* The members "file", "start" and "end"; nothing for a place in no file. */
void put_location(JsonWriter *out, CXSourceLocation location, size_t len);
void put_extent(JsonWriter *out, CXSourceRange extent);
