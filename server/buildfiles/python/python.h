/* A Python file, as far as its tokens show. Private. */
#pragma once

#include "buildfiles/toolchain/toolchain.h"
#include "strings/kernel_string.h"

ReadFunction python_read;
CheckFunction python_check;

typedef enum { PY_NAME, PY_STRING, PY_SIGN } PyTokenKind;

typedef struct {
  PyTokenKind kind;
  Range range;
  Range inner;        /* of a string: without prefix and quotes */
  uint32_t bracket;   /* the index of the innermost opening bracket around it, plus one; else 0 */
  uint32_t partner;   /* of an opening bracket: the index of the closing one; else 0 */
  uint32_t depth;     /* how many brackets are open around it */
  uint32_t statement; /* of its logical line */
} PyToken;

typedef VEC(PyToken) PyTokenVec;

/* `checker` needs its `cx` and `analyze`, and is otherwise zero. */
void python_check_strings(StringChecker *checker, const Script *script, const PyTokenVec *tokens);

static inline LiteralKind python_literal(const Script *script, const PyToken *token) {
  Str prefix = script_text(script, (Range){token->range.start, token->inner.start});
  return token->kind != PY_STRING || str_contains_ignoring_case(prefix, "r") ? LITERAL_VERBATIM
                                                                             : LITERAL_PYTHON;
}
