#include "compiler/units/unit_files.h"

#include "base/path.h"
#include "buildfiles/toolchain/cxx_standard.h"
#include "project/files/files.h"
#include "project/toolchain/cuda_toolkit.h"

extern const Rule rule_project_switch;

enum { DEEPEST = 200, MOST_FILES = 4000 };

typedef struct {
  Str path;
  size_t folders; /* one more than had been inferred at the time */
} Search;

SourceFile *unit_files_find(const UnitFiles *self, Str path) {
  return map_get(&self->by_path, path);
}

/* The toolkits are added for each kind of parse, and NVIDIA's must not come before ROCm's. */
static void drop_toolkit_folders(UnitFiles *self, StrVec *folders) {
  size_t kept = 0;
  VEC_EACH (const Str, folder, folders)
    if (!is_cuda_include_folder(self->arena, *folder) && !str_is(*folder, "/usr/include") &&
        !has_file(self->arena, *folder, STR("hip/hip_version.h")))
      folders->items[kept++] = *folder;
  folders->len = kept;
}

static void read_flags(UnitFiles *self, Str unit) {
  FileFlags found = compile_commands_or_build_for(self->arena, self->unit_cache->commands, unit);
  self->flags = found.flags;
  self->origin = found.origin;
  self->problems = found.problems;
  self->generated = found.generated;
  const Problem *problem = compile_commands_problem(self->unit_cache->commands);
  if (problem) {
    Problem copy = *problem;
    copy.path = str_copy(self->arena, copy.path);
    copy.message = str_copy(self->arena, copy.message);
    VEC_PUSH(self->arena, &self->problems, copy);
  }
  drop_toolkit_folders(self, &self->flags.folders);
  drop_toolkit_folders(self, &self->flags.system_folders);
}

bool unit_files_flags_are_unknown(const UnitFiles *self) {
  return self->origin <= FLAGS_OF_BUILD_FILES &&
         unit_cache_settings(self->unit_cache)->options.defines.len == 0;
}

static bool is_own_file(const UnitFiles *self, Str path) {
  Str rocm = unit_cache_settings(self->unit_cache)->rocm_path;
  if ((rocm.len && path_is_within(path, path_resolve(self->arena, rocm, STR("include")))) ||
      str_starts_with(path, STR("/usr/include/")) || str_starts_with(path, STR("/usr/lib")))
    return false;
  return path_is_within(path, project_root(self->unit_cache->project)) ||
         path_is_within_any(path, &self->flags.folders) ||
         path_is_within_any(path, &self->flags.quote_folders) ||
         path_is_within_any(path, &self->flags.last_folders);
}

/* On disk, or once the build has written it. */
static bool has_header(const UnitFiles *self, Str folder, Str name) {
  return has_file(self->arena, folder, name) ||
         (self->generated.len &&
          map_get(&self->generated, path_resolve(self->arena, folder, name)));
}

static Str search_folders(UnitFiles *self, Str name, bool is_quoted) {
  const CompileFlags *flags = &self->flags;
  const StrVec *lists[] = {&flags->quote_folders, &flags->folders, &flags->system_folders,
                           &flags->last_folders};
  for (size_t i = is_quoted ? 0 : 1; i < COUNT_OF(lists); i++)
    VEC_EACH (const Str, folder, lists[i])
      if (has_header(self, *folder, name)) return path_resolve(self->arena, *folder, name);
  return STR("");
}

/* Most files of a unit ask for the same few headers. A miss may become a hit, as folders are
 * inferred. */
static Str search(UnitFiles *self, Str name, bool is_quoted) {
  void **slot = map_slot(self->arena, &self->searched[is_quoted], str_copy(self->arena, name));
  Search *known = *slot;
  size_t folders = self->flags.quote_folders.len + self->flags.last_folders.len;
  if (!known) *slot = known = ARENA_NEW(self->arena, Search);
  if (!known->path.len && known->folders != folders + 1)
    *known = (Search){search_folders(self, name, is_quoted), folders + 1};
  return known->path;
}

/* Outside a checkout, a project may be wider than its root: src/ has ../include beside it. */
static Str find_above_root(UnitFiles *self, Str name) {
  Str folder = project_root(self->unit_cache->project);
  for (int level = 0; level < LEVELS_ABOVE_ROOT && !is_checkout(self->arena, folder); level++) {
    folder = path_folder(folder);
    if (folder.len <= 1 || str_is(folder, "/usr")) break;
    for (Str names = STR("include inc common Common"); names.len;) {
      Str include = path_resolve(self->arena, folder, str_cut(&names, ' '));
      if (has_file(self->arena, include, name)) return path_resolve(self->arena, include, name);
    }
  }
  return STR("");
}

/* The folder is added so that it can hide no header of the system's or a toolkit's. */
static Str infer_folder(UnitFiles *self, Str from, Str name, bool is_quoted) {
  if (self->origin > FLAGS_OF_NEIGHBOUR ||
      (!is_quoted && has_file(self->arena, STR("/usr/include"), name)))
    return STR("");
  Str path = str_copy(self->arena,
                      project_resolve_include(self->unit_cache->project, from, name, is_quoted));
  if (path.len == 0 && path_extension(name).len && !is_hip_header(name))
    path = find_above_root(self, name);
  Str plain_name = path_resolve(self->arena, STR(""), name);
  if (path.len <= plain_name.len || !str_ends_with(path, plain_name)) return STR("");
  Str folder = path_resolve(self->arena, str_slice(path, 0, path.len - plain_name.len), STR(""));
  VEC_PUSH(self->arena, is_quoted ? &self->flags.quote_folders : &self->flags.last_folders, folder);
  return path;
}

static Str find_header(UnitFiles *self, Str from, Str name, bool is_quoted) {
  if (is_quoted && has_header(self, path_folder(from), name))
    return path_resolve(self->arena, path_folder(from), name);
  Str path = search(self, name, is_quoted);
  if (path.len == 0) return infer_folder(self, from, name, is_quoted);
  return is_own_file(self, path) ? path : STR("");
}

static Str resolve(UnitFiles *self, const PortedFile *from, const Directive *include) {
  const Source *source = ported_file_source(from);
  Str name = directive_header(source, include);
  Range written = token_range(source, include->operands.first);
  if (name.len == 0 || analysis_name_at(from->analysis, written.start)) return STR("");
  bool is_quoted = source->text.ptr[written.start] == '"';
  Str path = find_header(self, from->path, name, is_quoted);
  if (path.len) return path;
  /* The compiler reads the port, in which a path from Windows is corrected. */
  Str ported =
      project_include_spelling(self->arena, self->unit_cache->project, from->path, name, is_quoted);
  return str_eq(ported, name) ? path : find_header(self, from->path, ported, is_quoted);
}

typedef struct {
  PortedFile *main; /* from the caller's text */
  bool has_changed;
} Walk;

static PortedFile *port_of(UnitFiles *self, Walk *walk, Str path) {
  if (walk->main && str_eq(path, walk->main->path)) return ported_file_retain(walk->main);
  PortedFile *ported_file = unit_cache_header(self->unit_cache, path, &walk->has_changed);
  const Str *generated = ported_file ? NULL : map_get(&self->generated, path);
  return generated ? unit_cache_port(self->unit_cache, path, *generated) : ported_file;
}

/* Depth first, as the preprocessor goes. */
static void visit(UnitFiles *self, Walk *walk, Str path, SourceFile origin, int depth) {
  if (unit_files_find(self, path) || depth > DEEPEST || self->files.len > MOST_FILES) return;
  origin.ported_file = port_of(self, walk, path);
  if (!origin.ported_file) return;
  SourceFile *file = ARENA_NEW(self->arena, SourceFile);
  *file = origin;
  VEC_PUSH(self->arena, &self->files, file);
  map_put(self->arena, &self->by_path, str_copy(self->arena, path), file);
  self->uses_gpu |= file->ported_file->uses_gpu;

  VEC_EACH (const Directive, directive, &ported_file_source(file->ported_file)->directives) {
    Str header = directive->kind == DIRECTIVE_INCLUDE ? resolve(self, file->ported_file, directive)
                                                      : STR("");
    if (header.len)
      visit(self, walk, header, (SourceFile){NULL, file, directive->range.start}, depth + 1);
  }
}

static bool is_always_read(const Source *source, uint32_t offset) {
  return source_branch_within(source, 0, source_branch_at(source, offset));
}

/* What no host compiler could read, outside any #if. */
static bool has_device_code(const SourceFile *file) {
  for (const SourceFile *inner = file; inner->includer; inner = inner->includer)
    if (!is_always_read(ported_file_source(inner->includer->ported_file), inner->included_at))
      return false;
  const Source *source = ported_file_source(file->ported_file);
  VEC_EACH (const Function, function, &source->functions)
    if (function->body && (function->flags & FUNCTION_KERNEL) &&
        is_always_read(source, source->tokens[function->name].start))
      return true;
  VEC_EACH (const Launch, launch, &source->launches)
    if (!token_in_directive(source, launch->kernel.first) &&
        is_always_read(source, launch->open.start))
      return true;
  for (Str names = STR("hipLaunchKernelGGL threadIdx __syncthreads"); names.len;)
    EACH_USE (use, source, str_cut(&names, ' '))
      if (!token_in_directive(source, use) && is_always_read(source, source->tokens[use].start))
        return true;
  return false;
}

static Dialect choose_dialect(const UnitFiles *self, Str unit) {
  FileKind kind = file_kind(unit);
  bool is_c = str_is(path_extension(unit), "c");
  if (self->flags.dialect != DIALECT_UNSAID) return self->flags.dialect;
  if (kind == FILE_DEVICE_UNIT || kind == FILE_DEVICE_HEADER || (self->flags.is_for_hipcc && !is_c))
    return DIALECT_GPU;
  if (kind == FILE_HEADER) return self->uses_gpu ? DIALECT_GPU : DIALECT_CXX;
  VEC_EACH (SourceFile *const, file, &self->files)
    if (has_device_code(*file)) return DIALECT_GPU;
  return is_c ? DIALECT_C : DIALECT_CXX;
}

static bool needs_rocprim(const UnitFiles *self) {
  VEC_EACH (SourceFile *const, file, &self->files)
    if (source_includes_rocprim(ported_file_source((*file)->ported_file))) return true;
  return false;
}

/* The port raises the standard in the build files too. */
static void raise_standard(UnitFiles *self) {
  Str standard = self->flags.standard;
  if (self->origin != FLAGS_OF_BUILD_FILES || !str_contains(standard, STR("++")) ||
      !str_in(str_skip(standard, standard.len - 2), "98 03 0x 11 1y 14"))
    return;
  if (needs_rocprim(self)) self->flags.standard = STR("c++17");
}

static void gather_from(UnitFiles *self, Walk *walk, Str unit) {
  unit_files_release(self);
  *self = (UnitFiles){self->arena, self->unit_cache};
  read_flags(self, unit);
  VEC_EACH (const Str, forced, &self->flags.forced_includes) {
    Str path = path_is_absolute(*forced) ? *forced : search(self, *forced, true);
    if (path.len && is_own_file(self, path)) visit(self, walk, path, (SourceFile){0}, 0);
  }
  visit(self, walk, unit, (SourceFile){0}, 0);
  visit(self, walk, walk->main->path, (SourceFile){0}, 0);
  self->main = unit_files_find(self, walk->main->path);
}

/* The port leaves alone what the project's own switch for AMD turns off, so the switch must be on.
 */
static void turn_on_project_switches(UnitFiles *self) {
  VEC_EACH (SourceFile *const, file, &self->files)
    VEC_EACH (Finding *const, finding, &(*file)->ported_file->analysis->findings)
      if ((*finding)->rule == &rule_project_switch &&
          !compile_flags_define(&self->flags, (*finding)->subject))
        VEC_PUSH(self->arena, &self->flags.macros,
                 str_concat(self->arena, STR("-D"), (*finding)->subject));
}

UnitFiles *unit_files_gather(Arena *arena, UnitCache *unit_cache, Str path, Str text) {
  UnitFiles *self = ARENA_NEW(arena, UnitFiles);
  *self = (UnitFiles){arena, unit_cache};
  Walk walk = {unit_cache_port(unit_cache, path, text)};
  bool is_header = file_kind(path) == FILE_HEADER || file_kind(path) == FILE_DEVICE_HEADER;
  Str unit = is_header ? unit_cache_includer(unit_cache, path) : STR("");
  if (unit.len == 0) unit = path;
  gather_from(self, &walk, unit);
  if (!self->main) gather_from(self, &walk, unit = path);
  if (walk.has_changed) gather_from(self, &walk, unit);
  ported_file_release(walk.main);

  self->dialect = choose_dialect(self, unit);
  if (file_kind(path) == FILE_DEVICE_HEADER) self->dialect = DIALECT_GPU;
  self->uses_gpu |= self->dialect == DIALECT_GPU;
  turn_on_project_switches(self);
  raise_standard(self);
  if (unit_files_flags_are_unknown(self)) {
    StrVec macros = unit_cache_assumed_macros(unit_cache, path);
    VEC_EACH (const Str, macro, &macros) {
      VEC_PUSH(arena, &self->assumed_macros, str_copy(arena, *macro));
      VEC_PUSH(arena, &self->flags.macros, str_concat(arena, STR("-D"), *macro));
    }
  }
  return self;
}

void unit_files_release(UnitFiles *self) {
  VEC_EACH (SourceFile *const, file, &self->files) ported_file_release((*file)->ported_file);
  self->files.len = 0;
}

bool unit_files_add(UnitFiles *self, Str path) {
  size_t before = self->files.len;
  if (!unit_files_find(self, path) && is_own_file(self, path))
    visit(self, &(Walk){0}, path, (SourceFile){0}, 0);
  return self->files.len > before;
}

bool unit_files_main_is_fragment(const UnitFiles *self) {
  for (const SourceFile *file = self->main; file->includer; file = file->includer) {
    const Source *source = ported_file_source(file->includer->ported_file);
    TokenId next =
        source->directives.items[source_directive_from(source, file->included_at)].next_code;
    TokenId open = kind_closes(token_kind(source, next)) ? token_partner(source, next)
                                                         : source->tokens[next].parent;
    for (; open; open = source->tokens[open].parent)
      if (token_kind(source, open - 1) != TOK_STRING) return true; /* as in extern "C" { */
  }
  return false;
}

bool unit_files_are_hip(const UnitFiles *self) {
  VEC_EACH (SourceFile *const, file, &self->files)
    if ((*file)->ported_file->patch.edits.len) return false;
  return true;
}

Str unit_files_show_path(const UnitFiles *self, Str path) {
  Str root = project_root(self->unit_cache->project),
      rocm = unit_cache_settings(self->unit_cache)->rocm_path;
  Str include = path_resolve(self->arena, rocm, STR("include"));
  if (rocm.len && path_is_within(path, include)) return path_relative(self->arena, include, path);
  return path_is_within(path, root) ? path_relative(self->arena, root, path) : path;
}
