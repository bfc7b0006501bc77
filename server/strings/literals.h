/* The text that a run of C++ or Python string literals stands for, and the way back to the file. */
#pragma once

#include "edits/finding.h"

/* How the program fills values into a literal before it uses the text. */
typedef enum {
  FIELDS_NONE,
  FIELDS_BRACES,  /* an f-string, str.format or std::format */
  FIELDS_PERCENT, /* Python's % or sprintf */
  FIELDS_DOLLAR,  /* string.Template */
  FIELDS_UNKNOWN, /* in some other way, or in several */
} FieldSyntax;

/* Of a text that is filled in both ways. */
static inline FieldSyntax fields_of_both(FieldSyntax a, FieldSyntax b) {
  return a && b ? FIELDS_UNKNOWN : a ? a : b;
}

typedef struct {
  Range whole, contents; /* with and without its prefix and quotes */
  FieldSyntax fields;
  bool is_filled_again; /* after its own fields, in some other way */
  bool is_raw, is_python;
  bool can_break;     /* another literal may continue it on the next line */
  bool follows_value; /* an expression is joined in between it and the literal before */
} StringLiteral;

typedef VEC(StringLiteral) StringLiteralVec;

typedef struct {
  Str file;
  StringLiteralVec literals;
  Str text;         /* a name stands for each field and each joined value */
  RangeVec origins; /* in the file, of each byte of `text` */
  RangeVec fields;  /* in `text`, in order */
  /* The program may give braces, percent and dollar signs a meaning, so no edit writes them. */
  bool may_be_template;
  bool is_read_only; /* an escape or a field was not understood */
} StringText;

/* `literals` are in order, in `file`, and at least one. The result borrows both. */
StringText string_text_read(Arena *arena, Str file, StringLiteralVec literals);

/* The bytes of the file that spell a range of the text, which must not be empty. */
Range string_text_origin(const StringText *self, Range range);

/* Whether `text` has the name of a field in it. */
bool mentions_field(Str text);

/* The edit of the file that has the effect of `edit` on the text. False if none is certain to. */
bool string_text_edit(Arena *arena, const StringText *self, const Edit *edit, Edit *result);
