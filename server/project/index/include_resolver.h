/* Finds the file that an #include names. It needs no compile database. Not for two threads at once.
 */
#pragma once

#include "base/map.h"
#include "model/file_summary.h"
#include "project/index/header_origin.h"
#include "project/toolchain/compile_commands.h"

typedef struct {
  Str root;
  const Settings *settings;

  /* Private. */
  Arena arena;
  bool has_walked;
  StrVec files;
  Map by_name; /* "name" and "folder/name" to a sorted StrVec* of the paths that end so */
  Map exists;
  Map by_lower_name;    /* like `by_name`, by the file's name in lower case; filled when needed */
  Map listings;         /* a folder to its FolderEntryVec* */
  Map may_be_generated; /* a header's name to a bool* */
  BuildOutputs build_outputs;
  CompileCommands *commands; /* NULL until needed */
  Map flags_by_file;
  Problem flag_problem; /* the first of the commands that it has read; may be zeroed */
} Locator;

/* How many entries a walk that nobody asked for may visit below `root`. */
size_t locator_walk_limit(Arena *arena, Str root);

/* Every source file below the root. */
StrVec locator_files(Locator *self);

/* Spares it the walk, unless it has made one: `paths` are what a walk of the root gave. */
void locator_adopt(Locator *self, const StrVec *paths);

/*
 * Empty for a header of the system or a toolkit. The result lasts until locator_forget(). As on
 * Windows, `name` may have backslashes, and letters in the wrong case if no file has the right
 * ones.
 */
Str locator_find(Locator *self, Str from, Str name, bool is_quoted);

/* For Index.check_include. The result is in `arena`, or borrows `written`. */
IncludeCheck locator_check(Locator *self, Arena *arena, Str from, Str written, bool is_quoted,
                           bool seeks_missing);

void locator_forget(Locator *self);
