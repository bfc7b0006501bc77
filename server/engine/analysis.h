/* The engine: text, options and summaries go in, findings come out. It does no I/O and cannot fail.
 */
#pragma once

#include "edits/analysis.h"
#include "model/file_summary.h"
#include "syntax/source.h"

typedef struct {
  Str path; /* its ending tells a translation unit from a header; may be empty */
  const Source *source;
  const Options *options;
  const Index *index; /* NULL for a file with no project */
  /* From the compiler, in any order: names that are the project's, though they look like CUDA's. */
  RangeVec own_names;
  /* For a file that is not C++: runs in place of the rules. */
  void (*check)(RuleContext *cx, const void *argument);
  const void *argument;
  HeaderStyle *header_style; /* for C++ in that style; `source` is then its view's */

  /* Of `source`, where the caller has them already. The result may then borrow from them. */
  const ParsedFile *parsed;
  const FileSummary *summary;
} AnalysisInput;

/* What other files need to know of this one, the rules' records included. Never returns NULL. */
FileSummary *summarize(Arena *arena, Str path, const ParsedFile *parsed);

/* Runs every rule. Never returns NULL. Several threads may analyse at once, each in its own arena.
 */
Analysis *analyze(Arena *arena, const AnalysisInput *input);

/* The same for the device code in a string, whose own strings it leaves alone. */
const Analysis *analyze_string(Arena *arena, const Source *source, const Options *options);

/* Without tokens or findings, for a file that prefilter.h has shown to be plain. */
Analysis *analysis_of_nothing(Arena *arena, Str path, Str text, const Options *options);
