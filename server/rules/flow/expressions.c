#include "rules/flow/expressions.h"

#include "model/lookup.h"
#include "syntax/declared_type.h"
#include "syntax/evaluate.h"

enum { DEEPEST = 16, LONGEST = 256 };

static bool names_number_type(FileModel *file, TokenId name) {
  const Source *source = file->source;
  Str text = token_text(source, name);
  if (token_keyword(source, name) == KW_BUILTIN_TYPE) return true;
  if (!token_is_identifier(source, name)) return false;
  if (str_in(text, "size_t ptrdiff_t uintptr_t uint int32_t uint32_t int64_t uint64_t"))
    return true;
  VisibleVec declarations = lookup_declared(file, text);
  return declarations.len && declarations.items[0].declared->declares == DECLARES_ALIAS;
}

/* `(type)`, with an operand after it. */
static bool opens_cast(FileModel *file, TokenId open) {
  const Source *source = file->source;
  if (token_kind(source, open) != TOK_LPAREN || !token_partner(source, open)) return false;
  Keyword before = token_keyword(source, open - 1);
  if (token_kind(source, open - 1) == TOK_NAME && before != KW_RETURN && before != KW_ELSE)
    return false;
  Span inside = span_inside(source, open);
  Type type = written_type(source, inside);
  TokenKind next = token_kind(source, inside.end + 1);
  if (!type.name.len) return false;
  if (type.pointers || next == TOK_NAME || next == TOK_NUMBER) return true;
  const Mapping *row = parsed_file_row(&file->parsed, inside.end - 1);
  if ((row && row->kind == MAPPING_TYPE) || looks_like_hip(type.name))
    return next == TOK_AMP || next == TOK_LPAREN;
  return (next == TOK_LPAREN || next == TOK_AMP || next == TOK_STAR || next == TOK_MINUS) &&
         names_number_type(file, inside.end - 1);
}

/* `some_cast<type>(` or `type(`, by the name. */
static bool names_cast(FileModel *file, TokenId name) {
  const Source *source = file->source;
  return name && !is_member_access(source, name) &&
         (str_ends_with(token_text(source, name), STR("_cast")) || names_number_type(file, name));
}

Span without_casts(FileModel *file, Span expression) {
  const Source *source = file->source;
  for (int depth = 0; depth < DEEPEST && expression.end > expression.first + 2; depth++) {
    Span bare = strip_parentheses(source, expression);
    TokenId name = called_name(source, bare);
    if (opens_cast(file, bare.first) && !main_operator(file, bare))
      bare.first = token_skip(source, bare.first);
    else if (names_cast(file, name))
      bare = span_inside(source, call_open(source, name));
    if (bare.first == expression.first) break;
    expression = bare;
  }
  return expression;
}

Span with_casts(FileModel *file, Span operand) {
  const Source *source = file->source;
  for (int depth = 0; depth < DEEPEST; depth++) {
    TokenId before = operand.first - 1, partner = token_partner(source, before);
    TokenKind kind = token_kind(source, before), after = token_kind(source, operand.end);
    if (kind == TOK_RPAREN && opens_cast(file, partner) && after != TOK_LBRACKET &&
        after != TOK_DOT && after != TOK_ARROW) {
      operand.first = partner;
      continue;
    }
    if (kind != TOK_LPAREN || partner != operand.end || launch_with_arguments(source, before))
      break;
    TokenId name = callee_of(source, before);
    bool is_call = name && token_keyword(source, name) != KW_RETURN;
    if (is_call && !names_cast(file, name)) break;
    operand = (Span){is_call ? qualified_start(source, name) : before, partner + 1};
  }
  return operand;
}

bool is_prefix_operator(FileModel *file, TokenId id) {
  const Source *source = file->source;
  TokenId before = id - 1, open = token_partner(source, before);
  switch (token_kind(source, before)) {
  case TOK_NAME:
    return str_in(token_text(source, before), "return else do delete case sizeof") ||
           (token_in_directive(source, id) && source_directive_of(source, id)->body.first == id);
  case TOK_RPAREN: return opens_cast(file, open) || statement_start(source, id) == id;
  case TOK_NUMBER:
  case TOK_RBRACKET:
  case TOK_STEP: return false;
  default: return true;
  }
}

TokenId main_operator(FileModel *file, Span expression) {
  const Source *source = file->source;
  TokenId found = 0, at = expression.first;
  for (int seen = 0; at < expression.end && seen < LONGEST; seen++) {
    TokenKind kind = token_kind(source, at);
    TokenId after_template = template_skip_operand(source, at);
    bool is_template = after_template && after_template <= expression.end;
    if (kind == TOK_QUESTION) return at;
    int precedence = is_template ? 0 : binary_precedence(kind);
    if (precedence && at > expression.first && !is_prefix_operator(file, at) &&
        (!found || precedence <= binary_precedence(token_kind(source, found))))
      found = at;
    at = is_template ? after_template : token_skip(source, at);
  }
  return found;
}

void choice_values(const Source *source, Span expression, TokenId question, Span values[2]) {
  TokenId colon = question + 1;
  for (int open = 1; colon < expression.end; colon = token_skip(source, colon)) {
    TokenKind kind = token_kind(source, colon);
    open += (kind == TOK_QUESTION) - (kind == TOK_COLON);
    if (!open) break;
  }
  values[0] = (Span){question + 1, colon};
  values[1] = (Span){colon + 1, expression.end};
}

static bool bounds_operand(FileModel *file, TokenId id, int precedence) {
  const Source *source = file->source;
  TokenKind kind = token_kind(source, id);
  int own = binary_precedence(kind);
  if (own) return own <= precedence && !is_prefix_operator(file, id);
  return kind == TOK_END || kind == TOK_COMMA || kind == TOK_SEMICOLON || kind == TOK_COLON ||
         kind == TOK_QUESTION || kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN ||
         kind == TOK_LBRACE || kind == TOK_RBRACE || token_keyword(source, id) == KW_RETURN;
}

Span left_operand(FileModel *file, TokenId operation) {
  const Source *source = file->source;
  int precedence = binary_precedence(token_kind(source, operation));
  TokenId at = operation - 1;
  for (int seen = 0; seen < LONGEST && !kind_opens(token_kind(source, at)) &&
                     !bounds_operand(file, at, precedence);
       seen++)
    at = token_skip_back(source, at);
  return (Span){at + 1, operation};
}

Span right_operand(FileModel *file, TokenId operation) {
  const Source *source = file->source;
  int precedence = binary_precedence(token_kind(source, operation));
  TokenId at = operation + 1;
  for (int seen = 0; seen < LONGEST && !kind_closes(token_kind(source, at)); seen++) {
    TokenId after_template = template_skip_operand(source, at);
    if (!after_template && bounds_operand(file, at, precedence)) break;
    at = after_template ? after_template : token_skip(source, at);
  }
  return (Span){operation + 1, at};
}

static bool is_postfix_expression(const Source *source, Span expression) {
  TokenKind first = token_kind(source, expression.first);
  return !span_is_empty(expression) &&
         (first == TOK_NAME || first == TOK_SCOPE || first == TOK_LPAREN) &&
         postfix_end(source, expression.first) >= expression.end;
}

TokenId named_variable(const Source *source, Span expression) {
  TokenId last = span_last(expression);
  if (!token_is_identifier(source, last)) return 0;
  return last == expression.first || is_postfix_expression(source, expression) ? last : 0;
}

TokenId called_name(const Source *source, Span expression) {
  TokenId last = span_last(expression);
  if (token_kind(source, last) != TOK_RPAREN) return 0;
  TokenId name = callee_of(source, token_partner(source, last));
  return name >= expression.first && is_postfix_expression(source, expression) ? name : 0;
}

static int compare_launch_opener(const void *launch, const void *id) {
  return compare_sizes(((const Launch *)launch)->opener.first, *(const TokenId *)id);
}

const Launch *launch_with_arguments(const Source *source, TokenId open) {
  TokenKind before = open ? token_kind(source, open - 1) : TOK_END;
  if (before != TOK_GT && before != TOK_SHR) return NULL;
  size_t count = VEC_COUNT_BELOW(&source->launches, &open, compare_launch_opener);
  const Launch *launch = count ? &source->launches.items[count - 1] : NULL;
  return launch && launch->arguments == open ? launch : NULL;
}

const Launch *launch_of_kernel(const Source *source, TokenId name) {
  size_t count = VEC_COUNT_BELOW(&source->launches, &name, compare_launch_opener);
  const Launch *launch = count < source->launches.len ? &source->launches.items[count] : NULL;
  return launch && span_has(launch->kernel, name) && launched_name(source, launch) == name ? launch
                                                                                           : NULL;
}

TokenId launched_name(const Source *source, const Launch *launch) {
  TokenId last = span_last(strip_parentheses(source, launch->kernel));
  TokenId less = template_start(source, last), name = less ? less - 1 : last;
  return token_is_identifier(source, name) ? name : 0;
}

ArgumentPlace argument_place(const Source *source, Span span) {
  TokenId open = source->tokens[span.first].parent;
  if (!is_whole_argument(source, span) || token_kind(source, open) != TOK_LPAREN ||
      span.first - open > LONGEST * DEEPEST)
    return (ArgumentPlace){0};
  const Launch *launch = launch_with_arguments(source, open);
  ArgumentPlace place = {launch ? launched_name(source, launch) : callee_of(source, open)};
  if (!token_is_identifier(source, place.callee)) return (ArgumentPlace){0};
  for (TokenId at = open + 1; at < span.first;) {
    TokenId after_template = template_skip_operand(source, at);
    place.index += token_kind(source, at) == TOK_COMMA;
    at = after_template ? after_template : token_skip(source, at);
  }
  return place;
}
