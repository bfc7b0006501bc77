#include "builder/build_findings.h"

#include "base/lines.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "buildfiles/buildfiles.h"
#include "buildfiles/toolchain/pretended_toolkit.h"
#include "edits/hipls_comments.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

bool build_owns(const BuildState *self, Str path) {
  VEC_EACH (BuildTarget *const, target, &self->model.targets)
    if (strvec_contains(&(*target)->outputs, path)) return false;
  Str binary = self->system.binary_folder;
  bool is_generated = path_is_within(path, binary) && !path_is_within(self->tree.root, binary) &&
                      !strvec_contains(&self->tree.files, path);
  return path_is_within(path, self->tree.root) && !is_generated &&
         file_info(path).type == FILE_REGULAR;
}

Str build_shown_path(const BuildState *self, Str path) {
  Str root = self->tree.root;
  return path_is_within(path, root) ? path_relative(self->arena, root, path) : path;
}

Str names_in_words(Arena *arena, const StrVec *names) {
  StrBuf text = {arena};
  for (size_t i = 0; i < names->len; i++)
    strbuf_format(&text, "%s%.*s",
                  i == 0                ? ""
                  : i + 1 == names->len ? " and "
                                        : ", ",
                  STR_ARG(names->items[i]));
  return strbuf_str(&text);
}

static Str line_of(Arena *arena, Str path, uint32_t line) {
  Str text;
  if (line == 0 || file_read_text(arena, path, &text) < 0) return STR("");
  Lines lines = lines_index(arena, text);
  return line <= lines.starts.len ? str_range(text, lines_range(&lines, line - 1)) : STR("");
}

/* configure_file() keeps a template's lines where they are. */
static BuildPlace in_template(const BuildState *self, BuildPlace place) {
  if (!path_is_within(place.path, self->system.binary_folder)) return (BuildPlace){0};
  Arena scratch = {0};
  Str line = line_of(&scratch, place.path, place.line), found = STR("");
  VEC_EACH (const Str, input, &self->model.inputs) {
    if (is_build_file(*input)) continue;
    if (str_starts_with(path_name(*input), path_name(place.path)) ||
        (found.len == 0 && line.len && str_eq(line, line_of(&scratch, *input, place.line))))
      found = *input;
  }
  arena_release(&scratch);
  return (BuildPlace){found, place.line, place.column};
}

/* Its path is empty if the project has no such place. hipls's CMake file is not the project's. */
static BuildPlace own_place(const BuildState *self, BuildPlace place) {
  if (str_is(path_name(place.path), CMAKE_MODULE_FILE)) return (BuildPlace){0};
  if (place.path.len == 0 || build_owns(self, place.path)) return place;
  return in_template(self, place);
}

static bool is_silenced(const BuildState *self, const Rule *rule, BuildPlace place) {
  if (strvec_contains(&self->settings->options.skipped_rules, str_from(rule->code))) return true;
  Arena scratch = {0};
  Str text;
  bool is_covered = false;
  if (place.line && file_read_text(&scratch, place.path, &text) == 0 &&
      str_contains(text, STR(IGNORE_MARK))) {
    const Source *source =
        is_build_file(place.path)
            ? build_file_analyze(&scratch, place.path, text, &self->settings->options, NULL)->source
            : source_parse(&scratch, text);
    Lines lines = lines_index(&scratch, text);
    SilenceVec silences = silences_find(&scratch, source);
    is_covered = place.line <= lines.starts.len &&
                 silences_cover(&silences, &(Finding){lines_range(&lines, place.line - 1), rule});
  }
  arena_release(&scratch);
  return is_covered;
}

void build_report(BuildState *self, const Rule *rule, Severity severity, BuildPlace place,
                  const char *format, ...) {
  Arena *arena = self->arena;
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(arena, format, arguments);
  va_end(arguments);
  place = own_place(self, place);
  if (place.path.len == 0) place = (BuildPlace){self->system.top_file};
  /* Each GPU and each unit meets the same error in a header. */
  if (!map_add(arena, &self->reported,
               str_format(arena, "%.*s:%u:%s", STR_ARG(place.path), place.line, message.ptr)) ||
      (rule != &rule_failed_build && is_silenced(self, rule, place)))
    return;
  VEC_PUSH(arena, &self->result.findings,
           (BuildFinding){working_tree_original(&self->tree, place), rule, severity, message});
}

static bool makes(const BuildState *self, const BuildTarget *target, const LogError *error) {
  Arena *arena = self->arena;
  if (self->system.kind == BUILD_MAKE)
    return str_eq(target->name, error->output) && str_eq(target->place.path, error->recipe.path);
  return str_contains(error->output, str_format(arena, "CMakeFiles/%s.dir/", target->name.ptr)) ||
         strvec_contains(&target->outputs,
                         path_resolve(arena, self->system.binary_folder, error->output));
}

static bool is_about(const LogError *error, const CompileStep *unit) {
  VEC_EACH (const BuildPlace, place, &error->places)
    if (str_eq(place->path, unit->source)) return true;
  return false;
}

const BuildTarget *build_failed_target(const BuildState *self, const LogError *error) {
  const BuildTarget *found = NULL;
  VEC_EACH (BuildTarget *const, target, &self->model.targets) {
    if (!makes(self, *target, error)) continue;
    /* One recipe may compile and then link. */
    VEC_EACH (const CompileStep *const, unit, &(*target)->units)
      if (error->kind != LOG_ERROR_NO_SYMBOL && is_about(error, *unit)) return *target;
    found = *target;
  }
  return found;
}

const CompileStep *build_failed_unit(const BuildState *self, const LogError *error) {
  const BuildTarget *target = build_failed_target(self, error);
  const CompileStepVec *units = target ? &target->units : &self->model.units;
  VEC_EACH (const CompileStep *const, unit, units)
    if (is_about(error, *unit)) return *unit;
  VEC_EACH (const CompileStep *const, unit, units)
    if (str_eq(path_name(error->output),
               str_concat(self->arena, path_name((*unit)->source), STR(".o"))))
      return *unit;
  return target && target->kind == TARGET_OBJECTS && units->len == 1 ? units->items[0] : NULL;
}

BuildPlace build_line_with(const BuildState *self, Str word) {
  Arena scratch = {0};
  BuildPlace place = {0};
  VEC_EACH (const Str, path, &self->tree.files) {
    Str text;
    if (place.line || !is_build_file(*path) || str_is(path_name(*path), CMAKE_MODULE_FILE) ||
        file_read_text(&scratch, *path, &text) < 0)
      continue;
    for (uint32_t line = 1; text.len && !place.line; line++) {
      Str whole = str_cut(&text, '\n'), code = str_cut(&whole, '#');
      size_t at = str_find(code, word), end = at + word.len;
      if (at != STR_NPOS && (at == 0 || !is_word_char(code.ptr[at - 1])) &&
          (end == code.len || !is_word_char(code.ptr[end])))
        place = (BuildPlace){*path, line, (uint32_t)at + 1};
    }
  }
  arena_release(&scratch);
  return place;
}

static BuildPlace place_of_subject(const BuildState *self, const LogError *error) {
  Str subject = error->subject;
  if (subject.len == 0) return (BuildPlace){0};
  if (error->kind == LOG_ERROR_UNKNOWN_FLAG) return build_line_with(self, str_cut(&subject, '='));
  if (error->kind == LOG_ERROR_NO_LIBRARY) {
    BuildPlace place = build_line_with(self, str_concat(self->arena, STR("-l"), subject));
    return place.line ? place : build_line_with(self, subject);
  }
  const SourceKernel *kernel =
      error->kind == LOG_ERROR_SHARED_MEMORY ? kernel_index_find(&self->kernels, subject) : NULL;
  return kernel ? kernel->place : (BuildPlace){0};
}

static BuildPlace place_of_command(const BuildState *self, const LogError *error) {
  const CompileStep *unit = build_failed_unit(self, error);
  const BuildTarget *target = build_failed_target(self, error);
  if (unit && error->kind != LOG_ERROR_NO_SYMBOL && error->kind != LOG_ERROR_UNKNOWN_FLAG &&
      build_owns(self, unit->source))
    return (BuildPlace){unit->source};
  if (self->system.kind == BUILD_MAKE && error->recipe.line) return error->recipe;
  return target ? target->place : (BuildPlace){0};
}

static void report_error(BuildState *self, const LogError *error) {
  BuildPlace place = place_of_subject(self, error);
  Str origin = STR("");
  VEC_EACH (const BuildPlace, each, &error->places) {
    if (place.path.len) break;
    place = own_place(self, *each);
    if (place.path.len == 0 && each == error->places.items)
      origin = str_format(self->arena, " (in %.*s:%u)", STR_ARG(path_name(each->path)), each->line);
  }
  if (place.path.len == 0) place = place_of_command(self, error);
  bool is_link = error->kind == LOG_ERROR_NO_SYMBOL || error->kind == LOG_ERROR_NO_DEVICE_SYMBOL;
  if (is_link && error->output.len)
    origin = str_format(self->arena, " (in the link of %.*s)", STR_ARG(path_name(error->output)));
  build_report(self, &rule_failed_build, SEVERITY_ERROR, place, "%.*s%.*s", STR_ARG(error->message),
               STR_ARG(origin));
}

void build_report_errors(BuildState *self, const LogErrorVec *errors) {
  VEC_EACH (const LogError, error, errors) report_error(self, error);
}
