/*
 * A file as the syntax tier sees it: tokens, directives and a light structure. Parsing needs no
 * header, reads every #if branch and macro body, and cannot fail.
 *
 * The tokens of the code come first, as if the directives were not there; those of each directive
 * follow. A TOK_END stands on both sides of each run, so `id + 1` and `id - 1` are neighbours
 * wherever `id` is not itself a TOK_END.
 */
#pragma once

#include "base/vec.h"
#include "syntax/token.h"

/* One distinct name. Its uses are chained through Token.link: the code's, then the directives'. */
typedef struct {
  Str name;            /* without line splices */
  uint64_t head, tail; /* of the name, to compare it in two steps */
  uint32_t hash;
  TokenId first_use, last_use;
  uint8_t keyword;
} Symbol;

typedef enum {
  DIRECTIVE_OTHER,
  DIRECTIVE_INCLUDE,
  DIRECTIVE_DEFINE,
  DIRECTIVE_UNDEF,
  DIRECTIVE_PRAGMA,
  DIRECTIVE_MESSAGE, /* #error and #warning: prose, with no tokens after the keyword */
  DIRECTIVE_IF,      /* also #ifdef and #ifndef */
  DIRECTIVE_ELIF,
  DIRECTIVE_ELSE,
  DIRECTIVE_ENDIF,
} DirectiveKind;

typedef struct {
  DirectiveKind kind;
  Range range;        /* from the # to the end of its last line, before the line end */
  TokenId keyword;    /* the token after the # */
  Span operands;      /* all after the keyword */
  Span body;          /* of a #define: all after the name and the parameters */
  TokenId parameters; /* of a function-like #define: the opening parenthesis */
  TokenId next_code;  /* the first token of code after it */
  uint32_t branch;    /* in force after it: an index into Source.branches */
} Directive;

/* One branch of an #if. Branch 0 is the whole file. */
typedef struct {
  uint32_t directive; /* its #if, #elif or #else */
  uint32_t parent;
  uint32_t first_branch, next_branch; /* of the same #if; `next_branch` is 0 in the last */
  Range range;                        /* between its directive and the next of the same #if */
  bool is_include_guard;
} Branch;

typedef enum { SCOPE_FILE, SCOPE_NAMESPACE, SCOPE_RECORD } ScopeKind;

/* Scope 0 is the file. Unnamed and inline namespaces and extern "C" blocks open none. */
typedef struct {
  ScopeKind kind;
  Str name;
  uint32_t parent;
  Span tokens;
} Scope;

typedef enum {
  DECLARES_FUNCTION,
  DECLARES_VARIABLE,
  DECLARES_TYPE,
  DECLARES_ALIAS, /* typedef, using, namespace alias */
  DECLARES_ENUMERATOR,
  DECLARES_NAMESPACE,
  DECLARES_MACRO,
} DeclarationKind;

/* A name that is declared outside any function. */
typedef struct {
  DeclarationKind kind;
  TokenId name;
  uint32_t scope;
  Span statement;
} Declaration;

typedef enum {
  FUNCTION_KERNEL = 1,
  FUNCTION_DEVICE = 2,
  FUNCTION_HOST = 4, /* spelt out */
  FUNCTION_TEMPLATE = 8,
} FunctionFlag;

static inline bool runs_only_on_device(unsigned flags) {
  return (flags & (FUNCTION_KERNEL | FUNCTION_DEVICE)) && !(flags & FUNCTION_HOST);
}

/* A function outside any other, defined or only declared. */
typedef struct {
  Span tokens;
  TokenId name;       /* the last part of the name, or the word `operator` */
  TokenId parameters; /* the opening parenthesis */
  TokenId body;       /* the opening brace, or 0 */
  uint32_t scope;
  unsigned flags; /* FunctionFlag, as far as spelt without macros */
} Function;

/* kernel<<<configuration>>>(arguments) */
typedef struct {
  Span kernel;
  Span opener, closer; /* the chevrons; `closer` may begin with the end of a template */
  Range open, close;   /* their bytes */
  TokenId arguments;   /* the opening parenthesis, or 0 */
} Launch;

/* Build files have comments too. In a Makefile, one that starts with a tab goes to the shell. */
typedef enum { COMMENTS_C, COMMENTS_HASH, COMMENTS_MAKE } CommentStyle;

enum { SKETCH_COUNT = 2048, DIRECTIVE_STRIDE = 256 };

typedef struct {
  Str text;
  Token *tokens;
  uint32_t token_count;
  TokenId code_end;    /* the TOK_END after the code */
  VEC(Symbol) symbols; /* symbol 0 has no name */
  uint32_t *symbol_slots;
  uint32_t symbol_mask;
  RangeVec comments;
  TokenVec strings, scope_operators,
      chevrons; /* in the order of the tokens; `chevrons` are a < or << before another */
  CommentStyle comment_style;
  RangeVec unbroken; /* of a build file: where no comment line can go; in order */
  VEC(Directive) directives;
  uint32_t *directives_before; /* each DIRECTIVE_STRIDE bytes, to shorten searches */
  VEC(Branch) branches;
  VEC(Scope) scopes;
  VEC(Declaration) declarations;
  VEC(Function) functions;
  VEC(Launch) launches;
  bool has_name_like[SKETCH_COUNT]; /* by name_sketch() */
} Source;

/* Offsets are 32 bits wide, and tokens take memory. */
enum { SOURCE_MAX_BYTES = 64 << 20 };

/* Borrows `text`, of which it reads at most SOURCE_MAX_BYTES. */
Source *source_parse(Arena *arena, Str text);

/* A weak hash that costs next to nothing: rules ask for hundreds of names that are not there. */
static inline size_t name_sketch(Str name) {
  const unsigned char *bytes = (const unsigned char *)name.ptr;
  return (name.len * 331 + (size_t)bytes[name.len / 2] * 37 + bytes[name.len - 1]) % SKETCH_COUNT;
}

/* The slow part of source_first_use(). */
TokenId source_find_name(const Source *self, Str name);

/* The first use of a name, or 0. */
static inline TokenId source_first_use(const Source *self, Str name) {
  return name.len && self->has_name_like[name_sketch(name)] ? source_find_name(self, name) : 0;
}

#define EACH_USE(use, source, name)                                                                \
  for (TokenId use = source_first_use(source, name); (use); (use) = (source)->tokens[use].link)

/* Here and below, a TokenId is less than `token_count`. Texts are borrowed from the source. */
static inline TokenKind token_kind(const Source *self, TokenId id) { return self->tokens[id].kind; }
static inline Keyword token_keyword(const Source *self, TokenId id) {
  return self->tokens[id].keyword;
}
static inline Range token_range(const Source *self, TokenId id) {
  return (Range){self->tokens[id].start, self->tokens[id].end};
}
static inline Str token_text(const Source *self, TokenId id) {
  const Token *token = &self->tokens[id];
  if (token->kind == TOK_NAME) return self->symbols.items[token->symbol].name;
  return str_range(self->text, token_range(self, id));
}
static inline bool token_is(const Source *self, TokenId id, const char *text) {
  return str_is(token_text(self, id), text);
}
/* A name that is no keyword. */
static inline bool token_is_identifier(const Source *self, TokenId id) {
  return token_kind(self, id) == TOK_NAME && token_keyword(self, id) == KW_NONE;
}
static inline bool token_in_directive(const Source *self, TokenId id) {
  return id > self->code_end;
}
/* The partner of a bracket, or 0. */
static inline TokenId token_partner(const Source *self, TokenId id) {
  return token_kind(self, id) == TOK_NAME ? 0 : self->tokens[id].link;
}
/* The token after `id`, or after its partner if it opens a bracket. A TOK_END is never passed. */
static inline TokenId token_skip(const Source *self, TokenId id) {
  const Token *token = &self->tokens[id];
  if (kind_opens(token->kind) && token->link) return token->link + 1;
  return id + (token->kind != TOK_END);
}
/* The token before `id`, or before its partner if it closes a bracket. */
static inline TokenId token_skip_back(const Source *self, TokenId id) {
  const Token *token = &self->tokens[id];
  if (kind_closes(token->kind) && token->link) return token->link - 1;
  return id - (token->kind != TOK_END);
}

static inline bool span_is_empty(Span span) { return span.first >= span.end; }
static inline bool span_has(Span span, TokenId id) { return span.first <= id && id < span.end; }
static inline Range span_range(const Source *self, Span span) {
  uint32_t start = self->tokens[span.first].start;
  return (Range){start, span_is_empty(span) ? start : self->tokens[span.end - 1].end};
}
static inline Str span_text(const Source *self, Span span) {
  return str_range(self->text, span_range(self, span));
}
/* What stands between an opening bracket and its partner. */
static inline Span span_inside(const Source *self, TokenId opener) {
  TokenId closer = token_partner(self, opener);
  return (Span){opener + 1, closer ? closer : opener + 1};
}

/* The token that holds `offset`, else a name that ends there, else 0. */
TokenId source_token_at(const Source *self, uint32_t offset);

/* The directive that holds a token; NULL for code. */
const Directive *source_directive_of(const Source *self, TokenId id);

/* The first directive that starts at or after `offset`; may be `directives.len`. */
size_t source_directive_from(const Source *self, uint32_t offset);

/* The innermost branch at `offset`. The condition of a branch belongs to the branch around it. */
uint32_t source_branch_at(const Source *self, uint32_t offset);

/* Whether `inner` is `outer` or lies in it. An include guard is as wide as its file. */
bool source_branch_within(const Source *self, uint32_t inner, uint32_t outer);

/* Whether a conditional directive begins or ends inside `range`. */
bool source_crosses_branches(const Source *self, Range range);

/* The function whose head or body holds a token; else NULL. */
const Function *source_function_of(const Source *self, TokenId id);

/* The innermost scope around a token, as an index into Source.scopes. */
uint32_t source_scope_of(const Source *self, TokenId id);

/* Of an #include: the name without its quotes or brackets; empty when a macro gives it. */
Str directive_header(const Source *self, const Directive *directive);

/* The tokens of code in a branch, those of inner branches included. */
Span branch_code(const Source *self, uint32_t branch);

/* The tokens of the directives in a branch, likewise. */
Span branch_directives(const Source *self, uint32_t branch);
