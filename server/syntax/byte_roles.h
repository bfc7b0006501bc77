/* What the first byte of a token says, and which bytes after it ask for a closer look. Private. */
#pragma once

#include "syntax/token.h"

typedef enum {
  BYTE_ANY = 1 << 0,
  BYTE_WORD = 1 << 1,
  BYTE_BACKSLASH = 1 << 2,
  BYTE_QUOTE = 1 << 3,
  BYTE_DIGIT = 1 << 4,
  BYTE_DOT = 1 << 5,
  BYTE_SIGN = 1 << 6,
  BYTE_EQUALS = 1 << 7,
  BYTE_GREATER = 1 << 8,
  BYTE_JOINER = 1 << 9, /* : & | */
} ByteGroup;

typedef struct {
  uint16_t groups; /* ByteGroup, without BYTE_ANY */
  uint16_t joins;  /* the groups of a next byte that may change the token */
  uint32_t kind;   /* TokenKind, if none does; TOK_END for what the general lexer must read */
} ByteRole;

#define LETTER {BYTE_WORD, BYTE_WORD | BYTE_BACKSLASH | BYTE_QUOTE, TOK_NAME}
#define DIGIT                                                                                      \
  {BYTE_WORD | BYTE_DIGIT, BYTE_WORD | BYTE_BACKSLASH | BYTE_QUOTE | BYTE_DOT | BYTE_SIGN,         \
   TOK_NUMBER}
#define OPERATOR(groups, joins, kind) {groups, BYTE_BACKSLASH | (joins), kind}
#define TIMES_2(...) __VA_ARGS__, __VA_ARGS__
#define TIMES_8(...) TIMES_2(TIMES_2(TIMES_2(__VA_ARGS__)))
#define LETTERS TIMES_8(LETTER), TIMES_8(LETTER), TIMES_8(LETTER), TIMES_2(LETTER)

static const ByteRole BYTE_ROLES[256] = {
    ['a'] = LETTERS,
    ['A'] = LETTERS,
    ['_'] = LETTER,
    ['$'] = LETTER,
    [0x80] = TIMES_2(TIMES_8(TIMES_8(LETTER))),
    ['0'] = TIMES_8(DIGIT),
    TIMES_2(DIGIT),
    ['('] = {.kind = TOK_LPAREN},
    [')'] = {.kind = TOK_RPAREN},
    ['['] = {.kind = TOK_LBRACKET},
    [']'] = {.kind = TOK_RBRACKET},
    ['{'] = {.kind = TOK_LBRACE},
    ['}'] = {.kind = TOK_RBRACE},
    [','] = {.kind = TOK_COMMA},
    [';'] = {.kind = TOK_SEMICOLON},
    ['?'] = {.kind = TOK_QUESTION},
    ['~'] = {.kind = TOK_TILDE},
    ['.'] = OPERATOR(BYTE_DOT, BYTE_DOT | BYTE_DIGIT, TOK_DOT),
    [':'] = OPERATOR(BYTE_JOINER, BYTE_JOINER, TOK_COLON),
    ['='] = OPERATOR(BYTE_EQUALS, BYTE_EQUALS, TOK_ASSIGN),
    ['!'] = OPERATOR(0, BYTE_EQUALS, TOK_NOT),
    ['*'] = OPERATOR(0, BYTE_EQUALS, TOK_STAR),
    ['%'] = OPERATOR(0, BYTE_EQUALS, TOK_PERCENT),
    ['^'] = OPERATOR(0, BYTE_EQUALS, TOK_CARET),
    ['&'] = OPERATOR(BYTE_JOINER, BYTE_EQUALS | BYTE_JOINER, TOK_AMP),
    ['|'] = OPERATOR(BYTE_JOINER, BYTE_EQUALS | BYTE_JOINER, TOK_PIPE),
    ['+'] = OPERATOR(BYTE_SIGN, BYTE_EQUALS | BYTE_SIGN, TOK_PLUS),
    ['-'] = OPERATOR(BYTE_SIGN, BYTE_EQUALS | BYTE_SIGN | BYTE_GREATER, TOK_MINUS),
    ['>'] = OPERATOR(BYTE_GREATER, BYTE_EQUALS | BYTE_GREATER, TOK_GT),
    ['<'] = {0, BYTE_ANY, TOK_LT},
    ['"'] = {BYTE_QUOTE, BYTE_ANY},
    ['\''] = {BYTE_QUOTE, BYTE_ANY},
    ['\\'] = {BYTE_BACKSLASH, BYTE_ANY},
    ['/'] = {0, BYTE_ANY},
    ['#'] = {0, BYTE_ANY},
    ['@'] = {.kind = TOK_OTHER},
    ['`'] = {.kind = TOK_OTHER},
    [0x7F] = {.kind = TOK_OTHER},
    ['\n'] = {0, BYTE_ANY},
    ['\r'] = {0, BYTE_ANY},
};

static inline const ByteRole *role_of(char byte) { return &BYTE_ROLES[(unsigned char)byte]; }
