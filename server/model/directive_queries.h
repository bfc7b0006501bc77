/* What several rules ask of a directive. */
#pragma once

#include "model/file_model.h"

typedef struct {
  const Directive *first, *end;
} Directives;

/* The directives inside the branch `branch`, those of inner branches too. `branch` is not 0. */
Directives directives_in(const Source *source, uint32_t branch);

/* The macro that a #define or #undef names. */
static inline Str defined_name(const Source *source, const Directive *define) {
  return token_text(source, define->operands.first);
}

/* #ifdef or #ifndef, also after `el`. */
bool is_ifdef(const Source *source, const Directive *directive);

/* `defined name` or `defined(name)`. */
bool is_operand_of_defined(const Source *source, TokenId name);

/* The first #define or #undef of a macro, as `kind` says; else NULL. */
const Directive *directive_on(const Source *source, DirectiveKind kind, Str macro);

/* A source whose only directive defines the macro. */
const Source *macro_parsed(Arena *arena, const Declared *macro);
