#include "engine/string_names.h"

#include "strings/cxx_strings.h"

static void check(RuleContext *cx, const void *argument) {
  StringChecker *const *checker = argument;
  (*checker)->cx = cx;
  check_cxx_strings(*checker);
}

const NameUse *string_name_at(Arena *arena, const Analysis *analysis, uint32_t offset) {
  const Source *source = analysis->source;
  if (token_kind(source, source_token_at(source, offset)) != TOK_STRING) return NULL;
  StringChecker *checker = &(StringChecker){.analyze = analyze_string};
  Analysis *again = analyze(arena, &(AnalysisInput){analysis->path, source, analysis->options,
                                                    .check = check, .argument = &checker});
  add_string_names(arena, checker, again);
  return analysis_name_at(again, offset);
}
