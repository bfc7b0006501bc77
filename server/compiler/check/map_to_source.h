/* Maps the compiler's diagnostics of the ported text back to the original, as findings. */
#pragma once

#include "compiler/check/mapped_finding.h"
#include "compiler/repairs/missing_macro.h"

/* Set `unit` and `with_warnings`, and zero the rest. The findings live in the arena of `unit`. */
typedef struct {
  const UnitFiles *unit;
  bool with_warnings; /* keep Clang's warnings, in a file that is HIP already */
  PreviewFindingVec findings;
  CompilerErrorIdVec errors;
  ProposedRepairVec repairs;
  bool hides_later_errors; /* further errors would only follow from one that was reported */
  Map reported;            /* so that the passes of one unit repeat nothing */
} ErrorMapper;

/* `pass` names the GPU or the host if the parse is not the first; else it is empty. */
void map_parse(ErrorMapper *self, const Parse *parse, Str pass);

/* The one finding for all that a missing -D breaks. */
void map_missing_macro(ErrorMapper *self, const Parse *parse, const MissingMacro *missing);

/* Adds a finding about the whole unit, at its first #include or line. The rule must exist. */
Finding *map_unit_finding(ErrorMapper *self, const char *code, Severity severity, Str message);

/* Adds a finding in one of the unit's files, unless a setting or a comment silences it. */
void map_finding(ErrorMapper *self, const PortedFile *ported_file, Finding *finding);
