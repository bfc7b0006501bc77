/* What can be done at a place in a document. Listing is cheap; the edits are made on demand. */
#pragma once

#include "engine/choose_fixes.h"
#include "lsp/documents/document.h"

#define KIND_QUICK_FIX "quickfix"
#define KIND_REWRITE "refactor.rewrite"
#define KIND_FIX_ALL "source.fixAll.hipls"

typedef struct {
  const char *kind;
  Str title;
  const Finding *finding; /* the one that it is offered for, or NULL */
  bool is_preferred;

  const Fix *fix; /* NULL for a bulk port, of the findings that these two pick: */
  const Range *within;
  Str subject;
} Action;

typedef VEC(Action) ActionVec;

/* Those that overlap or adjoin `range`, by position. They are not copied. */
FindingVec findings_touching(Arena *arena, const Analysis *analysis, Range range);

/* The same; failing that, those of its line. */
FindingVec findings_near(Arena *arena, const Analysis *analysis, Range range);

/* For PortRequest.within. Whole lines end where the next starts, and take no name there. */
static inline Range selection_reach(Range selection) {
  return (Range){selection.start, selection.end - (selection.end > selection.start)};
}

/* The most useful first. */
ActionVec actions_at(Arena *arena, Document *document, Range range);

/* `action` must come from actions_at(), for the document's present text. */
Patch action_patch(Arena *arena, Document *document, const Action *action);
