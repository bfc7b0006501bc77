/* Carries the compiler's diagnostics of the ported text back to the original, as findings. */
#pragma once

#include "compiler/diagnostics/check_unit.h"
#include "compiler/repairs/repairs.h"

typedef struct {
  const UnitFiles *sources;
  bool with_warnings;
  PreviewFindingVec findings;
  bool is_spoilt; /* further errors would only follow from one that was reported */
  Map reported;   /* so that the passes of one unit repeat nothing */
} ErrorMapper;

/* `pass` names the GPU or the host if the parse is not the first; else it is empty. */
void carry_parse(ErrorMapper *self, const Parse *parse, Str pass);

/* The one finding for all that a missing -D breaks. */
void carry_missing_macro(ErrorMapper *self, const Parse *parse, const MissingMacro *missing);

/* A finding about the whole unit, at its first #include or line. */
Finding *carry_note(ErrorMapper *self, const char *code, Severity severity, Str message);

/* A finding at a place in one of the unit's files. */
void carry_finding(ErrorMapper *self, const PortedFile *ported_file, Finding *finding);
