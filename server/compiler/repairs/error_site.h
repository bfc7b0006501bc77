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

/* Puts `before` and `after` around the tokens, whose other fixes still apply. */
void repair_wrap(CompilerError *error, SourceSpan span, Str before, Str after);

/* For the file of the repair's first edit, or of the error if it has none, before `offset` there.
 */
void repair_require(CompilerError *error, RequirementKind kind, Str name, uint32_t offset);
