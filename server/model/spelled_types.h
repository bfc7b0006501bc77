/* The types of expressions, where visible declarations spell them out. Any other is unknown. */
#pragma once

#include "model/file_model.h"

/* Through the project's typedefs and macros, and with size_t and its like as builtin types. */
Type type_of(FileModel *file, Span expression);

static inline Type type_of_name(FileModel *file, TokenId name) {
  return type_of(file, (Span){name, name + 1});
}

/* Of one parameter of a function, with or without its name. */
Type parameter_type(FileModel *file, Span parameter);

/* Whether it is one of the space-separated `names`, with that many stars. */
static inline bool type_is(Type type, const char *names, int pointers) {
  return type.name.len && type.pointers == pointers && str_in(type.name, names);
}

/* In the order of C's usual arithmetic conversions. */
typedef enum {
  RANK_NONE,
  RANK_INT,
  RANK_UNSIGNED,
  RANK_LONG,
  RANK_UNSIGNED_LONG,
  RANK_FLOAT,
  RANK_DOUBLE,
} Rank;

/* RANK_NONE for a pointer, an unknown type, or one that is not arithmetic. */
Rank type_rank(Type type);

/* Of float3 and the like: the number of elements, and `*element` unless NULL. Else 0. */
int vector_length(Str name, Str *element);
