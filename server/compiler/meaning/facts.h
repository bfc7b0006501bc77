/* The facts of one parse, at their places in the user's original text. */
#pragma once

#include "compiler/meaning/fact_kinds.h"
#include "compiler/repairs/error_site.h"

typedef struct {
  FactKind kind;
  SourceToken at;      /* as written: for a token of a macro's body, the use of the macro */
  SourceToken spelled; /* the same, but in the macro's body */
  SourceToken via;     /* the use outside any template that instantiated it; else `id` is 0 */
  Str key;             /* of those three: equal for the same code in both programs */
  Span span;           /* of an expression, in the file of `spelled`; may be empty */
  Span operand;        /* of a conversion */
  Str name;            /* of the function, the enumeration, the struct or the constant */
  Str text;            /* a constant's value; or each argument's vector type, with spaces between */

  /* Of a call. arithmetic.h has the letters. */
  SourceToken own; /* the name of the function, if it is the project's */
  bool is_added;   /* the function is one that the port has brought along */
  Str form, arguments;
  char observed; /* the type in which a difference is then compared, divided or widened; else 0 */

  bool is_flag; /* the number that is converted is a bool; or the enumerator is tested for truth */
  bool is_integer; /* that number is no enumerator of the project's */
  uint32_t size;   /* of the object whose bytes are read or written */
} Fact;

typedef VEC(Fact) FactVec;

typedef struct {
  bool is_ported; /* the parse was of the port */
  FactVec all;    /* in the worker's order, without those in code that the port has added */
  Map by_key;     /* FactVec*: several instantiations may share a key */
  Map skipped;    /* RangeVec* by path, for each file that was read; in the text that was parsed */
} Facts;

/* The result lives in the arena of `unit`. It drops whatever names no token of the unit's files. */
Facts facts_read(const UnitFiles *unit, const json_t *answer, const Parse *parse, bool is_ported);

/* The fact of `other` about the same code as `fact` of `self`; NULL if that is not certain. */
const Fact *facts_counterpart(const Facts *self, const Fact *fact, const Facts *other);

/* Whether the parse read the branch, which is an index into the branches of the file's original. */
bool facts_took_branch(const Facts *self, const PortedFile *file, uint32_t branch);
