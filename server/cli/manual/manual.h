/* Describes the command line for man and for the shells. Each call gives a whole file. */
#pragma once

#include "base/strbuf.h"
#include "cli/commands.h"

/* Each returns a whole file, in `arena`. */
Str man_page(Arena *arena);
Str bash_completions(Arena *arena);
Str zsh_completions(Arena *arena);
Str fish_completions(Arena *arena);

typedef enum { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_WORDS } OfferKind;

/* What a shell can propose for a flag's value or for an operand. */
typedef struct {
  OfferKind kind;
  Str words; /* space-separated */
} Offer;

/* `placeholder` is as in --help: "DIR", "text|json", "[PATH]...". */
Offer offer_for(Arena *arena, const char *placeholder);

typedef VEC(const Flag *) FlagVec;

/* The command's own flags, then the common ones. */
FlagVec flags_of(Arena *arena, const Command *command);

/* `text`, with a backslash before each of `special`. */
Str escaped(Arena *arena, const char *text, const char *special);
