/*
 * A unit's first directives go into precompiled layers, and blanks take their place in its files.
 * This makes the answer look as if they had been parsed where they stand.
 */
#pragma once

#include "compiler/pool/parse_input.h"
#include "compiler/worker/libclang.h"
#include "protocol/json_writer.h"

struct Unit;

typedef struct {
  Str text, folder; /* these four as in PrefixLayer */
  bool reads_project;
  VEC(PrefixPiece) pieces;

  /* Set by layers_prepare(). */
  Str source; /* the path under which Clang read `text` */
  Str file;   /* the precompiled header */
  Str answer; /* what answer_diagnostics() gave for it, as JSON text */
} Layer;

/* Fills the unit's `layers` from its first request. */
void prefix_read(struct Unit *unit, const json_t *params);

Str layer_source(Arena *arena, Str folder, uint64_t key);
bool is_layer_source(Str path);

/* Whether some layer holds a piece of the file that has this unit_state(). */
bool prefix_takes_from(const struct Unit *unit, uint64_t state);

/* The unit's files, without what the layers in use hold. Offsets and lines stay as they are. */
struct CXUnsavedFile *prefix_blanked_files(Arena *arena, const struct Unit *unit);

/* Whether the parse came to each blanked piece, and only once. If not, it is worthless. */
bool prefix_was_reached(const struct Unit *unit);

/* Adds what the layers found to `answer`, a JSON object, and moves each place in a layer back. */
Str prefix_complete_answer(Arena *arena, const struct Unit *unit, Str answer);
