/* The type in a declaration, as far as its spelling tells. */
#pragma once

#include "syntax/source.h"

typedef struct {
  Str name;     /* "float3", "unsigned long", the last part of `a::b<c>`; empty when unknown */
  int pointers; /* stars and array bounds */
} Type;

/* Of the variable, parameter or typedef that `name` declares. */
Type declarator_type(const Source *source, TokenId name);

/* Of a type that is written out whole, as in a cast; unknown if `span` is anything else. */
Type written_type(const Source *source, Span span);
