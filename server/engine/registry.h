/* The list of rules. */
#pragma once

#include "base/arena.h"
#include "edits/rule.h"

size_t rule_count(void);
const Rule *rule_at(size_t index);

/* NULL when no rule has that code. */
const Rule *rule_find(Str code);

/* The code that is nearest to a misspelt one; empty when none is near. */
Str rule_nearest_code(Str code);

/* The rule's page of the manual, in Markdown. */
Str rule_page(Arena *arena, const Rule *rule);
