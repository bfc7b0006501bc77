/*
 * What a compiler's command line says about how to read a file. Only what is known to be harmless
 * is kept, so nothing in a workspace can make libclang load a plug-in, write a file or run a
 * program.
 */
#pragma once

#include "project/settings/settings.h"

typedef enum { DIALECT_UNSAID, DIALECT_C, DIALECT_CXX, DIALECT_GPU } Dialect;

/* All folders are absolute. Start zeroed. */
typedef struct {
  StrVec quote_folders, folders, system_folders, last_folders; /* in the order of the search */
  StrVec macros;                                               /* "-DNAME=VALUE" and "-UNAME" */
  StrVec forced_includes;
  StrVec switches; /* such as -fno-rtti, as Clang spells them */
  Str standard;    /* "c++17"; may be empty */
  Dialect dialect;
  bool is_for_hipcc; /* which reads C++ files as HIP */
} CompileFlags;

/* The text of a response file or of compile_flags.txt. Returns NULL, or why it cannot be read. */
const char *flag_file_read(Arena *arena, Str path, Str *text);

/* Splits as a POSIX shell does, but expands nothing. */
StrVec command_split(Arena *arena, Str command);

/*
 * Adds the flags of GCC, Clang or nvcc in `words`, with their response files. Relative paths start
 * at `folder`.
 */
void compile_flags_read(Arena *arena, CompileFlags *self, const StrVec *words, Str folder,
                        ProblemVec *problems);

/* Whether the flags leave `name` defined. */
bool compile_flags_define(const CompileFlags *self, Str name);
