/*
 * Turns the text of Clang's diagnostics into kinds, since libclang gives them no ids. No other file
 * depends on Clang's wording.
 */
#pragma once

#include "base/str.h"

typedef enum {
  MESSAGE_OTHER,

  MESSAGE_FILE_NOT_FOUND,   /* `name` is the header */
  MESSAGE_INCLUDE_TOO_DEEP, /* headers include each other */
  MESSAGE_TOO_MANY_ERRORS,
  MESSAGE_UNKNOWN_GPU,
  MESSAGE_UNDECLARED,       /* `name` is the identifier */
  MESSAGE_NO_MEMBER,        /* `name` is the member, and `type` and `types[0]` its scope */
  MESSAGE_NO_TYPE,          /* `name` is the type or the template that a scope lacks */
  MESSAGE_VOID_POINTER,     /* a `void *` converts implicitly to the pointer `type` */
  MESSAGE_TEMPLATE_KEYWORD, /* `template` before a name that has no template arguments */
  MESSAGE_DUPLICATE_CASE,
  MESSAGE_REDEFINITION,
  MESSAGE_IGNORED_RESULT, /* of a nodiscard type or function */

  MESSAGE_NO_MATCHING_CALL,   /* `name` is the function */
  MESSAGE_AMBIGUOUS_CALL,     /* likewise */
  MESSAGE_UNDEFINED_TEMPLATE, /* `name` is the class, with its scope and arguments */
  MESSAGE_BAD_CONVERSION,     /* from `types[0]` to `types[1]` */
  MESSAGE_BAD_OPERANDS,       /* of a binary operator, which have `types` */
  MESSAGE_BAD_SUBSCRIPT,      /* it is no integer */
  MESSAGE_VOID_ARITHMETIC,    /* on one or two `void *` */
  MESSAGE_TRUNCATED_POINTER,  /* by a cast to `types[0]` */

  /* Notes. */
  MESSAGE_INCLUDED_FROM,
  MESSAGE_EXPANDED_FROM, /* a macro */
  MESSAGE_INSTANTIATION, /* the place that asks for a template's instantiation */
  MESSAGE_REQUIRED_HERE, /* another place that needs the code, such as an implicit constructor's */
  MESSAGE_CANDIDATE,     /* of overload resolution */
  MESSAGE_PREVIOUS,      /* the earlier declaration or label */
} MessageKind;

/* `canonical` has no typedefs, and no `struct` before it or `const` after it. */
typedef struct {
  Str written, canonical;
} TypeName;

typedef struct {
  MessageKind kind;
  Str name, type;      /* empty unless the kind says otherwise */
  bool has_suggestion; /* Clang took it for a typo */
  TypeName types[2];
  unsigned argument; /* from 1: of a candidate, the one that fails to convert, as in `types` */
} Classification;

/* Takes any text. The result's names are slices of it. */
Classification classify_message(Str text);

/* The name that Clang could not find, in any scope; empty for the other kinds. */
static inline Str undeclared_name(const Classification *self) {
  bool is_missing = self->kind == MESSAGE_UNDECLARED || self->kind == MESSAGE_NO_MEMBER ||
                    self->kind == MESSAGE_NO_TYPE;
  return is_missing ? self->name : STR("");
}
