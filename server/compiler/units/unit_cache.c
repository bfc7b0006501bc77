#include "compiler/units/unit_cache.h"

#include "base/path.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "project/toolchain/cuda_toolkit.h"

enum { MOST_PORTED_BYTES = 8 << 20, MOST_INCLUDERS_TRIED = 200 };

bool is_checkout(Arena *arena, Str folder) {
  return file_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING;
}

bool has_file(Arena *arena, Str folder, Str name) {
  return file_info(path_resolve(arena, folder, name)).type == FILE_REGULAR;
}

UnitCache *unit_cache_new(Project *project, bool with_review) {
  UnitCache *self = heap_alloc(sizeof *self);
  self->project = project;
  self->with_review = with_review;
  self->commands = compile_commands_new(project_root(project), project_settings(project));
  self->cuda_path = cuda_toolkit_find(&self->arena, project_settings(project));
  return self;
}

static void forget_ported_files(UnitCache *self) {
  VEC_EACH (const MapEntry, entry, &self->ported_files) ported_file_release(entry->value);
  arena_release(&self->ported_file_arena);
  self->ported_files = (Map){0};
  self->ported_file_bytes = 0;
}

void unit_cache_free(UnitCache *self) {
  if (!self) return;
  forget_ported_files(self);
  compile_commands_free(self->commands);
  arena_release(&self->arena);
  free(self);
}

static const FileRepairs *repairs_of(const UnitCache *self, Str path) {
  return self->repairs ? map_get(self->repairs, path) : NULL;
}

PortedFile *unit_cache_port(const UnitCache *self, Str path, Str text) {
  return ported_file_new(self->project, path, text, (RangeVec){0}, repairs_of(self, path),
                         self->with_review);
}

static PortedFile *header_with(UnitCache *self, Str path, Str text, bool *has_changed) {
  PortedFile *ported_file = map_get(&self->ported_files, path);
  if (ported_file && str_eq(ported_file->text, text) &&
      ported_file->repairs == repairs_of(self, path))
    return ported_file_retain(ported_file);
  *has_changed |= ported_file != NULL;
  if (ported_file || self->ported_file_bytes > MOST_PORTED_BYTES) forget_ported_files(self);
  ported_file = unit_cache_port(self, path, text);
  map_put(&self->ported_file_arena, &self->ported_files, ported_file->path, ported_file);
  self->ported_file_bytes += text.len;
  return ported_file_retain(ported_file);
}

PortedFile *unit_cache_header(UnitCache *self, Str path, bool *has_changed) {
  if (unit_cache_is_abandoned(self)) return NULL;
  Arena scratch = {0};
  Str text;
  bool is_readable =
      project_read(&scratch, self->project, path, &text) == 0 && !encoding_refusal(text);
  PortedFile *ported_file = is_readable ? header_with(self, path, text, has_changed) : NULL;
  arena_release(&scratch);
  return ported_file;
}

static bool includes(UnitCache *self, Str unit, Str header) {
  Arena scratch = {0};
  StrVec headers = project_included_files(&scratch, self->project, unit);
  bool found = strvec_contains(&headers, header);
  arena_release(&scratch);
  return found;
}

/* The start of `text`, to well past the last word that may be an include directive's. */
static Str part_with_includes(Str text) {
  enum { LONGEST_DIRECTIVE = 512 };
  static const Str KEYWORDS[] = {STR_INIT("include"), STR_INIT("import")};
  size_t end = 0;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    for (size_t at; (at = str_find(str_skip(text, end), KEYWORDS[i])) != STR_NPOS;)
      end += at + KEYWORDS[i].len;
  return end + LONGEST_DIRECTIVE < text.len ? str_slice(text, 0, end + LONGEST_DIRECTIVE) : text;
}

/*
 * Spares the search for an includer a parse of each whole unit. `dead_ends`, which is in `arena`,
 * has the files that are known not to lead to `header`.
 */
static bool may_include(Arena *arena, UnitCache *self, Str unit, Str header, Map *dead_ends) {
  Arena scratch = {0};
  Str text;
  if (project_read(&scratch, self->project, unit, &text) < 0 || encoding_refusal(text))
    text = STR("");
  ParsedFile start = parsed_file_make(&scratch, source_parse(&scratch, part_with_includes(text)),
                                      &project_settings(self->project)->options);
  const FileSummary *summary = summarize(&scratch, unit, &start);
  bool may = false;
  for (size_t i = 0; i < summary->includes.len && !may; i++) {
    const SummaryInclude *include = &summary->includes.items[i];
    Str path = project_resolve_include(self->project, unit, include->written, include->is_quoted);
    if (path.len == 0 || map_get(dead_ends, path)) continue;
    may = str_eq(path, header) || includes(self, path, header);
    if (!may) map_add(arena, dead_ends, path);
  }
  arena_release(&scratch);
  return may;
}

typedef struct {
  Str path;
  size_t score;
} Candidate;

static int compare_candidates(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  return a->score != b->score ? compare_sizes(b->score, a->score) : str_compare(a->path, b->path);
}

static Str find_includer(Arena *scratch, UnitCache *self, Str header) {
  StrVec files = project_files(self->project);
  VEC(Candidate) candidates = {0};
  VEC_EACH (const Str, path, &files) {
    FileKind kind = file_kind(*path);
    size_t shared = 0;
    while (shared < path->len && shared < header.len && path->ptr[shared] == header.ptr[shared])
      shared++;
    if (kind == FILE_DEVICE_UNIT || kind == FILE_HOST_UNIT)
      VEC_PUSH(scratch, &candidates, (Candidate){*path, shared});
  }
  VEC_SORT(&candidates, compare_candidates);
  Map dead_ends = {0};
  for (FileKind kind = FILE_DEVICE_UNIT; kind <= FILE_HOST_UNIT; kind++) {
    size_t tried = 0;
    VEC_EACH (const Candidate, candidate, &candidates)
      if (file_kind(candidate->path) == kind && tried++ < MOST_INCLUDERS_TRIED &&
          !unit_cache_is_abandoned(self) &&
          (project_has_read(self->project, candidate->path) ||
           may_include(scratch, self, candidate->path, header, &dead_ends)) &&
          includes(self, candidate->path, header))
        return candidate->path;
  }
  return STR("");
}

Str unit_cache_includer(UnitCache *self, Str header) {
  Str *known = map_get(&self->includers, header);
  if (known && includes(self, *known, header)) return *known;
  Arena scratch = {0};
  Str found = find_includer(&scratch, self, header);
  arena_release(&scratch);
  if (found.len == 0) return found;
  known = ARENA_NEW(&self->arena, Str);
  *known = str_copy(&self->arena, found);
  map_put(&self->arena, &self->includers, str_copy(&self->arena, header), known);
  return *known;
}

/* As "-DNAME", or as a word in CMake's `…_definitions(…)`. */
static bool text_defines(Str text, Str macro) {
  for (size_t from = 0, at; (at = str_find(str_skip(text, from), macro)) != STR_NPOS;
       from += at + 1) {
    Str before = str_slice(text, 0, from + at), after = str_skip(text, from + at + macro.len);
    if (after.len && is_word_char(after.ptr[0])) continue;
    if (str_ends_with(before, STR("-D"))) return true;
    size_t open = str_find_last_char(before, '(');
    if (open != STR_NPOS && !is_word_char(text.ptr[from + at - 1]) &&
        str_find_char(str_skip(before, open), ')') == STR_NPOS &&
        str_ends_with(str_slice(before, 0, open), STR("_definitions")))
      return true;
  }
  return false;
}

bool unit_cache_build_defines(UnitCache *self, Str path, Str macro) {
  Arena scratch = {0};
  bool found = false;
  int levels_left = is_checkout(&scratch, project_root(self->project)) ? 0 : LEVELS_ABOVE_ROOT;
  for (Str folder = path; !found && path_folder(folder).len < folder.len;) {
    folder = path_folder(folder);
    if (!path_is_within(folder, project_root(self->project)) && levels_left-- == 0) break;
    for (Str names = STR("Makefile makefile GNUmakefile CMakeLists.txt setup.py meson.build"), text;
         names.len;)
      found |=
          file_read(&scratch, path_resolve(&scratch, folder, str_cut(&names, ' ')), &text) == 0 &&
          text_defines(text, macro);
  }
  arena_release(&scratch);
  return found;
}

StrVec unit_cache_assumed_macros(const UnitCache *self, Str path) {
  const StrVec *macros = map_get(&self->assumed_macros, path);
  return macros ? *macros : (StrVec){0};
}

void unit_cache_assume_macro(UnitCache *self, Str path, Str macro) {
  void **slot = map_slot(&self->arena, &self->assumed_macros, str_copy(&self->arena, path));
  if (!*slot) *slot = ARENA_NEW(&self->arena, StrVec);
  if (!strvec_contains(*slot, macro))
    VEC_PUSH(&self->arena, (StrVec *)*slot, str_copy(&self->arena, macro));
}
