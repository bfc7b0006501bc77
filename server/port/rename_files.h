/* Gives .cu files the ending .hip, and updates what names them. */
#pragma once

#include "port/plan.h"

typedef struct {
  Map paths, names; /* of the files that are renamed */
  Map kept_names;   /* the name of a .cu file that is not, to its path as a Str* */
} Renames;

/*
 * A file whose new name is taken keeps its old one, and goes into `skipped`. No file is renamed if
 * a pattern in a build file would then match only some of them.
 */
Renames renames_choose(Arena *arena, const FileSet *file_set, ProblemVec *skipped);

/* Notes the first line of each file that a port does not read, and that names a renamed file. */
void renames_note_unread(Arena *arena, const Renames *self, const FileSet *file_set,
                         ProblemVec *notes);

/* Adds to `change` the file's own new name, and its mentions of the others. */
void renames_apply(Arena *arena, const Renames *self, const FileSetItem *file, Change *change,
                   ProblemVec *notes);
