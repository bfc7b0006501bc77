/*
 * The findings of enumerator-number. The rule calls these where a declaration spells the type, and
 * the comparison of meaning where the compiler knows it. Their fixes keep no text, so they also
 * serve as repairs.
 */
#pragma once

#include "rules/context.h"
#include "rules/values/enumerations.h"

/* False of most values that check_use_as_number() would leave alone. It asks for no type. */
bool may_be_used_as_number(const Source *source, Span value);

/* `value` is one operand of that type. Reports it if the code around it counts on its number. */
void check_use_as_number(RuleContext *cx, Span value, Enumeration type);

/*
 * `number` becomes a value of that type, by the cast `whole`, or implicitly if `whole` is `number`.
 * `is_flag` says that it is known to be a bool, and `is_number` that it is arithmetic.
 */
typedef struct {
  Span whole, number;
  bool is_flag, is_number;
} Conversion;

void check_conversion(RuleContext *cx, Conversion conversion, Enumeration type);

/* Reports the constant `span` if it stands for an enumerator with another number in HIP. */
void check_constant(RuleContext *cx, Span span, int64_t number, Enumeration type);

/* Whether a fix may write the expression several times: it has no effect, and no name of CUDA's. */
bool can_repeat(RuleContext *cx, Span span);
