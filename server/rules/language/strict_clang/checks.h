/* The checks that report under the code strict-clang. Each looks at one place, which may be fine.
 */
#pragma once

#include "rules/context.h"

/* `range` is the opening or closing chevrons of a launch, and `joined` is what they should be. */
void check_chevrons(RuleContext *cx, Range range, Str joined);

/* `type` is a use of dim3. */
void check_narrowing(RuleContext *cx, TokenId type);

/* `assign` is the `=` of `] = {`. */
void check_array(RuleContext *cx, TokenId assign);

/* `keyword` is a use of `__shared__`. */
void check_shared(RuleContext *cx, TokenId keyword);

/* `keyword` is a use of `register`. */
void check_register(RuleContext *cx, TokenId keyword);

/* `literal` is a string. */
void check_suffix(RuleContext *cx, TokenId literal);

/* `name` is a use of a function whose device version is in the global namespace alone. */
void check_std_call(RuleContext *cx, TokenId name);

/* `unroll` is a use of that word. */
void check_pragma(RuleContext *cx, TokenId unroll);

/* Compares the `__host__` and `__device__` of each method's declaration and definition in the file.
 */
void check_qualifiers(RuleContext *cx);
