/* The list of rules. */
#pragma once

#include "base/arena.h"
#include "rules/pages.h"

size_t rule_count(void);

/* In the order that they run; `index` is below rule_count(). Rules are static. */
const Rule *rule_at(size_t index);

/* NULL when no rule has that code. */
const Rule *rule_find(Str code);

/* The code that is nearest to a misspelt one; empty when none is near. */
Str rule_nearest_code(Str code);
