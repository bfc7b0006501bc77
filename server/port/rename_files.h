/* Gives .cu files the ending .hip, and mends what names them. */
#pragma once

#include "port/plan.h"

typedef struct {
  Map paths, names; /* of the files that are renamed */
} Renames;

/* A file whose new name is taken keeps its old one, and goes into `skipped`. */
Renames renames_choose(Arena *arena, const Tree *tree, ProblemVec *skipped);

/* Adds to `change` the file's own new name, and its mentions of the others. */
void renames_apply(Arena *arena, const Renames *self, const TreeFile *file, Change *change,
                   ProblemVec *notes);
