/* The text that string literals give once the project's macros are expanded. */
#pragma once

#include "rules/context.h"

/* One use of a macro: the text of each argument. */
typedef StrVec MacroArguments;
typedef VEC(MacroArguments) MacroUses;

/* The uses of a macro, also through other macros. Empty if one is not understood. */
MacroUses macro_uses(RuleContext *cx, const Directive *macro, bool searches_project);

typedef struct {
  Str text;               /* with escapes resolved; what is unknown is left out */
  bool is_complete;       /* nothing was unknown */
  bool has_more_variants; /* a macro in it has a later definition than the one taken */
} Literal;

/*
 * `arguments` are for the macro that contains `tokens`, and may be NULL. Of a macro with several
 * definitions, `variant` numbers the one to take.
 */
Literal literal_text(RuleContext *cx, Span tokens, const MacroArguments *arguments, size_t variant);

/* `text` as a string literal, as `#` would make it. */
Str quoted(Arena *arena, Str text);
