/* Reads and adds to the execution spaces of the function that one of Clang's messages points at. */
#pragma once

#include "compiler/repairs/error_site.h"

typedef struct {
  SourceToken name;   /* its id is 0 if the function is not the project's; the rest is unset then */
  Span specifiers;    /* all before the name, from where a specifier may first stand */
  TokenId parameters; /* the opening parenthesis */
  TokenId body;       /* the opening brace, or 0 */
  unsigned spaces;    /* FunctionFlag, also as any definition of the project's macros spells them */
} FunctionHead;

/* `message` is the error's own or one of its notes. The head may lie in a macro's body. */
FunctionHead function_head_at(const CompilerError *error, const CompilerMessage *message);

/* `name` is the last part of the function's name, the `~` before it, or the word `operator`. */
FunctionHead function_head_of(const UnitFiles *unit, SourceToken name);

/* The FunctionFlag of the execution spaces that the token is or may expand to. */
unsigned spaces_of_token(const UnitFiles *unit, const Source *source, TokenId id);

/*
 * Adds to the error's repair what `head` lacks of `spaces`. If `model`, which may be NULL, says
 * just that with a macro, the macro is repeated, as host compilers may read the file too.
 */
void repair_add_spaces(CompilerError *error, const FunctionHead *head, unsigned spaces,
                       const FunctionHead *model);
