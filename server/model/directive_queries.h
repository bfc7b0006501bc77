/* What several rules ask of a directive, and how they add to the test of an #if. */
#pragma once

#include "rules/context.h"

typedef struct {
  const Directive *first, *end;
} Directives;

/* Those of inner arms too. */
Directives directives_in(const Source *source, uint32_t arm);

static inline Str defined_name(const Source *source, const Directive *define) {
  return token_text(source, define->operands.first);
}

/* #ifdef or #ifndef, also after `el`. */
bool is_ifdef(const Source *source, const Directive *directive);

bool is_operand_of_defined(const Source *source, TokenId name);

/* The first #define or #undef of a macro, as `kind` says; else NULL. */
const Directive *directive_on(const Source *source, DirectiveKind kind, Str macro);

/* A source whose only directive defines the macro. */
const Source *macro_parsed(Arena *arena, const Declared *macro);

/* Wraps a part of a condition in `pattern`, as $0. An #ifdef becomes an #if, and $0 all its test.
 */
void fix_wrap_test(Arena *arena, Fix *fix, const Source *source, Span test, Str pattern);
