/* Tokens of C, C++ and CUDA, as they stand before preprocessing. */
#pragma once

#include "base/vec.h"

/* An index into Source.tokens. Token 0 is a TOK_END, so 0 also stands for "none". */
typedef uint32_t TokenId;

typedef enum {
  TOK_END, /* around the code, and after each directive */
  TOK_NAME,
  TOK_NUMBER,
  TOK_STRING,
  TOK_CHAR,
  TOK_HEADER_NAME, /* with its quotes or brackets */
  TOK_LPAREN,
  TOK_LBRACKET,
  TOK_LBRACE,
  TOK_RPAREN,
  TOK_RBRACKET,
  TOK_RBRACE,
  TOK_COMMA,
  TOK_SEMICOLON,
  TOK_COLON,
  TOK_SCOPE,
  TOK_DOT,
  TOK_ARROW,
  TOK_ELLIPSIS,
  TOK_QUESTION,
  TOK_HASH,
  TOK_PASTE,
  TOK_ASSIGN,
  TOK_COMPOUND_ASSIGN,
  TOK_STEP, /* ++ and -- */
  TOK_PLUS,
  TOK_MINUS,
  TOK_STAR,
  TOK_SLASH,
  TOK_PERCENT,
  TOK_AMP,
  TOK_PIPE,
  TOK_CARET,
  TOK_TILDE,
  TOK_NOT,
  TOK_AND,
  TOK_OR,
  TOK_SHL,
  TOK_SHR,
  TOK_LT,
  TOK_GT,
  TOK_LE,
  TOK_GE,
  TOK_EQ,
  TOK_NE,
  TOK_OTHER,
} TokenKind;

/* Keywords are TOK_NAME too. Those that no code tells apart share a value. */
typedef enum {
  KW_NONE,
  KW_BUILTIN_TYPE, /* int, unsigned, auto, void */
  KW_QUALIFIER,    /* const, volatile, __restrict__ */
  KW_STORAGE,      /* static, inline, constexpr, __forceinline__, __constant__ */
  KW_ATTRIBUTE,    /* followed by parentheses: __attribute__, alignas, __launch_bounds__ */
  KW_EXPRESSION,   /* sizeof, new, static_cast, true, this */
  KW_ACCESS,       /* public, protected, private */
  KW_CONTROL,      /* if, for, while, switch, catch: a head in parentheses, then a statement */
  KW_JUMP,         /* break, continue, goto, try, default */
  KW_RECORD,       /* struct, class, union */
  KW_ASM,
  KW_CASE,
  KW_DECLTYPE,
  KW_DO,
  KW_ELSE,
  KW_ENUM,
  KW_EXTERN,
  KW_NAMESPACE,
  KW_OPERATOR,
  KW_RETURN,
  KW_TEMPLATE,
  KW_TYPEDEF,
  KW_TYPENAME,
  KW_USING,
  KW_GLOBAL,
  KW_DEVICE,
  KW_HOST,
  KW_SHARED,
} Keyword;

typedef struct {
  uint32_t start, end;
  /* A bracket's partner, or the next use of the same name; 0 when there is none. */
  TokenId link;
  uint32_t symbol; /* for a name: its index in Source.symbols */
  TokenId parent;  /* the innermost opening bracket around it */
  uint8_t kind;    /* TokenKind */
  uint8_t keyword; /* Keyword */
} Token;

static inline bool kind_opens(unsigned kind) { return kind >= TOK_LPAREN && kind <= TOK_LBRACE; }
static inline bool kind_closes(unsigned kind) { return kind >= TOK_RPAREN && kind <= TOK_RBRACE; }

typedef VEC(TokenId) TokenVec;

/* Tokens `first` up to, and without, `end`. */
typedef struct {
  TokenId first, end;
} Span;
