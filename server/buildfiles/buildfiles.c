#include "buildfiles/buildfiles.h"

#include "base/path.h"
#include "buildfiles/cmake/cmake.h"
#include "buildfiles/languages.h"
#include "buildfiles/python/python.h"
#include "engine/registry.h"

BuildKind build_file_kind(Str path) {
  Str name = path_name(path), ending = path_extension(name);
  if (str_eq_ignoring_case(name, STR("CMakeLists.txt")) ||
      str_eq_ignoring_case(ending, STR("cmake")) || str_ends_with(name, STR(".cmake.in")))
    return BUILD_CMAKE;
  if (str_is(ending, "py")) return BUILD_PYTHON;
  if (str_in(ending, "mk MK mak MAK make makefile") || str_is(name, "make.inc")) return BUILD_MAKE;
  Str stem = str_cut(&name, '.');
  /* Makefile_gpu, makefile-cuda; but makefile_utils.sh is a script. */
  for (const char *gap = "_-"; *gap && ending.len == 0; gap++)
    stem = str_cut(&(Str){stem.ptr, stem.len}, *gap);
  bool is_other_kind = is_source_path(path) || str_ends_with(path, STR("~")) ||
                       str_in(ending, "prehip orig rej bak swp tmp md txt rst py PL patch diff");
  return str_in(stem, "Makefile makefile GNUmakefile") && !is_other_kind ? BUILD_MAKE : BUILD_NONE;
}

bool cmake_module_serves(Str path) { return !str_ends_with(path, STR(".in")); }

CMakeTraits cmake_file_traits(Arena *arena, Str text, const Options *options) {
  Source *source;
  const void *syntax;
  Script *script = script_read(arena, BUILD_CMAKE, text, &source, &syntax);
  script->cx = &(RuleContext){.options = options};
  script_find_vendors(script);
  return cmake_traits(script, syntax);
}

typedef struct {
  Script *script;
  const void *syntax;
  StringChecker *strings;
} ReadScript;

static void check(RuleContext *cx, const void *argument) {
  const ReadScript *read = argument;
  Script *script = read->script;
  script->cx = cx;
  script->claimed = ARENA_ARRAY(cx->arena, bool, script->text.len + 1);
  VEC_EACH (const Range, comment, &cx->source->comments) script_claim(script, *comment);
  script_find_vendors(script);
  script_check(script, read->syntax);
  script_write_edits(script);
  read->strings->cx = cx;
  if (script->kind == BUILD_PYTHON) python_check_strings(read->strings, script, read->syntax);
  cx->rule = rule_find(STR("pending-review"));
  cx->rule->check(cx);
}

Analysis *build_file_analyze(Arena *arena, Str path, Str text, const Options *options,
                             const BuildTree *tree) {
  Source *source;
  StringChecker strings = {.analyze = analyze_string};
  ReadScript read = {.strings = &strings};
  read.script = script_read(arena, build_file_kind(path), text, &source, &read.syntax);
  read.script->tree = tree;
  read.script->has_module = read.script->kind == BUILD_CMAKE && tree &&
                            tree->cmake_module.path.len && cmake_module_serves(path);
  Analysis *analysis =
      analyze(arena, &(AnalysisInput){path, source, options, .check = check, .argument = &read});
  add_string_names(arena, &strings, analysis);
  return analysis;
}
