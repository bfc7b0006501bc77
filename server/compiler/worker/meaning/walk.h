/* The walk over the project's own code that yields the facts of compiler/meaning/fact_kinds.h. */
#pragma once

#include "compiler/meaning/fact_kinds.h"
#include "compiler/worker/unit.h"

typedef struct Node {
  CXCursor cursor;
  enum CXCursorKind kind;
  const struct Node *parent; /* NULL for a declaration that the walk starts from */
} Node;

typedef struct {
  CXCursor definition;
  CXSourceLocation via;
} Instantiation;

typedef struct {
  Arena *arena;
  const Unit *unit;
  JsonWriter *out;
  bool is_cuda; /* every fact is told, as any may be the counterpart of one of HIP's */

  /* Private. */
  Map origins, seen;
  VEC(Instantiation) queue;
  const CXSourceLocation *via; /* NULL outside instantiations */
  size_t facts;
} MeaningWalk;

typedef enum { ORIGIN_SYSTEM = 1, ORIGIN_TOOLKIT, ORIGIN_PROJECT } CodeOrigin;

/* Where a declaration comes from. In CUDA, the system's headers count as the toolkit's. */
CodeOrigin origin_of(MeaningWalk *self, CXCursor declaration);

/* False if the walk has met the declaration before. */
bool is_first_visit(MeaningWalk *self, CXCursor declaration);

/* Opens a fact's object, which the caller ends. False, with nothing opened, past a limit. */
bool begin_fact(MeaningWalk *self, FactKind kind);

/* A member that holds a place. */
void put_place(JsonWriter *out, const char *key, CXSourceLocation location);

/* Each looks at one node, and adds the facts of its kinds. */
void note_call(MeaningWalk *self, const Node *node);
void note_enumerator(MeaningWalk *self, const Node *node);
void note_layout(MeaningWalk *self, const Node *node);
void note_constant(MeaningWalk *self, const Node *node);
