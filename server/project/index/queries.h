/* What the index of a project answers. Any thread may ask. */
#pragma once

#include "base/vec.h"

typedef struct Project Project;

/* The project's files that `path` includes, directly or not. A file's text is as the index has it.
 */
StrVec project_included_files(Arena *arena, Project *self, Str path);

/* The project's file that an #include in `from` names; empty for any other header. */
Str project_resolve_include(Project *self, Str from, Str name, bool is_quoted);

/* `name` as a port writes it in an #include in `from`: with slashes, and in its file's case. */
Str project_include_spelling(Arena *arena, Project *self, Str from, Str name, bool is_quoted);

/* Every source file below the root, in order. Valid until project_rescan(). */
StrVec project_files(Project *self);

/* A file's unsaved text, else the bytes on disk. Returns 0 or a negative libuv code. */
int project_read_bytes(Arena *arena, Project *self, Str path, Str *bytes);

/* The same, after encoding_decode(). */
int project_read(Arena *arena, Project *self, Str path, Str *text);

/* Whether the index holds a summary of that file, so that an analysis of another may rest on it. */
bool project_has_read(Project *self, Str path);
