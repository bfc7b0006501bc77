/* Explains the compiler's errors whose cause is known, and offers to mend them. */
#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/units/unit_files.h"

/* One of the compiler's errors, at the place in the project's text that it comes from. */
typedef struct {
  const UnitFiles *sources;
  const Parse *parse;
  const Diagnostic *diagnostic;
  const PortedFile *ported_file;
  Finding *finding;      /* in `ported_file`; starts with the compiler's words */
  bool is_in_place;      /* the compiler's own place, and not just the way there */
  bool is_on_include;    /* at the #include that leads to the compiler's place */
  bool has_project_note; /* one of the compiler's notes points into the project */
  bool spoils_the_rest;  /* the errors after it only follow from it */
} CompilerError;

/* May change the finding's rule and message, and add fixes. */
void compiler_error_explain(CompilerError *self);

/* Whether the unit has an error from a header of its own that hides a toolkit's (shadowing.c). */
bool compiler_error_explain_shadowing(CompilerError *self);

/* Fixes that come of a compiler's guess are for review, and no part of a whole port. */
Fix *offer_fix(Arena *arena, Finding *finding, FixKind kind, Str title);

/* Offers to add `value` to a list in the project's .hipls.json (settings_fix.c). */
void offer_setting(const UnitFiles *sources, Finding *finding, const char *key, Str value);

/* The name that a message says is not declared; else empty. */
Str undeclared_name(Str message);

/* A macro that no flag defines, and under whose #if the declarations lie that the unit lacks. */
typedef struct {
  Str macro; /* empty if there is none */
  Str name;  /* one that it would declare; empty for an #error */
  const PortedFile *declared_in;
  uint32_t declared_at;
  const Diagnostic *diagnostic;
} MissingMacro;

/* See missing_macro.c. */
MissingMacro missing_macro_find(const UnitFiles *sources, const Parse *parse);

/* The file that #defines `name`, or NULL. */
const PortedFile *macro_definer(const UnitFiles *sources, Str name);
