/* What the commands that port share. */
#pragma once

#include "lsp/delivery.h"

/* Reads "fixes". False, having failed the call, unless it is absent, "safe" or "all". */
bool porting_read_fixes(LspCall *call, PortRequest *request);

/* How many findings the patch leaves that need a person. */
size_t porting_count_left(Arena *arena, const Patch *patch, const Analysis *analysis);

/* Words the result, with `remark` after it, and sends it. */
void porting_finish(Delivery *delivery, LspCall *call, Str remark);
