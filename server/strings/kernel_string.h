/* Checks a string of device code as a file of its own, and reports in the file that holds it. */
#pragma once

#include "rules/context.h"
#include "strings/literals.h"

/* Runs the rules over a parsed text, and does not look into that text's strings. */
typedef const Analysis *AnalyzeText(Arena *arena, const Source *source, const Options *options);

/* What compiles the strings of a file on AMD. */
typedef enum {
  STRINGS_FOR_UNKNOWN, /* they are ported for hipRTC, and each fix needs review */
  STRINGS_FOR_HIPRTC,
  STRINGS_FOR_HIPCC,
} StringCompiler;

typedef struct {
  RuleContext *cx;
  AnalyzeText *analyze;
  StringCompiler compiler;
  bool has_name_lines; /* Jitify takes a program's first line for its name */
  VEC(NameUse) names;  /* CUDA's names in the strings so far, at their places in the file */
} StringChecker;

/* `literals` are joined into one text. It does nothing unless that is device code. */
void check_kernel_string(StringChecker *self, StringLiteralVec literals);

/* Adds the names that were found to an analysis, which the compiler tier must then not see. */
void add_string_names(Arena *arena, const StringChecker *self, Analysis *analysis);
