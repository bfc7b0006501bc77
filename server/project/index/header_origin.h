/* Tells whether a header that is not in the tree may come from somewhere else. */
#pragma once

#include "base/map.h"
#include "project/settings/settings.h"

/* A header of C or C++ themselves, which no file of a project should be taken for. */
bool is_standard_header(Str name);

/* Such a header, or one of a toolkit, the system or a well-known library. */
bool is_external_header(Arena *scratch, Str name);

/* What a project's build may generate. Start it zeroed; it is filled when first asked. */
typedef struct {
  bool has_walked, has_read;
  Map templates; /* the names of templates, up to their first dot */
  StrVec build_files, build_texts;
} BuildOutputs;

/* Finds the templates and build files below `root`, unless it has. All is kept in `arena`. */
void build_outputs_find(Arena *arena, BuildOutputs *self, Str root, const StrVec *excludes,
                        size_t most_entries);

/* Spares it the walk, unless it has made one: `paths` are all the files that a walk met. */
void build_outputs_adopt(Arena *arena, BuildOutputs *self, const StrVec *paths);

/* Whether a file such as config.h.in has the header's name. */
bool build_has_template(const BuildOutputs *self, Str header);

/* The same, or the name is like a generated header's, or a build file mentions it. */
bool build_may_generate(Arena *arena, BuildOutputs *self, Str header);
