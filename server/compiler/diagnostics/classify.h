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
  MESSAGE_SOMETIMES_UNSET, /* `name` is the variable, and the place a test or a label */
  MESSAGE_IGNORED_RESULT,  /* of a nodiscard type or function */

  MESSAGE_NO_MATCHING_CALL, /* `name` is the function */
  MESSAGE_AMBIGUOUS_NAME,
  MESSAGE_AMBIGUOUS_CALL,     /* likewise */
  MESSAGE_UNDEFINED_TEMPLATE, /* `name` is the class, with its scope and arguments */
  MESSAGE_BAD_CONVERSION,     /* from `types[0]` to `types[1]` */
  MESSAGE_BAD_OPERANDS,       /* of a binary operator, which have `types` */
  MESSAGE_BAD_SUBSCRIPT,      /* it is no integer */
  MESSAGE_VOID_ARITHMETIC,    /* on one or two `void *` */
  MESSAGE_TRUNCATED_POINTER,  /* by a cast to `types[0]` */

  MESSAGE_NARROWING,          /* between braces, to `types[0]` */
  MESSAGE_MISSING_TEMPLATE,   /* the keyword, before a dependent name */
  MESSAGE_MISSING_TYPENAME,   /* likewise */
  MESSAGE_DEPENDENT_BASE,     /* `name` is a member of one, and lacks `this->` */
  MESSAGE_SHARED_INITIALIZER, /* also a constructor's */
  MESSAGE_EXTERN_SHARED,      /* the variable is no array of unknown size */
  MESSAGE_DEVICE_LOCAL,       /* `__device__` on a local variable */
  MESSAGE_OTHER_SPACE,        /* a function is declared again with another execution space */
  MESSAGE_WRONG_SIDE,         /* host code uses the device function `name`, or the reverse */
  MESSAGE_DECLARED_TOO_LATE,  /* the function `name`, for a template that calls it */
  MESSAGE_OPERATOR_AS_DATA,   /* no parameters follow an operator's name */
  MESSAGE_MISPLACED_ATTRIBUTE,
  MESSAGE_MISPLACED_RESTRICT,
  MESSAGE_BUILTIN, /* an error or a note: the name is that of a function built into Clang */
  MESSAGE_EXTRA_QUALIFICATION, /* a member's class, inside that class */
  MESSAGE_JUMP_TO_LABEL,
  MESSAGE_JUMP_TO_CASE,
  MESSAGE_UNNAMED_RECORD,       /* a typedef names it too late */
  MESSAGE_BAD_UNROLL,           /* no loop follows the pragma, or another pragma does */
  MESSAGE_EXPECTED_CODE,        /* an expression or a statement */
  MESSAGE_NOT_CONSTANT,         /* or not a positive one */
  MESSAGE_NO_CONSTRUCTOR,       /* of `types[0]`, for these values or designators */
  MESSAGE_EXPLICIT_CONSTRUCTOR, /* is chosen where none may be */
  MESSAGE_NO_CONVERSION,        /* by a constructor or operator, from `types[0]` to `types[1]` */
  MESSAGE_UNION_BINDING,        /* a structured binding of `types[0]`, which holds a union */
  MESSAGE_ALIAS_CLASH,          /* a name is an alias, and also a class or another type */

  /* Notes. */
  MESSAGE_INCLUDED_FROM,
  MESSAGE_EXPANDED_FROM, /* a macro */
  MESSAGE_INSTANTIATION, /* the place that asks for a template's instantiation */
  MESSAGE_REQUIRED_HERE, /* another place that needs the code, such as an implicit constructor's */
  MESSAGE_CANDIDATE,     /* of overload resolution */
  MESSAGE_PREVIOUS,      /* the earlier declaration or label */
  MESSAGE_NEAR_MATCH, /* a method with the same parameters, which is neither defined nor overridden
                       */
  MESSAGE_DECLARED_HERE,
  MESSAGE_BYPASSED,     /* the variable whose initialiser a jump passes */
  MESSAGE_TYPEDEF_NAME, /* of an unnamed struct */
  MESSAGE_USES_THIS,    /* in a constant expression */
  MESSAGE_INITIALIZE,   /* just behind the name of a variable that is read unset */
  MESSAGE_CALLED_BY,    /* the call that brings a host and device function to one side */
} MessageKind;

/* Why a candidate is not viable. */
typedef enum {
  REJECTED_OTHERWISE,
  REJECTED_DEVICE_ONLY,       /* and the host calls it */
  REJECTED_HOST_ONLY,         /* and the device calls it */
  REJECTED_OTHER_SPACE,       /* a template, for a specialisation or an explicit instantiation */
  REJECTED_NOT_CONST,         /* a method of a const object */
  REJECTED_TEMPLATE_ARGUMENT, /* one that is written out */
  REJECTED_LIST,              /* an argument in braces does not fit `types[1]` */
} Rejection;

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
  Rejection rejection;
  Str builtin_index; /* "threadIdx" or the like, if the message names the type that HIP gives it */
} Classification;

/* Takes any text. The result's names are slices of it. */
Classification classify_message(Str text);

/* The name that Clang could not find, in any scope; empty for the other kinds. */
static inline Str undeclared_name(const Classification *self) {
  bool is_missing = self->kind == MESSAGE_UNDECLARED || self->kind == MESSAGE_NO_MEMBER ||
                    self->kind == MESSAGE_NO_TYPE;
  return is_missing ? self->name : STR("");
}
