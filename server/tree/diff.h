/* Unified diffs that `git apply` and `patch -p1` take. */
#pragma once

#include "base/strbuf.h"
#include "engine/patch.h"

/* Appends nothing for a patch without edits. An empty `text` stands for a new file. */
void diff_write(StrBuf *out, Str name, Str text, const Patch *patch);
