/* Explains the compiler's errors whose cause is known, and offers to mend them. */
#pragma once

#include "semantic/diagnostics.h"
#include "semantic/sources.h"

/* One of the compiler's errors, at the place in the project's text that it comes from. */
typedef struct {
  const Sources *sources;
  const Parse *parse;
  const Diagnostic *diagnostic;
  const Draft *draft;
  Finding *finding;      /* in `draft`; starts with the compiler's words */
  bool is_in_place;      /* the compiler's own place, and not just the way there */
  bool is_on_include;    /* at the #include that leads to the compiler's place */
  bool has_project_note; /* one of the compiler's notes points into the project */
  bool spoils_the_rest;  /* the errors after it only follow from it */
} Fault;

/* May change the finding's rule and message, and add fixes. */
void fault_explain(Fault *self);

/* Whether the unit has an error from a header of its own that hides a toolkit's (shadowing.c). */
bool fault_explain_shadowing(Fault *self);

/* Fixes that come of a compiler's guess are for review, and no part of a whole port. */
Fix *offer_fix(Arena *arena, Finding *finding, FixKind kind, Str title);

/* Offers to add `value` to a list in the project's .hipls.json (settings_fix.c). */
void offer_setting(const Sources *sources, Finding *finding, const char *key, Str value);

/* The name that a message says is not declared; else empty. */
Str undeclared_name(Str message);

/* A macro that no flag defines, and under whose #if the declarations lie that the unit lacks. */
typedef struct {
  Str macro; /* empty if there is none */
  Str name;  /* one that it would declare; empty for an #error */
  const Draft *declared_in;
  uint32_t declared_at;
  const Diagnostic *diagnostic;
} MissingMacro;

/* See missing_macro.c. */
MissingMacro missing_macro_find(const Sources *sources, const Parse *parse);

/* The file that #defines `name`, or NULL. */
const Draft *macro_definer(const Sources *sources, Str name);
