#include "project/index/include_resolver.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "model/parsed_file.h"
#include "project/files/files.h"
#include "project/files/walk.h"
#include "project/settings/root.h"
#include "project/toolchain/cuda_toolkit.h"

/* A loose file in a home folder must not send hipls through the whole disk. */
enum { MOST_ENTRIES = 500000, MOST_ENTRIES_OF_A_LOOSE_FOLDER = 20000 };

size_t locator_walk_limit(Arena *arena, Str root) {
  return project_is_marked(arena, root) ? MOST_ENTRIES : MOST_ENTRIES_OF_A_LOOSE_FOLDER;
}

/* The last two parts of a path, or its only one. */
static Str short_path(Str path) {
  size_t slash = str_find_last_char(path, '/');
  return slash == STR_NPOS ? path
                           : str_skip(path, str_find_last_char(str_slice(path, 0, slash), '/') + 1);
}

static void file_under(Locator *self, Str ending, Str path) {
  void **slot = map_slot(&self->arena, &self->by_name, ending);
  if (!*slot) *slot = ARENA_NEW(&self->arena, StrVec);
  VEC_PUSH(&self->arena, (StrVec *)*slot, path);
}

void locator_adopt(Locator *self, const StrVec *paths) {
  if (self->has_walked) return;
  self->has_walked = true;
  VEC_EACH (const Str, each, paths) {
    if (!is_source_path(*each)) continue;
    Str path = str_copy(&self->arena, *each);
    VEC_PUSH(&self->arena, &self->files, path);
    file_under(self, path_name(path), path);
    file_under(self, short_path(path), path);
  }
}

StrVec locator_files(Locator *self) {
  if (self->has_walked) return self->files;
  Arena scratch = {0};
  Walk walk = {self->root, &self->settings->excludes, is_source_path,
               locator_walk_limit(&scratch, self->root)};
  StrVec files = walk_files(&scratch, &walk, self->root, NULL);
  locator_adopt(self, &files);
  arena_release(&scratch);
  return self->files;
}

static Str find_in(Locator *self, Arena *scratch, Str folder, Str name) {
  Str path = path_resolve(scratch, folder, name);
  const Str *known = map_get(&self->exists, path);
  if (known) return *known;
  Str *found = ARENA_NEW(&self->arena, Str);
  path = str_copy(&self->arena, path);
  *found = file_info(path).type == FILE_REGULAR ? path : STR("");
  map_put(&self->arena, &self->exists, path, found);
  return *found;
}

/* The first of the sorted `paths` that starts with `prefix`, ends in `/name`, and is not `from`. */
static Str first_below(const StrVec *paths, Str prefix, Str name, Str from) {
  for (size_t i = VEC_COUNT_BELOW(paths, &prefix, compare_strs);
       i < paths->len && str_starts_with(paths->items[i], prefix); i++) {
    Str path = paths->items[i];
    if (path.len > name.len && str_ends_with(path, name) &&
        path.ptr[path.len - name.len - 1] == '/' && !str_eq(path, from))
      return path;
  }
  return STR("");
}

/* Of the files whose path ends in `name`, the nearest to `from`. */
static Str find_in_tree(Locator *self, Str from, Str name) {
  while (str_starts_with(name, STR("../"))) name = str_skip(name, 3);
  locator_files(self);
  const StrVec *candidates = map_get(&self->by_name, short_path(name));
  if (!candidates) return STR("");
  for (Str prefix = from;; prefix.len--) {
    prefix.len = str_find_last_char(prefix, '/') + 1;
    Str found = first_below(candidates, prefix, name, from);
    if (found.len || prefix.len == 0) return found;
  }
}

static bool is_toolkit_folder(Locator *self, Arena *scratch, Str folder) {
  return find_in(self, scratch, folder, STR("cuda_runtime_api.h")).len ||
         find_in(self, scratch, folder, STR("hip/hip_version.h")).len;
}

static size_t namesakes(Locator *self, Str name) {
  const StrVec *paths = map_get(&self->by_name, path_name(name));
  return paths ? paths->len : 0;
}

/* In the include folders of the command that `from` has or borrows. */
static bool find_by_command(Locator *self, Arena *scratch, Str from, Str name, bool is_quoted,
                            Str *found) {
  if (!self->commands) self->commands = compile_commands_new(self->root, self->settings);
  FileFlags *command = map_get(&self->flags_by_file, from);
  if (!command) {
    command = ARENA_NEW(&self->arena, FileFlags);
    *command = compile_commands_for(&self->arena, self->commands, from);
    map_put(&self->arena, &self->flags_by_file, str_copy(&self->arena, from), command);
    const Problem *problem =
        command->problems.len ? command->problems.items : compile_commands_problem(self->commands);
    if (problem && self->flag_problem.message.len == 0) self->flag_problem = *problem;
  }
  const StrVec *lists[] = {&command->flags.quote_folders, &command->flags.folders};
  for (size_t i = is_quoted ? 0 : 1; i < COUNT_OF(lists); i++)
    VEC_EACH (const Str, folder, lists[i])
      if (found->len == 0 && !is_toolkit_folder(self, scratch, *folder) &&
          !is_cuda_include_folder(scratch, *folder))
        *found = find_in(self, scratch, *folder, name);
  return found->len > 0;
}

static Str find(Locator *self, Arena *scratch, Str from, Str name, bool is_quoted) {
  Str found =
      is_quoted ? find_in(self, scratch, from.len ? path_folder(from) : self->root, name) : STR("");
  if (str_eq(found, from)) found = STR("");
  VEC_EACH (const Str, folder, &self->settings->include_paths)
    if (found.len == 0 &&
        (path_is_within(*folder, self->root) || !is_toolkit_folder(self, scratch, *folder)))
      found = find_in(self, scratch, *folder, name);
  if (found.len || is_standard_header(name) || (!is_quoted && is_hip_header(name))) return found;

  /* A compile database can be large, so it is read only when named, or to settle a doubt. */
  Mapping row;
  bool is_toolkit_name = mapping_find(NULL, name, &row);
  if (is_quoted || !is_toolkit_name) locator_files(self);
  bool is_in_doubt =
      is_toolkit_name ? is_quoted && namesakes(self, name) > 0 : namesakes(self, name) > 1;
  if (from.len && (is_in_doubt || self->settings->build_path.len) &&
      find_by_command(self, scratch, from, name, is_quoted, &found))
    return found;

  /*
   * What remains is a guess. A name of the toolkit's is the project's only where a quoted include
   * has it nearby: a tree may well hold some backend's cuda.h and still mean NVIDIA's elsewhere.
   */
  if (!is_toolkit_name) return find_in_tree(self, from, name);
  found = is_quoted ? find_in_tree(self, from, name) : STR("");
  Str folder = path_folder(str_slice(found, 0, found.len ? found.len - name.len : 0));
  bool is_on_likely_path =
      path_is_within(from, folder) || str_in(path_name(folder), "include inc src");
  return found.len && is_on_likely_path ? found : STR("");
}

/* The file that Windows would take for an include. */
typedef struct {
  Str path, spelling;
  Str rival; /* the spelling of another such file; may be empty */
} CaseMatch;

static void add_match(CaseMatch *match, Str path, Str spelling) {
  if (match->path.len == 0)
    *match = (CaseMatch){path, spelling};
  else if (str_compare(spelling, match->spelling) < 0)
    *match = (CaseMatch){path, spelling, match->spelling};
  else if (!str_eq(spelling, match->spelling))
    match->rival = spelling;
}

static const FolderEntryVec *listing_of(Locator *self, Str folder) {
  FolderEntryVec *entries = map_get(&self->listings, folder);
  if (entries) return entries;
  folder = str_copy(&self->arena, folder);
  entries = ARENA_NEW(&self->arena, FolderEntryVec);
  folder_list(&self->arena, folder, entries); /* one that cannot be read holds no match */
  map_put(&self->arena, &self->listings, folder, entries);
  return entries;
}

/* Follows `rest` from `folder`/`spelt`, in any case. */
static void match_in(Locator *self, Arena *scratch, Str folder, Str spelt, Str rest,
                     CaseMatch *match) {
  if (rest.len == 0) {
    Str path = find_in(self, scratch, folder, spelt);
    if (path.len) add_match(match, path, spelt);
    return;
  }
  Str part = str_cut(&rest, '/'), slash = rest.len ? STR("/") : STR("");
  if (part.len == 0 || str_in(part, ". ..")) {
    match_in(self, scratch, folder, str_concat(scratch, spelt, str_concat(scratch, part, slash)),
             rest, match);
    return;
  }
  const FolderEntryVec *entries = listing_of(self, path_resolve(scratch, folder, spelt));
  VEC_EACH (const FolderEntry, entry, entries)
    if (str_eq_ignoring_case(entry->name, part))
      match_in(self, scratch, folder,
               str_concat(scratch, spelt, str_concat(scratch, entry->name, slash)), rest, match);
}

static Str in_lower_case(Arena *arena, Str text) {
  StrBuf lower = {arena};
  for (size_t i = 0; i < text.len; i++) strbuf_add_char(&lower, to_lower(text.ptr[i]));
  return strbuf_str(&lower);
}

/* NULL if there is none. */
static const StrVec *namesakes_in_any_case(Locator *self, Arena *scratch, Str name) {
  StrVec files = locator_files(self);
  if (self->by_lower_name.len == 0)
    VEC_EACH (const Str, path, &files) {
      void **slot = map_slot(&self->arena, &self->by_lower_name,
                             in_lower_case(&self->arena, path_name(*path)));
      if (!*slot) *slot = ARENA_NEW(&self->arena, StrVec);
      VEC_PUSH(&self->arena, (StrVec *)*slot, *path);
    }
  return map_get(&self->by_lower_name, in_lower_case(scratch, path_name(name)));
}

/* This is a guess that leads to an edit, so it takes only what is likely on the include path. */
static void match_in_tree(Locator *self, Arena *scratch, Str from, Str name, bool is_quoted,
                          CaseMatch *match) {
  const StrVec *paths = namesakes_in_any_case(self, scratch, name);
  for (size_t i = 0; paths && i < paths->len; i++) {
    Str path = paths->items[i];
    if (path.len <= name.len + 1 || path.ptr[path.len - name.len - 1] != '/') continue;
    Str spelling = str_skip(path, path.len - name.len);
    Str folder = str_slice(path, 0, path.len - name.len - 1);
    Str folder_name = in_lower_case(scratch, path_name(folder));
    bool is_likely = str_in(folder_name, "include includes inc headers") ||
                     (is_quoted && (path_is_within(from, folder) || path_folder(name).len ||
                                    str_in(folder_name, "src source common shared util utils")));
    /* The name as written may be one that find() has turned down. */
    if (is_likely && str_eq_ignoring_case(spelling, name) && !str_eq(spelling, name))
      add_match(match, path, spelling);
  }
}

static BuildOutputs *build_outputs(Locator *self, Arena *scratch) {
  if (!self->build_outputs.has_walked)
    build_outputs_find(&self->arena, &self->build_outputs, self->root, &self->settings->excludes,
                       locator_walk_limit(scratch, self->root));
  return &self->build_outputs;
}

/* For a name that find() has missed. */
static CaseMatch find_in_any_case(Locator *self, Arena *scratch, Str from, Str name,
                                  bool is_quoted) {
  enum { LONGEST = 1024 }; /* which bounds the recursion */
  CaseMatch match = {0};
  Mapping row;
  if (from.len == 0 || name.len > LONGEST || is_standard_header(name) || is_hip_header(name) ||
      mapping_find(NULL, name, &row))
    return match;
  if (is_quoted) match_in(self, scratch, path_folder(from), STR(""), name, &match);
  VEC_EACH (const Str, folder, &self->settings->include_paths)
    if (match.path.len == 0) match_in(self, scratch, *folder, STR(""), name, &match);
  if (match.path.len == 0) match_in_tree(self, scratch, from, name, is_quoted, &match);
  /* The project's MPI.h may wrap the library's mpi.h, and its Config.h a generated config.h. */
  if (match.path.len == 0 || str_eq(match.path, from) || str_eq(match.spelling, name) ||
      is_external_header(scratch, name) || build_has_template(build_outputs(self, scratch), name))
    return (CaseMatch){0};
  return match;
}

Str locator_find(Locator *self, Str from, Str name, bool is_quoted) {
  Arena scratch = {0};
  name = with_forward_slashes(&scratch, name);
  Str found = find(self, &scratch, from, name, is_quoted);
  if (found.len == 0) found = find_in_any_case(self, &scratch, from, name, is_quoted).path;
  arena_release(&scratch);
  return found.len ? found : STR("");
}

/* The headers of a lone file are simply elsewhere. */
static bool is_whole_project(Locator *self, Arena *scratch) {
  for (Str names = STR("CMakeLists.txt Makefile makefile"); names.len;)
    if (find_in(self, scratch, self->root, str_cut(&names, ' ')).len) return true;
  return project_is_marked(scratch, self->root);
}

static bool is_missing(Locator *self, Arena *scratch, Str from, Str name) {
  if (from.len == 0 || !path_is_within(from, self->root) || path_is_absolute(name) ||
      !is_whole_project(self, scratch) || is_external_header(scratch, name) ||
      is_external_header(scratch, in_lower_case(scratch, name)))
    return false;
  const bool *known = map_get(&self->may_be_generated, name);
  if (known) return !*known;
  bool *is_generated = ARENA_NEW(&self->arena, bool);
  *is_generated = build_may_generate(&self->arena, build_outputs(self, scratch), name);
  map_put(&self->arena, &self->may_be_generated, str_copy(&self->arena, name), is_generated);
  return !*is_generated;
}

IncludeCheck locator_check(Locator *self, Arena *arena, Str from, Str written, bool is_quoted,
                           bool seeks_missing) {
  Str name = with_forward_slashes(arena, written);
  if (find(self, arena, from, name, is_quoted).len == 0) {
    CaseMatch match = find_in_any_case(self, arena, from, name, is_quoted);
    if (match.rival.len)
      return (IncludeCheck){INCLUDE_AMBIGUOUS, str_copy(arena, match.spelling),
                            str_copy(arena, match.rival)};
    if (match.path.len) return (IncludeCheck){INCLUDE_MISSPELT, str_copy(arena, match.spelling)};
    if (seeks_missing && is_quoted && is_missing(self, arena, from, name))
      return (IncludeCheck){INCLUDE_MISSING, name};
  }
  return (IncludeCheck){str_eq(name, written) ? INCLUDE_SOUND : INCLUDE_MISSPELT, name};
}

void locator_forget(Locator *self) {
  compile_commands_free(self->commands);
  arena_release(&self->arena);
  *self = (Locator){self->root, self->settings};
}
