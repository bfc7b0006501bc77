/* What a kernel's symbol says of its name and its parameters. */
#pragma once

#include "recording/record.h"

typedef struct {
  ElementType element; /* what remains when all pointers are followed */
  unsigned pointers;
  bool is_vendors_own; /* its layout differs between the vendors, as a random generator's does */
} ParameterType;

typedef struct {
  Str text; /* the symbol itself, if it is not mangled */
  Str name; /* with its named namespaces, and without template arguments */
  VEC(ParameterType) parameters;
} KernelSignature;

KernelSignature signature_of(Arena *arena, const char *symbol);

/* The same kind of name, from a variable's symbol. */
Str variable_name(Arena *arena, const char *symbol);

/* "a::b::c" gives "c". */
Str unqualified(Str name);
