/*
 * Named ways to match the code around a token, so that a rule need not count tokens.
 *
 * A matcher takes any token, 0 too, and gives 0, false or an empty span when the code has another
 * shape. So matchers can be chained with no test between them. None looks past the end of the code
 * or of a directive, and none allocates. They see spelling alone: a declaration can look like a
 * call. `words` are separated by spaces. query.h has the questions that these are built on.
 */
#pragma once

#include "syntax/query.h"

/* Neighbours. */

/* The next or previous token; 0 at the end of the code or of the directive. */
static inline TokenId token_after(const Source *source, TokenId id) {
  return token_kind(source, id) != TOK_END && token_kind(source, id + 1) != TOK_END ? id + 1 : 0;
}
static inline TokenId token_before(const Source *source, TokenId id) {
  return token_kind(source, id) != TOK_END && token_kind(source, id - 1) != TOK_END ? id - 1 : 0;
}

static inline bool is_followed_by(const Source *source, TokenId id, TokenKind kind) {
  return token_kind(source, id) != TOK_END && token_kind(source, id + 1) == kind;
}
static inline bool is_preceded_by(const Source *source, TokenId id, TokenKind kind) {
  return token_kind(source, id) != TOK_END && token_kind(source, id - 1) == kind;
}
static inline bool follows_keyword(const Source *source, TokenId id, Keyword keyword) {
  return token_keyword(source, token_before(source, id)) == keyword;
}
static inline bool follows_word(const Source *source, TokenId id, const char *words) {
  TokenId before = token_before(source, id);
  return before && str_in(token_text(source, before), words);
}

/* If the tokens from `first` are spelt as `words`, in order, the last of them: "cuda :: std". */
TokenId match_sequence(const Source *source, TokenId first, const char *words);

/* Expressions. */

static inline Span span_of(TokenId id) { return (Span){id, id + (id != 0)}; }
static inline TokenId span_last(Span span) { return span_is_empty(span) ? 0 : span.end - 1; }

/* The token of a span that has just one, if it is of that kind. */
static inline TokenId sole_token(const Source *source, Span span, TokenKind kind) {
  return span.end == span.first + 1 && token_kind(source, span.first) == kind ? span.first : 0;
}

/* The same for a name that is no keyword. */
static inline TokenId sole_identifier(const Source *source, Span span) {
  return span.end == span.first + 1 && token_is_identifier(source, span.first) ? span.first : 0;
}

/* The first token of that kind in `span` that no bracket inside the span encloses. */
TokenId find_outside_brackets(const Source *source, Span span, TokenKind kind);

/* The `x` of a span that is `&x`. */
TokenId addressed_name(const Source *source, Span span);

/* The operand next to an operator, as far as postfix_start() and postfix_end() reach. */
Span operand_before(const Source *source, TokenId operation);
Span operand_after(const Source *source, TokenId operation);

/* What stands between the brackets of `name[…]`, with the first pair alone. */
Span subscript_of(const Source *source, TokenId name);

typedef struct {
  Span whole, operand;
} Cast;

/* `(type)x`, `type(x)` or `some_cast<type>(x)`, by a type of one token. Else `whole` is empty. */
Cast cast_to(const Source *source, TokenId type);

/* Calls and arguments. call_at() in query.h splits a call's arguments. */

/* `name(`, with no template arguments between them; call_open() allows those. */
static inline bool is_called(const Source *source, TokenId name) {
  return token_kind(source, name) == TOK_NAME && is_followed_by(source, name, TOK_LPAREN);
}

/* The argument at `index`, from 0. */
static inline Span call_argument(const Call *call, size_t index) {
  return index < call->arguments.len ? call->arguments.items[index] : (Span){0};
}

/* What stands between the angle brackets of `name<…>`; also empty if a `>>` closes two lists. */
Span template_arguments(const Source *source, TokenId name);

/* The name of the call in whose parentheses the token stands, with no other bracket between. */
static inline TokenId enclosing_callee(const Source *source, TokenId id) {
  return callee_of(source, source->tokens[id].parent);
}

/* Whether a comma or a parenthesis stands on each side of the span, as around an argument. */
bool is_whole_argument(const Source *source, Span span);

/* Declarations. */

/* The `name` of `type name`. A pointer or a reference does not match. */
TokenId name_after_type(const Source *source, TokenId type);

/* The `value` of `name = value`, up to a comma, a semicolon or a bracket that closes around it. */
Span assigned_value(const Source *source, TokenId name);

/* The `{` of `name{…}` or `name = {…}`. */
TokenId initializer_braces(const Source *source, TokenId name);

/* The reverse: the `name` of those, by the `{`. In `T{…}` it is the type. */
TokenId initialized_name(const Source *source, TokenId brace);

/* The `{` of `type{…}`, `type name{…}` or `type name = {…}`; not the body after `-> type`. */
TokenId braces_of_type(const Source *source, TokenId type);

/* Member accesses and qualified names. is_member_access() and qualifier_of() are in query.h. */

/* The `object` of `object.member` or `object->member`. */
Span object_of(const Source *source, TokenId member);

/* The reverse: the `member`, by the last token of the object. */
TokenId member_of(const Source *source, TokenId object);

/* `object.name(` or `object->name(`. */
static inline bool is_method_call(const Source *source, TokenId name) {
  return is_called(source, name) && is_member_access(source, name);
}

/* The `{` around a designator, by its name: `{.member = 1}`. */
TokenId designator_braces(const Source *source, TokenId member);

/* The `name` of `qualifier::name`. */
TokenId name_after_scope(const Source *source, TokenId qualifier);

/* The `case` or `default` of a label. */
static inline bool is_case_label(const Source *source, TokenId id) {
  return token_keyword(source, id) == KW_CASE ||
         (token_is(source, id, "default") && is_followed_by(source, id, TOK_COLON));
}
