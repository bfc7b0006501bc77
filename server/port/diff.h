/* Unified diffs that `git apply` and `patch -p1` take. */
#pragma once

#include "base/strbuf.h"
#include "engine/choose_fixes.h"

/* The lines that go first in git's own form, which alone can say that a file is renamed. */
void diff_write_git_header(StrBuf *out, Str name, Str new_name, bool is_new);

/* Appends nothing for a patch without edits. An empty `text` means a new file. */
void diff_write_file(StrBuf *out, Str name, Str new_name, Str text, const Patch *patch);

/* From the first "@@" on. */
void diff_write_hunks(StrBuf *out, Str text, const Patch *patch);
