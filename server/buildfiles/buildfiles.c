#include "buildfiles/buildfiles.h"

#include "base/path.h"
#include "engine/context.h"

BuildKind build_file_kind(Str path) {
  Str name = path_name(path), ending = path_extension(name);
  if (str_is(name, "CMakeLists.txt") || str_is(ending, "cmake") ||
      str_ends_with(name, STR(".cmake.in")))
    return BUILD_CMAKE;
  if (str_is(name, "setup.py")) return BUILD_PYTHON;
  if (str_in(ending, "mk mak make makefile") || str_is(name, "make.inc")) return BUILD_MAKE;
  Str stem = str_cut(&name, '.');
  bool is_other_kind = is_source_path(path) || str_ends_with(path, STR("~")) ||
                       str_in(ending, "prehip orig rej bak swp tmp md txt rst py PL patch diff");
  return str_in(stem, "Makefile makefile GNUmakefile") && !is_other_kind ? BUILD_MAKE : BUILD_NONE;
}

static void check(Context *cx, const void *argument) { (void)cx, (void)argument; }

Analysis *build_file_analyze(Arena *arena, Str path, Str text, const Options *options,
                             const BuildTree *tree) {
  Source *source = source_parse(arena, STR(""));
  source->text = text;
  source->comment_style = COMMENTS_HASH;
  return analyze(arena, &(AnalysisInput){path, source, options, .check = check, .argument = tree});
}

Str build_file_hover(Arena *arena, const Analysis *analysis, uint32_t offset, Range *range) {
  VEC_EACH (Finding *const, finding, &analysis->findings)
    if (range_touches((*finding)->range, (Range){offset, offset})) {
      *range = (*finding)->range;
      return str_copy(arena, (*finding)->message);
    }
  return STR("");
}

Patch build_file_rename_sources(Arena *arena, Str path, Str text, const Renaming *renaming) {
  (void)path, (void)renaming;
  Patch patch = {0};
  for (uint32_t at = 0; at + 3 <= text.len; at++)
    if (str_starts_with(str_skip(text, at), STR(".cu")) &&
        (at + 3 == text.len || !is_word_char(text.ptr[at + 3])))
      VEC_PUSH(arena, &patch.edits, (TextEdit){{at + 1, at + 3}, STR("hip")});
  return patch;
}
