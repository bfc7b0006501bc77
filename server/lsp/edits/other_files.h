/* What a patch does to files other than its own, such as a shared header or the settings. */
#pragma once

#include "lsp/documents/document.h"
#include "port/plan.h"

/* One change for each such file, of its buffer or else its bytes. Unreadable ones are left out. */
ChangeVec changes_elsewhere(Arena *arena, const Client *client, const Patch *patch);
