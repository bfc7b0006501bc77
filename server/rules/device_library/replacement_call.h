/* Functions that HIP lacks, and that another call or a support piece makes up for. */
#pragma once

#include "rules/context.h"

typedef struct {
  Str name;
  const char *replacement; /* a name, or a whole call in which $0, $1 are the arguments */
  const char *support;     /* the piece that defines it, or NULL */
  const char *check;       /* makes it a review fix; NULL for a safe one */
} ReplacementCall;

/* Reports and claims `use`, with the fix. `problem` follows the name in the message. */
Finding *replace_call(RuleContext *cx, TokenId use, const ReplacementCall *replacement,
                      const char *problem);

/* The same for every use of the toolkit's names in `replacements`, as names that HIP lacks. */
void replace_calls(RuleContext *cx, const ReplacementCall *replacements, size_t count);
