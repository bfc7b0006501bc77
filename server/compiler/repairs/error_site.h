/*
 * Leads from a place in Clang's messages to the tokens of the user's own text, and edits them.
 * Clang sees the ported text, but a repair edits the original, so that it composes with the rules'
 * fixes, suits either style, and can be a quick fix on the CUDA line.
 */
#pragma once

#include "compiler/repairs/compiler_error.h"

/* `id` is 0, and the rest unset, where the project's original has no such token. */
typedef struct {
  const PortedFile *file;
  const Source *source;
  TokenId id;
} SourceToken;

/* `span` is empty, and the rest unset, likewise. */
typedef struct {
  const PortedFile *file;
  const Source *source;
  Span span;
} SourceSpan;

/* Other tokens of the file that `token` is in. */
static inline SourceToken token_beside(SourceToken token, TokenId id) {
  return (SourceToken){token.file, token.source, id};
}
static inline SourceSpan span_beside(SourceToken token, TokenId first, TokenId end) {
  return (SourceSpan){token.file, token.source, {first, end}};
}

/* The token at the start of `place`. For one that a macro's body supplies, the macro's name. */
SourceToken token_written_at(const CompilerError *error, SourcePlace place);

/* The same, but in the macro's body. That needs libclang 19; older ones give the macro's name. */
SourceToken token_spelled_at(const CompilerError *error, SourcePlace place);

/* token_spelled_at() of the error itself. */
SourceToken error_token(const CompilerError *error);

/*
 * The tokens of a range or a fix-it, as written. Clang gives no end for a range in a macro's body,
 * so that is the whole use of the macro: start from token_spelled_at() to repair the body.
 */
SourceSpan span_written_at(const CompilerError *error, SourcePlace range);

typedef VEC(SourceToken) SourceTokenVec;

/*
 * The project's tokens that `message`, the error's own or one of its notes, can mean: the spelled
 * one, the one in each macro's body that leads to it, and the written one. A repair takes the first
 * that has the shape it knows.
 */
SourceTokenVec message_tokens(const CompilerError *error, const CompilerMessage *message);

static inline SourceTokenVec error_tokens(const CompilerError *error) {
  return message_tokens(error, &error->diagnostic->message);
}

/*
 * Whether the error arose in an instantiation. Clang gives the note that says so only to the first
 * diagnostic of each, so MESSAGE_INSTANTIATION alone does not tell.
 */
bool is_instantiated(const CompilerError *error);

/*
 * Whether the token lies in a template or the error in an instantiation, so that the types which
 * Clang names may be those of one instantiation among several.
 */
bool is_in_template(const CompilerError *error, SourceToken token);

/* Whether code there may also be compiled with other types: in a template or a macro's body. */
static inline bool is_generic(const CompilerError *error, SourceToken token) {
  return token_in_directive(token.source, token.id) || is_in_template(error, token);
}

typedef struct {
  const PortedFile *file;
  const Source *source;
  const Directive *directive;
} MacroDefinition;

typedef VEC(MacroDefinition) MacroDefinitionVec;

/* Each #define of `name` in the unit's own files, whether or not its branch is active. */
MacroDefinitionVec macro_definitions(const UnitFiles *unit, Str name);

/* The first note of that kind; else NULL. */
const CompilerMessage *error_note(const CompilerError *error, MessageKind kind);

/*
 * Adds the fix that a port applies by itself, at most one for each error. It must keep the meaning
 * for every use of the template or macro that it edits, or else be FIX_REVIEW. The port takes it
 * back if the error stays.
 */
Fix *offer_repair(CompilerError *error, FixKind kind, Str title);

/* These add to that fix. `file` is any of the unit's, and they borrow their texts. */
void repair_insert(CompilerError *error, const PortedFile *file, uint32_t offset, Str text);
void repair_replace(CompilerError *error, const PortedFile *file, Range range, Str text);

/* Inserts before the token. */
void repair_prefix(CompilerError *error, SourceToken token, Str text);

/* Also takes the blanks after the tokens, or their lines if nothing else is on them. */
void repair_delete(CompilerError *error, SourceSpan span);

/* Puts lines of directives around the tokens, which need not have their lines to themselves. */
void repair_surround(CompilerError *error, SourceSpan span, Str before, Str after);

/* Puts `before` and `after` around the tokens, whose other fixes still apply. */
void repair_wrap(CompilerError *error, SourceSpan span, Str before, Str after);

/* For the file of the repair's first edit, or of the error if it has none, before `offset` there.
 */
void repair_require(CompilerError *error, RequirementKind kind, Str name, uint32_t offset);
