/* Questions about the tokens around one token. Each is a guess that needs no types. */
#pragma once

#include "syntax/source.h"

#include <assert.h>

typedef VEC(Span) SpanVec;

/* The token after the template arguments that `<` opens; 0 if it does not seem to open any. */
TokenId template_skip(const Source *source, TokenId less);

/* The same inside an expression, where `a < b, c > d` is two comparisons. */
TokenId template_skip_operand(const Source *source, TokenId less);

/* The `<` that a `>` or `>>` closes, or 0. */
TokenId template_start(const Source *source, TokenId greater);

/* Splits at the commas outside brackets and template arguments. */
SpanVec split_at_commas(Arena *arena, const Source *source, Span span);

/* The same for a list that holds no comparison, so that `a<b, c> * d` is one item. */
SpanVec split_without_comparisons(Arena *arena, const Source *source, Span span);

typedef struct {
  TokenId name;
  TokenId open; /* 0 when the name is not called */
  SpanVec arguments;
} Call;

/* `name(…)` or `name<…>(…)`. A declaration looks the same. */
Call call_at(Arena *arena, const Source *source, TokenId name);
/* The `(` of such a call; 0 when the name is not called, or the `(` is never closed. */
TokenId call_open(const Source *source, TokenId name);

/* From the name to the `)`. `call->open` must not be 0. */
static inline Span call_span(const Source *source, const Call *call) {
  assert(call->open);
  return (Span){call->name, token_partner(source, call->open) + 1};
}

/* The name whose call has `open` as its parenthesis, or 0. */
TokenId callee_of(const Source *source, TokenId open);

/* After `.` or `->`. */
static inline bool is_member_access(const Source *source, TokenId name) {
  TokenKind before = token_kind(source, name - 1);
  return before == TOK_DOT || before == TOK_ARROW;
}

/* The last token of the `X` in `X::name`; 0 for `name` and for `::name`. */
TokenId qualifier_of(const Source *source, TokenId name);

/* The first token of `a::b<c>::name`. */
TokenId qualified_start(const Source *source, TokenId name);

/* The first token of an expression such as `a::b<c>(d)[e].f` that ends before `end`. */
TokenId postfix_start(const Source *source, TokenId end);

/* The token after such an expression that starts at `first`, prefix operators included. */
TokenId postfix_end(const Source *source, TokenId first);

/* Whether `span` stays one operand when an operator or a cast is put before it. */
static inline bool span_is_operand(const Source *source, Span span) {
  return postfix_end(source, span.first) == span.end;
}

/* Without any pairs of parentheses that enclose the whole span. */
Span strip_parentheses(const Source *source, Span span);

/* The innermost simple statement around a token, with its semicolon; without `if (…)` or labels. */
Span statement_around(const Source *source, TokenId id);
TokenId statement_start(const Source *source, TokenId id);

/* The value of an integer literal. */
bool integer_value(Str literal, uint64_t *value);

/* What stands between the quotes of a string literal, with escapes as written. */
Range string_contents(const Source *source, TokenId literal);

/* Whether the name is being declared as a parameter or inside a function or macro. */
bool declares_local(const Source *source, TokenId name);

/* The tokens that can see such a name. */
Span local_scope(const Source *source, TokenId name);

/* Whether the name is one of the macro's parameters. `macro` may be NULL. */
bool is_macro_parameter(const Source *source, const Directive *macro, TokenId name);

/* Which of them it is, from 0; else -1. */
int macro_parameter_index(const Source *source, const Directive *macro, TokenId name);

/* By convention, a macro: no lower-case letter. */
bool is_all_capitals(Str name);

/* The first token of `span` that is such a keyword, inside brackets too; else 0. */
TokenId find_keyword(const Source *source, Span span, Keyword keyword);
