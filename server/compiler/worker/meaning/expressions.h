/* Questions about libclang's cursors of expressions. */
#pragma once

#include "compiler/worker/libclang.h"

/* A null cursor if there is no such child. `index` counts from 0, and -1 is the last. */
CXCursor child_at(CXCursor parent, int index);

/* Parentheses, and the implicit conversions that libclang does not expose. */
static inline bool is_transparent(enum CXCursorKind kind) {
  return kind == CXCursor_ParenExpr || kind == CXCursor_UnexposedExpr;
}

static inline bool is_explicit_cast(enum CXCursorKind kind) {
  return kind == CXCursor_CStyleCastExpr || kind == CXCursor_CXXStaticCastExpr ||
         kind == CXCursor_CXXFunctionalCastExpr || kind == CXCursor_CXXReinterpretCastExpr;
}

/* The expression as it was written, without those around it. */
CXCursor as_written(CXCursor expression);

/* Whether the two are the same expression, however the walk came to them. */
bool is_same_expression(CXCursor a, CXCursor b);

/* Canonical, and without a reference. */
CXType value_type(CXType type);

/* See compiler/meaning/arithmetic.h. */
char letter_of(CXType type);

/* CUDA's name for one of HIP's vector types, such as "float3"; else empty. */
Str vector_name(Arena *arena, CXType type);

/* The spelling of a unary or binary operator. Empty before libclang 17. */
Str operator_of(Arena *arena, CXCursor expression);

/* Whether it has a constant value, and `*value` if so. */
bool evaluate_number(CXCursor cursor, long double *value);
