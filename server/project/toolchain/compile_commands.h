/* A project's compile_commands.json and compile_flags.txt. Not for two threads at once. */
#pragma once

#include "base/map.h"
#include "project/toolchain/compile_flags.h"

typedef struct CompileCommands CompileCommands;

/* Borrows its arguments. Looks in "buildPath", else in the usual build folders of `root`. */
CompileCommands *compile_commands_new(Str root, const Settings *settings);
void compile_commands_free(CompileCommands *self);

/* Starts anew if the database, a file of flags or a build file came, went or changed. True if so.
 */
bool compile_commands_refresh(CompileCommands *self);

/* Empty when there is none. These three last until the next refresh. */
Str compile_commands_path(const CompileCommands *self);
size_t compile_commands_count(const CompileCommands *self);
const Problem *compile_commands_problem(const CompileCommands *self); /* NULL if it is sound */

typedef enum {
  FLAGS_INFERRED, /* nothing names an include folder */
  FLAGS_OF_BUILD_FILES,
  FLAGS_OF_NEIGHBOUR,
  FLAGS_OF_SETTINGS,
  FLAGS_OF_FLAG_FILE,
  FLAGS_OF_COMMAND,
} FlagOrigin;

typedef struct {
  CompileFlags flags; /* with those of the settings */
  FlagOrigin origin;
  ProblemVec problems;
  Map generated; /* a header that the build would write, to a Str* of its text */
} FileFlags;

/* A file that has no command of its own borrows that of the nearest file of its kind. */
FileFlags compile_commands_for(Arena *arena, CompileCommands *self, Str path);

/* The same, but with no database and no file of flags, it follows the project's build files. */
FileFlags compile_commands_or_build_for(Arena *arena, CompileCommands *self, Str path);
