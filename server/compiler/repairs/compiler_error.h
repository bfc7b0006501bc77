/* One of Clang's errors at its place in the user's text, and what the repairs share. */
#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/units/unit_files.h"

/* All that it points to lives in the arena of `unit`. */
typedef struct {
  const UnitFiles *unit;
  const Parse *parse;
  const Diagnostic *diagnostic;
  const PortedFile *ported_file; /* never NULL */
  Finding *finding;              /* in the original of `ported_file`, with Clang's message */
  Fix *repair;                   /* the one of its fixes that a port applies; see error_site.h */
  Str explanation;               /* sentences that follow Clang's message; may be empty */
  bool is_in_place;              /* the finding is where Clang put the error */
  bool is_on_include;            /* it is on the #include that leads there */
  bool has_project_note;         /* one of Clang's notes points into the project */
  bool hides_later_errors;       /* the errors after it only follow from it */
  bool is_repaired_per_use;      /* it is in a macro, and each use needs a repair of its own */
} CompilerError;

static inline const Classification *compiler_error_class(const CompilerError *self) {
  return &self->diagnostic->message.classification;
}

/* The token of the original at the error; 0 if there is none, or the error is not in place. */
TokenId compiler_error_token(const CompilerError *self);

/* Reports the error under the rule `code`, which must exist, and sets its explanation. */
void compiler_error_explain(CompilerError *self, const char *code, const char *format, ...)
    PRINTF_LIKE(3);

/* Adds a fix with no edits yet to `finding`. It is only offered in editors; see offer_repair(). */
Fix *offer_fix(Arena *arena, Finding *finding, FixKind kind, Str title);

/* Puts lines of directives around `range` of `text`, which need not have its lines to itself. */
void fix_surround(Arena *arena, Fix *fix, Str text, Range range, Str before, Str after);

/* The file of the unit that #defines `name`, or NULL. */
const PortedFile *macro_definer(const UnitFiles *unit, Str name);
