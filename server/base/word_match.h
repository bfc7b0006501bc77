/* How well a name completes what was typed. */
#pragma once

#include "base/str.h"

typedef enum { MATCH_PREFIX, MATCH_PREFIX_IN_OTHER_CASE, MATCH_SCATTERED, MATCH_NONE } WordMatch;

/* A reserved name is offered only to someone who has typed its underscore. */
static inline WordMatch word_match(Str typed, Str name) {
  if (name.len == 0 || (typed.len ? to_lower(typed.ptr[0]) != to_lower(name.ptr[0])
                                  : str_starts_with(name, STR("__"))))
    return MATCH_NONE;
  if (str_starts_with(name, typed)) return MATCH_PREFIX;
  size_t matched = 0, at = 0;
  for (; at < name.len && matched < typed.len; at++)
    matched += to_lower(name.ptr[at]) == to_lower(typed.ptr[matched]);
  if (matched < typed.len) return MATCH_NONE;
  return at == matched ? MATCH_PREFIX_IN_OTHER_CASE : MATCH_SCATTERED;
}

/* Lower is better. Clang's own priorities, which are below 100, go on top. */
static inline unsigned word_match_rank(WordMatch match) { return 100U * match; }
