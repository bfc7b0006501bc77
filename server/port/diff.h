/* Unified diffs that `git apply` and `patch -p1` take. */
#pragma once

#include "base/strbuf.h"
#include "engine/choose_fixes.h"

/* Appends nothing for a patch without edits. An empty `text` stands for a new file. */
void diff_write(StrBuf *out, Str name, Str text, const Patch *patch);

/* The lines that go first in git's own form, which alone can say that a file is renamed. */
void diff_write_git_header(StrBuf *out, Str name, Str new_name, bool is_new);

/* Like diff_write(), for a file that may be renamed. */
void diff_write_renamed(StrBuf *out, Str name, Str new_name, Str text, const Patch *patch);

/* From the first "@@" on. */
void diff_write_hunks(StrBuf *out, Str text, const Patch *patch);
