/* Reads any bytes as each kind of build file, in both styles, and checks what always holds. */
#include "fuzz.h"

#include "buildfiles/buildfiles.h"
#include "buildfiles/survey.h"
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

/* Every file of this disk has the same text, so each include leads back to it. */
static bool read_input(void *input, Arena *arena, Str path, Str *text) {
  (void)arena;
  (void)path;
  *text = *(const Str *)input;
  return true;
}

static bool exists(void *input, Str path) {
  (void)input;
  return !str_ends_with(path, STR("makefile"));
}

static SurveyEntryVec list(void *input, Arena *arena, Str folder) {
  (void)input;
  SurveyEntryVec entries = {0};
  VEC_PUSH(arena, &entries, (SurveyEntry){STR("a.cu")});
  if (folder.len < 8) VEC_PUSH(arena, &entries, (SurveyEntry){STR("src"), true});
  return entries;
}

static void try_survey(Arena *arena, Str text) {
  BuildSurvey survey =
      build_survey(arena, &(SurveyDisk){&text, read_input, exists, list}, STR("/p"));
  VEC_EACH (const MapEntry, unit, &survey.units) REQUIRE(unit->key.len > 0);
}

static Str no_note(const BuildTree *tree, Arena *arena, Str macro) {
  (void)tree;
  (void)arena;
  return str_slice(macro, 0, 0);
}

static bool needs_rocprim(const BuildTree *tree) { return tree != NULL; }

static void try_module(Arena *arena, Str text, bool header_style) {
  Options options = options_default(arena);
  options.header_style = header_style;
  BuildTree tree = {.ptx_note = no_note,
                    .needs_rocprim = needs_rocprim,
                    .cmake_module = {STR("/" CMAKE_MODULE_FILE), true}};
  const Analysis *analysis =
      build_file_analyze(arena, STR("/CMakeLists.txt"), text, &options, &tree);
  try_findings(arena, analysis, text);
  Patch patch = patch_port(arena, analysis, &(PortRequest){.with_review = true});
  apply_checked(arena, &patch, text);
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
  try_module(&arena, (Str){(const char *)data, size}, size % 2);
  try_survey(&arena, (Str){(const char *)data, size});
  arena_release(&arena);
  return 0;
}
