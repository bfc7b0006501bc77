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

/* Adds edits to `fix` that put `replacement`, which may be empty, in the place of `count` > 0
 * words. */
void words_replace(Script *script, Fix *fix, const Word *words, size_t count,
                   const StrVec *replacement);
