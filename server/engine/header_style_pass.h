/* What the header style's header makes of a file's findings. `cx->header_style` must not be NULL.
 */
#pragma once

#include "rules/context.h"

/* Before the rules run. */
void header_style_start(RuleContext *cx);

/* Drops the findings that the header settles; what outgrows it becomes an error. */
void header_style_review(RuleContext *cx);
