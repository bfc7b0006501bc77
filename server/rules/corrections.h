/* Replaces names that HIP has, but that act otherwise, by mappings/lists/corrections.tsv. */
#pragma once

#include "rules/context.h"

/* Reports and claims the uses whose row belongs to the rule that is running. */
void check_corrections(RuleContext *cx);

/* Whether a row has the name, and says that HIP's is right for the type of this call's argument. */
bool is_known_to_be_right(RuleContext *cx, TokenId use);
