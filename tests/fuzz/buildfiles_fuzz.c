/* Reads any bytes as each kind of build file, in both styles, and checks what always holds. */
#include "fuzz.h"

#include "buildfiles/buildfiles.h"
#include "engine/actions.h"

static void try_findings(Arena *arena, const Analysis *analysis, Str text) {
  enum { MOST_TRIED = 4 };
  for (size_t i = 0; i < analysis->findings.len; i++) {
    const Finding *finding = analysis->findings.items[i];
    require_sound_finding(finding, text);
    if (i >= MOST_TRIED) continue;
    Range range;
    REQUIRE(build_file_hover(arena, analysis, finding->range.start, &range).len > 0);
    Patch patch = patch_fix(arena, analysis, action_silence(arena, analysis, finding));
    apply_checked(arena, &patch, text);
  }
}

static void try_file(Arena *arena, Str path, Str text, bool header_style) {
  Options options = options_default(arena);
  options.header_style = header_style;
  const Analysis *analysis = build_file_analyze(arena, path, text, &options, NULL);
  try_findings(arena, analysis, text);
  Patch patch =
      patch_port(arena, analysis, &(PortRequest){.with_review = true, .mark_reviews = true});
  REQUIRE(patch.edits.len == 0 || analysis->findings.len > 0);
  Str ported = apply_checked(arena, &patch, text);
  Patch renames = build_file_rename_sources(arena, path, ported, NULL);
  apply_checked(arena, &renames, ported);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Str PATHS[] = {STR_INIT("/CMakeLists.txt"), STR_INIT("/Makefile"),
                              STR_INIT("/setup.py")};
  Arena arena = {0};
  for (size_t i = 0; i < 2 * COUNT_OF(PATHS); i++)
    try_file(&arena, PATHS[i / 2], (Str){(const char *)data, size}, i % 2);
  arena_release(&arena);
  return 0;
}
