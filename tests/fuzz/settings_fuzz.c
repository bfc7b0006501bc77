/*
 * Reads any bytes as .hipls.json and, after a form feed, as a table of mappings and as the lines of
 * a .gitignore. Then ports code that uses the table's names.
 */
#include "fuzz.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/ignore.h"
#include "project/files/json_file.h"
#include "project/project.h"

enum { MOST_LINES_TRIED = 6 };

static bool is_confined(Arena *arena, Str settings) {
  json_t *value = json_parse_lenient(arena, settings, &(Problem){0});
  bool stays = stays_in_folder(value);
  json_decref(value);
  return stays;
}

/* Each of the table's first names, wherever a name can stand. */
static Str code_for(Arena *arena, const Options *options, Str table) {
  StrBuf code = {arena};
  for (int i = 0; i < MOST_LINES_TRIED && table.len; i++) {
    Str line = str_cut(&table, '\n'), name = str_trim(str_cut(&line, '\t'));
    Mapping row;
    if (!mapping_find_for(options->mappings, name, options->rocm, &row)) continue;
    mapping_find_by_hip(arena, options->mappings, row.hip);
    strbuf_add(&code, str_replace_all(arena,
                                      STR("#include <@>\nvoid f(cudaDeviceProp p) { @ a = @(1, p); "
                                          "switch (a) { case @: cudaFree(@<int>(a)); } }\n"),
                                      STR("@"), name));
  }
  return strbuf_str(&code);
}

static void try_port(Arena *arena, Project *project, Str path, Str text) {
  const Analysis *analysis = project_analyze(arena, project, path, text);
  VEC_EACH (Finding *const, finding, &analysis->findings) require_sound_finding(*finding, text);
  Patch patch = patch_port(arena, analysis, &(PortRequest){true, true});
  apply_checked(arena, &patch, text);
}

static void try_patterns(Arena *arena, const StrVec *excludes, Str lines) {
  IgnoreList list = {STR("/")};
  VEC_EACH (const Str, pattern, excludes) ignore_add(arena, &list, *pattern);
  while (lines.len) ignore_add(arena, &list, str_cut(&lines, '\n'));
  is_ignored(&list, STR("/src/a/a/kernel.cu"), false);
  is_ignored(&list, STR("/build"), true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str table = {(const char *)data, size}, text = str_cut(&table, '\f');
  if (is_confined(&arena, text)) {
    fuzz_write(&arena, SETTINGS_FILE, text);
    fuzz_write(&arena, "own.tsv", table);
    Project *project = project_new(fuzz_folder(), NULL);
    const Settings *settings = project_settings(project);
    REQUIRE(settings->options.gpus.len > 0);
    VEC_EACH (const Problem, problem, &settings->problems)
      REQUIRE(problem->message.len > 0 && problem_text(&arena, problem).len > problem->path.len);
    try_port(&arena, project, path_resolve(&arena, fuzz_folder(), STR("a.cu")),
             code_for(&arena, &settings->options, table));
    try_patterns(&arena, &settings->excludes, table);
    project_free(project);
  }
  arena_release(&arena);
  return 0;
}
