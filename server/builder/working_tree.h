/* The files that a build works on, in place or in a copy, and each change that it makes to them. */
#pragma once

#include "builder/build_result.h"
#include "port/plan.h"

typedef struct {
  Arena *arena;
  const BuildRequest *request;
  Str root, folder; /* of the project and of what is ported; in the copy, if there is one */
  Str original_root;
  StrVec files; /* the sources and build files that are ported */
  Str failure;  /* once this is set, something could not be read or written */
  bool was_cancelled;

  /* Private. */
  uint64_t time;
  Map patches;   /* in a copy: TreePatch*, by path */
  Map adoptable; /* the set of the files that a walk leaves out, and that a build may use */
} WorkingTree;

/* `copy` is the folder for the copy, which is made anew; empty to work in place. */
WorkingTree working_tree_open(Arena *arena, const BuildRequest *request, Str copy);

/* Where a file or folder of the project lies in the working tree. */
Str working_tree_path(const WorkingTree *self, Str original);

/* The way back, for a place in a file as it is now. */
BuildPlace working_tree_original(const WorkingTree *self, BuildPlace place);

/*
 * Has later ports take a file that the build uses, and that the walk left out for its name or for
 * .gitignore. False if it is not such a file.
 */
bool working_tree_adopt(WorkingTree *self, Str path);

typedef struct {
  bool compiles;               /* run the repair loop first */
  const CompileStepVec *units; /* the only ones that it parses, with their flags; NULL for all */
  const Map *included;         /* with `units`: the set of the file names that are included */
  Str database;                /* with `units`: the file in which their flags are handed over */
} PortRound;

/* Ports and writes. The texts of the changes are left out. */
ChangeVec working_tree_port(WorkingTree *self, const PortRound *round);

/* Replaces `range` of the file, which must still hold `before`. False if that failed. */
bool working_tree_edit(WorkingTree *self, Str path, Str before, Range range, Str text);
