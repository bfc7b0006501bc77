/* Reads any bytes as each kind of literal, and as C++ and Python that hold kernels in strings. */
#include "fuzz.h"

#include "buildfiles/buildfiles.h"
#include "strings/literals.h"

typedef struct {
  Str opener, closer;
  bool is_raw, is_python;
} Quoting;

static StringText read_quoted(Arena *arena, Str file, const Quoting *quoting, FieldSyntax fields) {
  StringLiteralVec literals = {0};
  VEC_PUSH(
      arena, &literals,
      (StringLiteral){{0, (uint32_t)file.len},
                      {(uint32_t)quoting->opener.len, (uint32_t)(file.len - quoting->closer.len)},
                      fields,
                      .is_raw = quoting->is_raw,
                      .is_python = quoting->is_python});
  return string_text_read(arena, file, literals);
}

static Str spliced(Arena *arena, Str text, const Edit *edit) {
  return str_concat(arena, str_concat(arena, str_slice(text, 0, edit->range.start), edit->text),
                    str_skip(text, edit->range.end));
}

/* An edit that is written into a literal has just its own effect on the literal's text. */
static void try_edits(Arena *arena, Str contents, const Quoting *quoting, FieldSyntax fields) {
  enum { EDITS = 8, LONGEST = 12 };
  Str file = str_concat(arena, str_concat(arena, quoting->opener, contents), quoting->closer);
  StringText string = read_quoted(arena, file, quoting, fields);
  Str text = string.text;
  for (uint32_t i = 0, seed = str_hash(contents); i < EDITS && text.len; i++) {
    seed = seed * 1664525 + 1013904223;
    size_t start = (seed >> 8) % text.len, end = start + i % 3, from = (seed >> 4) % text.len;
    Edit edit = {{(uint32_t)start, (uint32_t)(end < text.len ? end : text.len)},
                 str_slice(text, from, from + LONGEST < text.len ? from + LONGEST : text.len)},
         outer;
    if (!string_text_edit(arena, &string, &edit, &outer)) continue;
    StringText after = read_quoted(arena, spliced(arena, file, &outer), quoting, fields);
    require_same("the edit's effect", after.text, spliced(arena, text, &edit));
  }
}

static void try_port(Arena *arena, const Analysis *analysis) {
  Str text = analysis->source->text;
  VEC_EACH (Finding *const, finding, &analysis->findings) require_sound_finding(*finding, text);
  Patch patch =
      patch_port(arena, analysis, &(PortRequest){.with_review = true, .mark_reviews = true});
  apply_checked(arena, &patch, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Quoting QUOTINGS[] = {{STR_INIT("\""), STR_INIT("\"")},
                                     {STR_INIT("R\"("), STR_INIT(")\""), true},
                                     {STR_INIT("'''"), STR_INIT("'''"), false, true},
                                     {STR_INIT("r'"), STR_INIT("'"), true, true}};
  Arena arena = {0};
  Str text = {(const char *)data, size};
  for (size_t i = 0; i < COUNT_OF(QUOTINGS); i++)
    for (FieldSyntax fields = FIELDS_NONE; fields < FIELDS_UNKNOWN; fields++)
      try_edits(&arena, str_slice(text, size / 2, size < 600 ? size : size / 2 + 300), &QUOTINGS[i],
                fields);
  Options options = options_default(&arena);
  try_port(&arena,
           analyze(&arena, &(AnalysisInput){STR("/a.cpp"), source_parse(&arena, text), &options}));
  try_port(&arena, build_file_analyze(&arena, STR("/a.py"), text, &options, NULL));
  arena_release(&arena);
  return 0;
}
