/* The words of a command line, or of a list that will become part of one. Private. */
#pragma once

#include "buildfiles/script/script.h"

/* Which escapes the build file's own language reads in a word. */
typedef enum {
  LITERAL_VERBATIM, /* none: a Makefile, a bracket argument or a raw string */
  LITERAL_CMAKE_UNQUOTED,
  LITERAL_CMAKE_QUOTED,
  LITERAL_PYTHON,
} LiteralKind;

typedef struct {
  Range range;       /* its text, without quotes around the whole */
  Range removal;     /* what goes with it when it is deleted: its quotes, for one */
  Str separator;     /* what goes between two words that take its place */
  bool is_first;     /* no separator precedes it */
  bool is_quoted;    /* for the shell, so that several words take the place of the quotes too */
  bool needs_quotes; /* around several words, or none, that take its place */
  size_t all_count;  /* if not 0: the statement is pointless without that many words from here */
  LiteralKind literal;
  bool is_shell_text; /* a shell reads it next; else it is passed as one argument */
  bool is_expression; /* in Python: not a string, so its text is not its value */
} Word;

typedef VEC(Word) WordVec;

static inline Str word_text(const Script *script, const Word *word) {
  return script_text(script, word->range);
}

/* Edits that put `replacement`, which may be empty, in the place of `count` words. */
void words_replace(Script *script, Fix *fix, const Word *words, size_t count,
                   const StrVec *replacement);

typedef struct {
  bool is_for_nvcc; /* so that -G and -x cu, which other programs also take, are nvcc's */
  /* Optional: rewrites a reference to a variable of host flags, for use on both sides. Empty if it
   * cannot tell. */
  Str (*adapt_variable)(const void *self, Str reference);
  const void *self;
} FlagContext;

/* Checks flags, link names and macros (flags.c). */
void check_flags(Script *script, const WordVec *words, const FlagContext *context);

/* -DNAME=VALUE, where `range` holds NAME=VALUE (macros.c). */
void check_definition(Script *script, Range range);

/* The row for a library such as "cublas"; else NULL (libraries.c). */
const Mapping *library_row(Script *script, Str name);

/*
 * Reports the library that `word` names. Its replacement is `prefix` and ROCm's name, or in CMake,
 * when `prefix` is NULL, an imported target. `linked` holds the replacements in this list so far.
 */
void check_library(Script *script, const Word *word, const Mapping *row, const char *prefix,
                   Map *linked);

/* Reports a path that ends in a file such as libcudart.so. */
void check_library_file(Script *script, const Word *word);

/* Has `fix` bring a find_package() before the current statement, unless one is in force. */
void require_package(Script *script, Fix *fix, Str package);
void require_package_path(Script *script, Fix *fix);

/* The length of the toolkit's folder, such as /usr/local/cuda-12, at `offset`; else 0 (paths.c). */
size_t toolkit_root_length(Str text, size_t offset);

/* CUDA_HOME and the other variables that name the toolkit's folder by convention. */
bool is_toolkit_variable(Str name);

/* Has `fix` port the /lib64 or /targets/… that follows the toolkit's folder at `offset`. */
void port_path_below_root(Script *script, Fix *fix, uint32_t offset, uint32_t limit);

/* Reports each literal toolkit folder in `range`; gives the fixes, which write `root`. */
FixVec check_toolkit_paths(Script *script, Range range, Str root);

/* Reports nvcc and NVIDIA's other programs, if `word` names one (programs.c). */
void check_program(Script *script, const Word *word);
bool names_gpu_compiler(Str word);

/* Its flags may look like nvcc's, but are its own. */
bool names_other_nvidia_tool(Str word);

/* Reports HIP_PLATFORM's old values in the current statement. */
void check_hip_platform(Script *script);
