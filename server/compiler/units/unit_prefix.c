#include "compiler/units/unit_prefix.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "compiler/units/precompilable.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

enum { MOST_LAYERS = 48 };

/* These are too quick to parse to end a layer. */
#define SMALL_HEADERS                                                                              \
  "assert.h cassert cctype cerrno cfloat climits cstdarg cstddef cstdint cstdio cstdlib cstring "  \
  "ctime ctype.h errno.h fcntl.h float.h inttypes.h limits.h memory.h stdarg.h stdbool.h "         \
  "stddef.h stdint.h stdio.h stdlib.h string.h sys/stat.h sys/time.h sys/types.h time.h unistd.h"

/* HIP's wrapper header has read these, so including one changes nothing. */
#define WRAPPED_HEADERS                                                                            \
  "algorithm cmath complex cstdint cstdio cstdlib limits new sstream stdint.h stdio.h string "     \
  "type_traits utility"

/*
 * After the wrapper header, these and the runtime header of ROCm 7.2 or later share no file and
 * mean the same in either order. <cstring> does not: it takes into std only the memcpy() that is
 * declared by then.
 */
#define INDEPENDENT_HEADERS "assert.h cassert math.h stdlib.h string.h"

typedef struct {
  UnitInput *input;
  const UnitFiles *unit;
  PrefixLayer layer; /* not yet ended */
  StrBuf text;
  bool is_worth_ending;
  bool has_runtime;   /* some layer includes HIP's runtime header */
  bool has_dependent; /* `layer` holds more than independent headers */
} Search;

static Str name_of(const Source *source, const Directive *directive) {
  return directive->kind == DIRECTIVE_INCLUDE ? directive_header(source, directive) : STR("");
}

/* The project's file that `includer` is the first to include under that name; else NULL. */
static const SourceFile *find_header(const Search *self, const SourceFile *includer, Str name) {
  VEC_EACH (SourceFile *const, file, &self->unit->files)
    if ((*file)->includer == includer &&
        str_eq(path_name((*file)->ported_file->path), path_name(name)))
      return *file;
  return NULL;
}

static bool can_precompile_tree(const Search *self, const SourceFile *header) {
  VEC_EACH (SourceFile *const, file, &self->unit->files) {
    const SourceFile *outer = *file;
    while (outer && outer != header) outer = outer->includer;
    if (outer && !can_precompile((*file)->ported_file->ported, self->input->is_hip, true))
      return false;
  }
  return true;
}

static bool can_move(const Source *source, const Directive *directive) {
  Str operands = span_text(source, directive->operands);
  switch (directive->kind) {
  case DIRECTIVE_INCLUDE:
    return token_is(source, directive->keyword, "include") && name_of(source, directive).len;
  case DIRECTIVE_PRAGMA:
    return str_in(token_text(source, directive->operands.first), "warning comment") ||
           str_contains(operands, STR("diagnostic ignored"));
  case DIRECTIVE_OTHER: return false;
  case DIRECTIVE_DEFINE: return can_precompile(operands, true, true);
  default: return !str_contains(operands, STR("__has_include"));
  }
}

/* The last directive of the piece that `first` begins: itself, or its #endif. NULL if none. */
static const Directive *end_of_piece(const Source *source, const Directive *first) {
  int depth = 0;
  for (const Directive *at = first; at <= VEC_LAST(&source->directives); at++) {
    if (at->next_code > 1 || !can_move(source, at) || (depth == 0 && at->kind > DIRECTIVE_IF))
      return NULL;
    depth += (at->kind == DIRECTIVE_IF) - (at->kind == DIRECTIVE_ENDIF);
    if (depth == 0) return at;
  }
  return NULL;
}

static bool lies_beside(const Search *self, Str includer, Str name) {
  Str path = path_resolve(self->unit->arena, path_folder(includer), name);
  VEC_EACH (const InputFile, file, &self->input->files)
    if (str_eq(file->path, path)) return true;
  return has_file(self->unit->arena, path_folder(includer), name);
}

static void note_include(Search *self, const SourceFile *file, const Source *source,
                         const Directive *include) {
  Str name = name_of(source, include), path = file->ported_file->path;
  if (span_text(source, include->operands).ptr[0] == '"' && lies_beside(self, path, name))
    self->layer.folder = path_folder(path);
  self->layer.reads_project |= self->layer.folder.len || find_header(self, file, name);
  bool is_small =
      str_in(name, SMALL_HEADERS) || (self->input->is_hip && str_in(name, "iostream math.h"));
  self->is_worth_ending |= !is_small || self->layer.folder.len;
}

static void end_layer(Search *self) {
  self->layer.text = strbuf_str(&self->text);
  VEC_PUSH(self->unit->arena, &self->input->layers, self->layer);
  self->layer = (PrefixLayer){.reads_project = self->layer.reads_project};
  self->text = (StrBuf){self->unit->arena};
  self->is_worth_ending = self->has_dependent = false;
}

static void add_piece(Search *self, const SourceFile *file, const Source *source,
                      const Directive *first, const Directive *last) {
  for (const Directive *at = first; at <= last; at++)
    if (at->kind == DIRECTIVE_INCLUDE) note_include(self, file, source, at);
  /* A comment after an #include would only keep units from sharing the layer. */
  Range range = {first->range.start, last->kind == DIRECTIVE_INCLUDE
                                         ? span_range(source, last->operands).end
                                         : last->range.end};
  uint32_t line = 1;
  for (uint32_t at = 0; at < range.start; at++) line += source->text.ptr[at] == '\n';
  VEC_PUSH(self->unit->arena, &self->layer.pieces,
           (PrefixPiece){file->ported_file->path, range, line});
  strbuf_add(&self->text, str_range(source->text, range));
  strbuf_add_char(&self->text, '\n');
  if (self->is_worth_ending) end_layer(self);
}

static bool has_lean_runtime(const UnitFiles *unit) {
  return rocm_version_in(unit->arena, unit_cache_settings(unit->unit_cache)->rocm_path) >=
         VERSION(7, 2);
}

/* Leaves out or reorders what that is safe for, so that more units have the same layers. */
static void take_piece(Search *self, const SourceFile *file, const Source *source,
                       const Directive *first, const Directive *last) {
  Str name = name_of(source, first);
  bool is_toolchains = self->input->is_hip && name.len && !find_header(self, file, name) &&
                       span_text(source, first->operands).ptr[0] == '<';
  bool is_runtime = is_toolchains && str_is(name, RUNTIME_HEADER);
  if ((is_toolchains && str_in(name, WRAPPED_HEADERS)) || (is_runtime && self->has_runtime)) return;
  self->has_runtime |= is_runtime;
  if (is_runtime && !self->has_dependent && self->input->layers.len == 0 &&
      has_lean_runtime(self->unit)) {
    Search ahead = {self->input, self->unit, .text = {self->unit->arena}};
    add_piece(&ahead, file, source, first, last);
    return;
  }
  self->has_dependent |= !is_toolchains || !str_in(name, INDEPENDENT_HEADERS);
  add_piece(self, file, source, first, last);
}

/* How many directives from `at` on only keep the file from being read twice. They stay in it. */
static size_t guard_length(const Source *source, const Directive *at) {
  if (at->kind == DIRECTIVE_PRAGMA) return token_is(source, at->operands.first, "once");
  bool is_guard = at->kind == DIRECTIVE_IF && at < VEC_LAST(&source->directives) &&
                  source->branches.items[at->branch].is_include_guard &&
                  at[1].kind == DIRECTIVE_DEFINE && !end_of_piece(source, at);
  return is_guard ? 2 : 0;
}

/* Returns the header to go on with, if one cannot be precompiled but may begin with what can. */
static const SourceFile *search_file(Search *self, const SourceFile *file) {
  Str text = file->ported_file->ported;
  const Source *source = source_parse(self->unit->arena, text);
  /* Lines are counted by their line feeds. */
  if (str_find_char(text, '\n') == STR_NPOS) return NULL;
  for (size_t i = 0; i < source->directives.len && self->input->layers.len < MOST_LAYERS;) {
    const Directive *first = &source->directives.items[i];
    size_t guard = first->next_code > 1 ? 0 : guard_length(source, first);
    if (guard) {
      i += guard;
      continue;
    }
    const Directive *last = end_of_piece(source, first);
    if (!last) break;
    for (const Directive *at = first; at <= last; at++) {
      const SourceFile *header = find_header(self, file, name_of(source, at));
      if (header && !can_precompile_tree(self, header)) return first == last ? header : NULL;
    }
    take_piece(self, file, source, first, last);
    i += (size_t)(last - first) + 1;
  }
  return NULL;
}

void find_prefix(UnitInput *input, const UnitFiles *unit) {
  Search self = {input, unit, .text = {unit->arena}};
  /* A macro from the command line could put a function on both sides unseen. */
  VEC_EACH (const Str, macro, &unit->flags.macros)
    if (!can_precompile(*macro, input->is_hip, true)) return;
  for (const SourceFile *file = unit->main; file;) file = search_file(&self, file);
}

/* The wrapper header has <string_view>, whose checked methods are constexpr but throw. */
bool needs_plain_parse(const UnitInput *input) {
  VEC_EACH (const InputFile, file, &input->files)
    if (input->is_hip && str_contains(file->text, STR("string_view")) &&
        (str_contains(file->text, STR("__device__")) ||
         str_contains(file->text, STR("__global__"))))
      return true;
  return false;
}
