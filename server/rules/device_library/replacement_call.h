/* Replaces a function that HIP lacks with another call, or with support code. */
#pragma once

#include "rules/context.h"

typedef struct {
  const char *pattern; /* a name, or a whole call in which $0 and $1 are the arguments; not NULL */
  const char *support; /* the piece of support code that defines it, or NULL */
  const char *check;   /* the comment of a review fix; NULL for a safe fix */
} ReplacementCall;

/*
 * Claims `use`, and returns a new error on it, never NULL. `problem` follows the function's name in
 * the message. There is no fix if the call has more or fewer arguments than the pattern.
 */
Finding *replace_call(RuleContext *cx, TokenId use, ReplacementCall replacement,
                      const char *problem);
