/* Carries a port out: the client edits its documents, and the server writes the other files. */
#pragma once

#include "lsp/edits/apply_edit.h"
#include "port/plan.h"

/* Reads "fixes". False, having failed the call, unless it is absent, "safe" or "all". */
bool port_edit_read_fixes(LspCall *call, PortRequest *request);

/* See pending_edit_new(). If `is_saved_at_once`, the client saves its documents afterwards. */
PendingEdit *port_edit_new(LspCall *call, Str label, bool is_saved_at_once);

/*
 * Adds one file's change, whose texts must last as long as `self`. `known` is the file's document,
 * or NULL.
 */
void port_edit_add(PendingEdit *self, const Change *change, Document *known);

/*
 * Sends it, and words the result with what is `left` and then `remark`. Fails the call instead if
 * some file could not be written.
 */
void port_edit_send(PendingEdit *self, LspCall *call, const Tally *left, Str remark);
