/* Tells quickly, with no parse, that a text has nothing of CUDA or HIP in it. */
#pragma once

#include "model/parsed_file.h"

typedef struct {
  Str name;
  bool is_quoted;
} Mention;

typedef VEC(Mention) MentionVec;

/*
 * True only if no rule can find anything in the file, as long as the same holds of each of the
 * project's files among `includes`. It errs towards false: words in strings
 * count too. A new rule that starts from another kind of word must be added to prefilter.c.
 */
bool prefilter_is_plain(Arena *arena, Str path, Str text, const Options *options,
                        MentionVec *includes);
