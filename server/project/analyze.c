/* Hands a file to the engine, with what its project knows. */
#include "base/path.h"
#include "edits/header_style/style.h"
#include "project/files/files.h"
#include "project/index/index.h"
#include "project/index/tree_search.h"
#include "project/project.h"

static HeaderStyle *header_style_of(Arena *arena, Project *self, Str text) {
  HeaderStyle *style = ARENA_NEW(arena, HeaderStyle);
  *style = (HeaderStyle){amd_view(arena, text), self->settings->compat_path, STR("")};
  depend_on_file(self->log, style->header_path);
  project_read(arena, self, style->header_path, &style->header_text);
  return style;
}

static Str text_of(void *project, Arena *arena, Str path) {
  Project *self = project;
  depend_on_file(self->log, path);
  Str text;
  return project_read(arena, self, path, &text) == 0 ? text : STR("");
}

static Index index_of(Project *self) {
  return (Index){self,    index_resolve,       search_files_with,  index_check_include,
                 text_of, search_source_paths, search_sources_with};
}

static CMakeModulePlace module_above(Arena *arena, const Project *self, Str path) {
  bool is_cmake = build_file_kind(path) == BUILD_CMAKE;
  for (Str folder; is_cmake && (folder = path_folder(path)).len < path.len; path = folder) {
    Str module = path_resolve(arena, folder, STR(CMAKE_MODULE_FILE));
    if (file_info(module).type == FILE_REGULAR) return (CMakeModulePlace){module};
    if (str_eq(folder, self->root)) break;
  }
  return (CMakeModulePlace){0};
}

Analysis *project_analyze_build_file(Arena *arena, Project *self, Str path, Str text,
                                     CMakeModulePlace module) {
  BuildTree tree = search_build_tree(self);
  tree.cmake_module = module;
  return build_file_analyze(arena, path, text, &self->settings->options, &tree);
}

Analysis *project_analyze_with(Arena *arena, Project *self, Str path, Str text,
                               RangeVec own_names) {
  if (is_build_file(path))
    return project_analyze_build_file(arena, self, path, text, module_above(arena, self, path));
  Index index = index_of(self);
  HeaderStyle *style =
      self->settings->options.header_style ? header_style_of(arena, self, text) : NULL;
  return analyze(
      arena, &(AnalysisInput){path, style ? style->view->source : source_parse(arena, text),
                              &self->settings->options, &index, own_names, .header_style = style});
}

Analysis *project_check(Arena *arena, Project *self, Str path, const Source *source,
                        void (*check)(RuleContext *cx, const void *argument),
                        const void *argument) {
  Index index = {self,
                 index_resolve,
                 search_files_with,
                 index_check_include,
                 text_of,
                 .sources_with = search_sources_with};
  return analyze(arena, &(AnalysisInput){path, source, &self->settings->options, &index,
                                         .check = check, .argument = argument});
}

Analysis *project_analyze(Arena *arena, Project *self, Str path, Str text) {
  return project_analyze_with(arena, self, path, text, (RangeVec){0});
}

Analysis *project_analyze_as_read(Arena *arena, Project *self, Str path, Str text,
                                  RangeVec own_names) {
  const Options *options = &self->settings->options;
  if (is_build_file(path)) return project_analyze(arena, self, path, text);
  if (search_is_plain(arena, self, path, text))
    return analysis_of_nothing(arena, path, text, options);
  if (file_kind(path) < FILE_DEVICE_HEADER || options->header_style)
    return project_analyze_with(arena, self, path, text, own_names);
  ParsedFile parsed = parsed_file_make(arena, source_parse(arena, text), options);
  const FileSummary *summary = index_share_summary(self, path, &parsed);
  Index index = index_of(self);
  return analyze(arena, &(AnalysisInput){path, parsed.source, options, &index, own_names,
                                         .parsed = &parsed, .summary = summary});
}
