/*
 * Each rule has a page, CODE.md, beside its check. The build embeds it, and stops if it does not
 * begin as shown here. The last two sections may be left out.
 *
 *   # CODE
 *
 *   What the rule finds, in one line.
 *
 *   ## Why it matters
 *
 *   What goes wrong on AMD.
 *
 *   ## Example
 *
 *   "Before:" and "After:", each on a line of its own above a fenced block. The tests see that the
 *   rule reports the first, that its port with all fixes has the lines of the second in order, and
 *   that the port compiles. "After, by hand:" is compiled as it is. "Reported:" has no second
 * block.
 *
 *   ## The fix
 *
 *   Why the fix is safe, or what to review; or how to port the code by hand.
 */
#pragma once

#include "edits/rule.h"

/* The strings are static. */
typedef struct {
  const char *code;
  const char *summary;     /* what the rule finds, in one line */
  const char *explanation; /* the text under "Why it matters", in Markdown */
  const char *markdown;    /* the whole page */
} RulePage;

/* Sorted by code. The build generates them. */
extern const RulePage RULE_PAGES[];
extern const size_t RULE_PAGE_COUNT;

/* Never NULL, as every rule has a page. */
const RulePage *rule_page(const Rule *rule);
