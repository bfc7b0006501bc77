/*
 * The header style: one source for both vendors. The rules know nothing of it. What they would
 * merely rename goes into the header, and every other edit goes under a guard.
 */
#pragma once

#include "base/strbuf.h"
#include "edits/header_style/amd_view.h"
#include "edits/header_style/compat_header.h"
#include "edits/requirements.h"
#include "model/file_model.h"

struct HeaderStyle {
  const AmdView *view;
  Str header_path;
  Str header_text; /* empty when there is no header yet */

  /* The analysis fills in the rest. */
  const VendorBranch *vendor_branches;
  const Mapping **rows; /* for each symbol that the header may map */
  Map entries;          /* that the header has */
  uint32_t included_at; /* the header, directly or not; UINT32_MAX if it is not */
  bool is_included_first;
  StrVec settled; /* the header's entries that the file relies on already */
};

/* Whether `declared` declares the row's name for the project, so that no macro may rename it. */
bool must_escape_header(const Mapping *row, const Declared *declared);

/* The entry that can stand in for an edit of a safe fix; else empty. */
Str header_style_entry(Arena *arena, const HeaderStyle *self, const Edit *edit);

/*
 * Turns the edits of a plain port into guarded ones. `patch` lacks the lines that its fixes
 * require and its review marks, which come apart.
 */
void header_style_guard(Arena *arena, const Analysis *analysis, const PortRequest *request,
                        const EditVec *required, const EditVec *marks, Patch *patch);
