/* What the commands that port share. */
#pragma once

#include "lsp/edits/apply_edit.h"

/* Reads "fixes". False, having failed the call, unless it is absent, "safe" or "all". */
bool porting_read_fixes(LspCall *call, PortRequest *request);

/* Words the result, with what is `left` and then `remark`, and sends it. */
void porting_finish(PendingEdit *pending_edit, LspCall *call, const Standing *left, Str remark);
