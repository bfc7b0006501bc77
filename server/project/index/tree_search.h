/* Questions about many files at once, whose answers are kept for the next file. Private. */
#pragma once

#include "buildfiles/buildfiles.h"
#include "project/index/queries.h"

/* For Index.files_with. */
StrVec search_files_with(void *project, Arena *arena, Str word, Str except_path);

/* For Index.sources_with. */
SourceVec search_sources_with(void *project, Arena *arena, Map *known, Str word, Str except_path);

/* For Index.source_paths. */
StrVec search_source_paths(void *project);

BuildTree search_build_tree(Project *self);

/* Whether neither the text nor any header that it leads to has anything of CUDA or HIP. */
bool search_is_plain(Arena *arena, Project *self, Str path, Str text);

/* After any change. */
void searches_forget_memos(Project *self);

/* After a file has changed on disk. */
void searches_recheck_words(Project *self);

/* After a change in the list of files. */
void searches_forget_words(Project *self);
