/* Finds the call and the operands of an error in the user's text, and converts them. */
#pragma once

#include "compiler/repairs/error_site.h"
#include "syntax/match.h"

/* `call.open` is 0, and the rest may be unset, where the original has no such call. */
typedef struct {
  const PortedFile *file;
  const Source *source;
  Call call;
} SourceCall;

/* The call or kernel launch whose function the error names, in a macro's body too. */
SourceCall failed_call(const CompilerError *error);

/* The argument at `place`, from 1. Empty if a pack or __VA_ARGS__ makes the place uncertain. */
SourceSpan failed_argument(const SourceCall *self, unsigned place);

/* The expression of one of the error's ranges. In a macro's body, it runs up to a comma or `;`. */
SourceSpan operand_in_range(const CompilerError *error, SourcePlace range);

/* The value that a MESSAGE_BAD_CONVERSION or MESSAGE_TRUNCATED_POINTER converts. */
SourceSpan converted_operand(const CompilerError *error);

/* Whether another instantiation, or another use of the macro, may give the operand another type. */
bool may_have_other_types(const CompilerError *error, SourceSpan operand);

/* Whether one of the overloads that Clang tried is declared in the project. */
bool has_own_candidate(const CompilerError *error);

/* Whether a file of the unit has one of the space-separated names. */
bool unit_names_any(const UnitFiles *unit, const char *names);

/* These add to the error's repair. `operand` must not be empty. */
void repair_cast(CompilerError *error, SourceSpan operand, Str type);

/* Passes the operand through `function`, which the piece of support code `piece` defines. */
void repair_pass_through(CompilerError *error, SourceSpan operand, const char *function,
                         const char *piece);
