/* Tells translation units from the files that only look like them. */
#pragma once

#include "port/file_set.h"

/*
 * The set of paths that end like a unit but cannot be compiled alone: those that another source
 * includes and no build lists, and templates whose placeholders the build fills in.
 */
Map fragments_find(Arena *arena, const FileSet *file_set);
