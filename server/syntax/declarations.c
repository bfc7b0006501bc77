/* Reads what stands outside function bodies: namespaces, classes, functions and other names. */
#include "syntax/passes.h"
#include "syntax/query.h"

enum { DEEPEST_SCOPE = 256 };

typedef struct {
  Arena *arena;
  Source *source;
  uint32_t scope;
  TokenId end;
  int depth;
} Reader;

/* What is known of the declaration being read. */
typedef struct {
  TokenId first;
  TokenId type_start; /* after any template head */
  Function function;  /* `.parameters` is set once it looks like one */
  TokenId record;     /* the keyword that may open a class or an enumeration */
  bool is_typedef;
  bool has_declarator; /* so a name after a comma needs no type of its own */
  bool head_is_over;   /* past the `:` or `->` that follows the parameters */
} Statement;

static void read_scope(Reader reader, TokenId at);

static void declare(const Reader *reader, DeclarationKind kind, TokenId name, TokenId first) {
  VEC_PUSH(reader->arena, &reader->source->declarations,
           (Declaration){kind, name, reader->scope, {first, 0}});
}

static uint32_t add_scope(const Reader *reader, ScopeKind kind, Str name, TokenId open) {
  Source *source = reader->source;
  TokenId close = token_partner(source, open);
  VEC_PUSH(reader->arena, &source->scopes,
           (Scope){kind, name, reader->scope, {open, close ? close : reader->end}});
  return (uint32_t)source->scopes.len - 1;
}

/* Returns the token after the block. */
static TokenId read_block(Reader inner, TokenId open) {
  TokenId close = token_partner(inner.source, open);
  if (close && close < inner.end) inner.end = close;
  if (++inner.depth < DEEPEST_SCOPE) read_scope(inner, open + 1);
  return inner.end;
}

static TokenId read_namespace(Reader reader, TokenId keyword) {
  const Source *source = reader.source;
  TokenId open = keyword + 1;
  if (token_is_identifier(source, open) && token_kind(source, open + 1) == TOK_ASSIGN) {
    declare(&reader, DECLARES_ALIAS, open, keyword);
    while (open < reader.end && token_kind(source, open) != TOK_SEMICOLON) open++;
    return open;
  }
  for (TokenKind kind; kind = token_kind(source, open),
                       kind == TOK_NAME || kind == TOK_SCOPE || kind == TOK_LPAREN;)
    open = token_skip(source, open);
  if (token_kind(source, open) != TOK_LBRACE) return open;
  if (token_is(source, keyword - 1, "inline")) return open + 1;

  for (TokenId name = keyword + 1; token_is_identifier(source, name); name += 2) {
    declare(&reader, DECLARES_NAMESPACE, name, keyword);
    reader.scope = add_scope(&reader, SCOPE_NAMESPACE, token_text(source, name), open);
    if (token_kind(source, name + 1) != TOK_SCOPE) break;
  }
  return read_block(reader, open);
}

static void read_enumerators(Reader reader, TokenId open, Str scope_name) {
  const Source *source = reader.source;
  if (scope_name.len) reader.scope = add_scope(&reader, SCOPE_RECORD, scope_name, open);
  Span inside = span_inside(source, open);
  for (TokenId at = inside.first; at < inside.end; at = token_skip(source, at)) {
    TokenKind before = token_kind(source, at - 1), after = token_kind(source, at + 1);
    if (token_is_identifier(source, at) && (at == inside.first || before == TOK_COMMA) &&
        (after == TOK_COMMA || after == TOK_ASSIGN || after == TOK_RBRACE))
      declare(&reader, DECLARES_ENUMERATOR, at, at);
  }
}

/* `struct ATTRIBUTES Name<…> final : bases {`. Returns the token after its block. */
static TokenId read_record(Reader reader, TokenId keyword, TokenId open) {
  const Source *source = reader.source;
  TokenId name = 0;
  for (TokenId at = keyword + 1; at < open; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_COLON || kind == TOK_LT) break;
    if (token_is_identifier(source, at) && token_kind(source, at + 1) != TOK_LPAREN &&
        !token_is(source, at, "final"))
      name = at;
  }
  bool is_new = name && !qualifier_of(source, name) && token_kind(source, name + 1) != TOK_LT;
  if (is_new) declare(&reader, DECLARES_TYPE, name, keyword);
  if (token_keyword(source, keyword) == KW_ENUM) {
    bool is_scoped = token_keyword(source, keyword + 1) == KW_RECORD;
    read_enumerators(reader, open, is_scoped ? token_text(source, name) : STR(""));
    return token_skip(source, open);
  }
  reader.scope = add_scope(&reader, SCOPE_RECORD, token_text(source, name), open);
  return read_block(reader, open) + 1;
}

/* Whether what stands before `name` in the statement can end a type. */
static bool follows_type(const Source *source, const Statement *statement, TokenId name) {
  TokenId at = name - 1;
  while (at >= statement->type_start && token_keyword(source, at) == KW_QUALIFIER) at--;
  if (at < statement->type_start) return false;
  switch (token_kind(source, at)) {
  case TOK_STAR:
  case TOK_AMP:
  case TOK_AND:
  case TOK_GT:
  case TOK_SHR:
  case TOK_RBRACE: return true;
  case TOK_COMMA: return statement->has_declarator;
  case TOK_RPAREN: {
    Keyword keyword = token_keyword(source, token_skip_back(source, at));
    return keyword == KW_DECLTYPE || keyword == KW_ATTRIBUTE;
  }
  case TOK_NAME: {
    Keyword keyword = token_keyword(source, at);
    return keyword == KW_NONE || keyword == KW_BUILTIN_TYPE || keyword == KW_STORAGE ||
           keyword >= KW_GLOBAL;
  }
  default: return false;
  }
}

static void declare_variable(const Reader *reader, Statement *statement, TokenId name) {
  declare(reader, statement->is_typedef ? DECLARES_ALIAS : DECLARES_VARIABLE, name,
          statement->first);
  statement->has_declarator = true;
}

static void read_name(const Reader *reader, Statement *statement, TokenId name) {
  const Source *source = reader->source;
  TokenKind after = token_kind(source, name + 1);
  bool ends_declarator = after == TOK_SEMICOLON || after == TOK_COMMA || after == TOK_ASSIGN ||
                         after == TOK_LBRACKET ||
                         (!statement->record && (after == TOK_LBRACE || after == TOK_COLON));
  bool trails_function = statement->function.parameters &&
                         !is_all_capitals(token_text(source, statement->function.name));
  if (ends_declarator && !trails_function && follows_type(source, statement, name)) {
    statement->function.parameters = 0;
    declare_variable(reader, statement, name);
  }
}

static void read_parentheses(const Reader *reader, Statement *statement, TokenId open) {
  const Source *source = reader->source;
  TokenId close = token_partner(source, open);
  if (!close || statement->head_is_over) return;
  TokenKind after = token_kind(source, close + 1);
  if ((after == TOK_LPAREN || after == TOK_LBRACKET) && token_is_identifier(source, close - 1) &&
      token_kind(source, close - 2) == TOK_STAR) { /* (*name)(parameters) */
    declare_variable(reader, statement, close - 1);
    return;
  }
  TokenId name = callee_of(source, open);
  if (!name || !token_is_identifier(source, name)) return;

  bool is_macro = is_all_capitals(token_text(source, name));
  if (is_macro && statement->record && !follows_type(source, statement, name)) return;
  if (is_macro && statement->function.parameters &&
      !is_all_capitals(token_text(source, statement->function.name)))
    return;
  statement->function.name = name;
  statement->function.parameters = open;
  statement->record = 0;
}

/* Returns the operator's parameters. */
static TokenId read_operator(const Reader *reader, Statement *statement, TokenId keyword) {
  const Source *source = reader->source;
  TokenId at = token_skip(source, keyword + 1);
  while (at < reader->end && token_kind(source, at) != TOK_LPAREN &&
         token_kind(source, at) != TOK_SEMICOLON)
    at++;
  if (token_kind(source, at) != TOK_LPAREN) return at;
  statement->function.name = keyword;
  statement->function.parameters = at;
  statement->record = 0;
  return token_skip(source, at);
}

/* Returns the comma or semicolon after an initialiser. */
static TokenId skip_initialiser(const Reader *reader, TokenId at) {
  const Source *source = reader->source;
  for (TokenKind kind;
       at < reader->end && (kind = token_kind(source, at)) != TOK_SEMICOLON && kind != TOK_COMMA;) {
    TokenId after_template = template_skip_operand(source, at);
    at = after_template ? after_template : token_skip(source, at);
  }
  return at;
}

static void add_function(const Reader *reader, Statement *statement, TokenId end) {
  Source *source = reader->source;
  Function function = statement->function;
  if (!function.parameters) return;
  function.tokens = (Span){statement->first, end};
  function.scope = reader->scope;
  bool has_type = follows_type(source, statement, function.name);
  if (has_type && token_is_identifier(source, function.name) &&
      function.parameters == function.name + 1)
    declare(reader, statement->is_typedef ? DECLARES_ALIAS : DECLARES_FUNCTION, function.name,
            statement->first);
  if (!statement->is_typedef && (has_type || function.body || function.flags))
    VEC_PUSH(reader->arena, &source->functions, function);
}

/* Returns the token to go on from. */
static TokenId read_keyword(const Reader *reader, Statement *statement, TokenId at) {
  const Source *source = reader->source;
  switch (token_keyword(source, at)) {
  case KW_NONE: read_name(reader, statement, at); break;
  case KW_GLOBAL: statement->function.flags |= FUNCTION_KERNEL; break;
  case KW_DEVICE: statement->function.flags |= FUNCTION_DEVICE; break;
  case KW_HOST: statement->function.flags |= FUNCTION_HOST; break;
  case KW_TYPEDEF: statement->is_typedef = true; break;
  case KW_OPERATOR: return read_operator(reader, statement, at);
  case KW_RECORD:
  case KW_ENUM:
    if (token_keyword(source, at - 1) == KW_ENUM || statement->head_is_over) break;
    statement->record = at;
    statement->function.parameters = 0;
    break;
  case KW_TEMPLATE: {
    TokenId after = template_skip(source, at + 1);
    statement->function.flags |= FUNCTION_TEMPLATE;
    return statement->type_start = after ? after : at + 1;
  }
  case KW_USING:
    if (token_is_identifier(source, at + 1) && token_kind(source, at + 2) == TOK_ASSIGN)
      declare(reader, DECLARES_ALIAS, at + 1, statement->first);
    statement->function.parameters = 0;
    while (at < reader->end && token_kind(source, at) != TOK_SEMICOLON) at = token_skip(source, at);
    return at;
  default: break;
  }
  return at + 1;
}

static bool opens_member_initialiser(const Source *source, const Statement *statement,
                                     TokenId open) {
  TokenKind after = token_kind(source, token_skip(source, open));
  return statement->head_is_over && !kind_closes(token_kind(source, open - 1)) &&
         (after == TOK_COMMA || after == TOK_LBRACE);
}

/* Returns the token after the statement. */
static TokenId read_statement(const Reader *reader, TokenId at) {
  const Source *source = reader->source;
  Statement statement = {.first = at, .type_start = at};
  while (at < reader->end) {
    TokenId next = token_skip(source, at);
    switch (token_kind(source, at)) {
    case TOK_SEMICOLON: add_function(reader, &statement, next); return next;
    case TOK_RBRACE: return next;
    case TOK_NAME:
      if (token_keyword(source, at) == KW_NAMESPACE) return read_namespace(*reader, at);
      if (token_keyword(source, at) == KW_ACCESS && token_kind(source, next) == TOK_COLON)
        return next + 1;
      next = read_keyword(reader, &statement, at);
      break;
    case TOK_LT: {
      TokenId after_template = template_skip(source, at);
      if (after_template) next = after_template;
      break;
    }
    case TOK_LPAREN: read_parentheses(reader, &statement, at); break;
    case TOK_ASSIGN:
      statement.record = 0;
      next = skip_initialiser(reader, next);
      break;
    case TOK_COLON:
    case TOK_ARROW:
      statement.head_is_over = statement.function.parameters || statement.record;
      break;
    case TOK_LBRACE:
      if (token_kind(source, at - 1) == TOK_STRING) return at + 1; /* extern "C" */
      if (statement.record) {
        next = read_record(*reader, statement.record, at);
        statement.record = 0;
        statement.head_is_over = false;
      } else if (statement.function.parameters &&
                 !opens_member_initialiser(source, &statement, at)) {
        statement.function.body = token_partner(source, at) ? at : 0;
        add_function(reader, &statement, next);
        return next;
      }
      break;
    default: break;
    }
    at = next;
  }
  return at;
}

static void read_scope(Reader reader, TokenId at) {
  Source *source = reader.source;
  while (at < reader.end) {
    size_t first_new = source->declarations.len;
    at = read_statement(&reader, at);
    TokenId end = at < reader.end ? at : reader.end;
    for (size_t i = first_new; i < source->declarations.len; i++)
      if (!source->declarations.items[i].statement.end)
        source->declarations.items[i].statement.end = end;
  }
}

void pass_declarations(Arena *arena, Source *source) {
  VEC_PUSH(arena, &source->scopes, (Scope){SCOPE_FILE, STR(""), 0, {0, source->code_end}});
  read_scope((Reader){arena, source, 0, source->code_end, 0}, 1);
  VEC_EACH (const Directive, directive, &source->directives)
    if (directive->kind == DIRECTIVE_DEFINE &&
        token_kind(source, directive->operands.first) == TOK_NAME)
      VEC_PUSH(arena, &source->declarations,
               (Declaration){DECLARES_MACRO, directive->operands.first, 0, directive->operands});
}
