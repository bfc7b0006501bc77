/* Builds one edit that rearranges statements. The user's text goes in with other fixes applied. */
#pragma once

#include "rules/context.h"
#include "rules/warps/flow/routines.h"

typedef struct {
  Range range;
  Str pattern;
} Splice;

typedef struct {
  RuleContext *cx;
  const Routine *routine;
  Span whole;
  Range range;      /* of `whole`; the user may widen it */
  bool is_one_line; /* in a macro, or among other code on its line */
  Str indent, step; /* of the first line, and of one level */
  StrBuf pattern;
  RangeVec kept;
  VEC(Splice) splices;
  StrVec hoisted;      /* patterns of declarations that the user must write first */
  Map hoisted_by_name; /* to Str*: the text of each declaration */
} StatementRewrite;

/* `whole` is a run of statements of `routine`, which is the analysed file's. */
StatementRewrite rewrite_begin(RuleContext *cx, const Routine *routine, Span whole);

/* A pattern that stands for the tokens. */
Str rewrite_quote(StatementRewrite *self, Span span);

/* Copies will have `pattern` in place of `span`. Splices may not overlap. */
void rewrite_splice(StatementRewrite *self, Span span, Str pattern);

/* Adds a line at `depth` levels of indentation, or a space if all stays on one line. */
void rewrite_line(StatementRewrite *self, int depth, const char *format, ...) PRINTF_LIKE(3);

/* Adds the user's text as a line at `depth`, and indents its later lines by `more` levels. */
void rewrite_copy(StatementRewrite *self, Fix *fix, Range range, int depth, int more);

/* Adds the edit to `fix`. */
void rewrite_finish(StatementRewrite *self, Fix *fix);

/* The last use in `later` of a name that the statement declares; else 0. */
TokenId last_use_of_declared(const StatementRewrite *self, Span statement, Span later);

/*
 * Moves a declaration to `hoisted`, and leaves an assignment of its value. False, with nothing
 * changed, if that could alter the meaning.
 */
bool rewrite_hoist(StatementRewrite *self, Span statement);

/* Whether a variable of that spelling can be declared first and given its value later. */
bool is_plain_type(FileModel *file, TokenId declared);
