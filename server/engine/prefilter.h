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
 * project's files among `includes`, to which it adds. It errs towards false: words in strings count
 * too.
 *
 * A text is not plain if it has a name or header of the mapping tables, a rule's trigger, a launch,
 * a `hipls-` comment, or a name with two leading underscores that not every compiler has.
 */
bool prefilter_is_plain(Arena *arena, Str path, Str text, const Options *options,
                        MentionVec *includes);
