#include "buildfiles/toolchain/guarded_ptx.h"

#include "base/path.h"
#include "buildfiles/script/script.h"

typedef struct {
  Str path;
  const Source *source;
} File;

typedef struct {
  const File *file;
  uint32_t offset;
} Place;

typedef struct {
  Arena *arena;
  VEC(File) testers, holders; /* the files with the macro's name, and with PTX */
  Map place_by_function, place_by_file_name;
  VEC(Place) found;
} Search;

/* PTX is told from a CPU's assembly by its dotted instructions and its own registers. */
static bool is_ptx(const Source *source, TokenId id) {
  if (token_keyword(source, id) != KW_ASM) return false;
  while (token_kind(source, id) == TOK_NAME) id++;
  Str text = span_text(source, span_inside(source, id));
  for (size_t i = 2; i + 1 < text.len; i++)
    if (text.ptr[i] == '.' && is_word_char(text.ptr[i - 1]) && is_lower(text.ptr[i + 1]))
      return true;
  return false;
}

static TokenId first_ptx(const Source *source, Span span) {
  for (TokenId id = span.first; id < span.end; id++)
    if (is_ptx(source, id)) return id;
  return 0;
}

static Place *new_place(Search *self, const File *file, TokenId id) {
  Place *place = ARENA_NEW(self->arena, Place);
  *place = (Place){file, file->source->tokens[id].start};
  return place;
}

static Place *ptx_reached_by(Search *self, const File *file, Span span) {
  const Source *source = file->source;
  TokenId ptx = first_ptx(source, span);
  if (ptx) return new_place(self, file, ptx);
  for (TokenId id = span.first; id < span.end; id++) {
    if (!token_is_identifier(source, id) || !token_is(source, id + 1, "(")) continue;
    Place *place = map_get(&self->place_by_function, token_text(source, id));
    if (place) return place;
  }
  return NULL;
}

static void index_holder(Search *self, const File *file) {
  const Source *source = file->source;
  TokenId ptx = first_ptx(source, (Span){1, source->token_count});
  if (!ptx) return;
  map_put(self->arena, &self->place_by_file_name, path_name(file->path),
          new_place(self, file, ptx));
  VEC_EACH (const Function, function, &source->functions) {
    /* The names of members are too common to follow without types. */
    if (source->scopes.items[function->scope].kind == SCOPE_RECORD) continue;
    ptx = first_ptx(source, function->tokens);
    if (ptx)
      map_put(self->arena, &self->place_by_function, token_text(source, function->name),
              new_place(self, file, ptx));
  }
}

static void add_place(Search *self, const Place *place) {
  enum { MOST_PLACES = 3 };
  if (!place || self->found.len == MOST_PLACES) return;
  VEC_EACH (const Place, known, &self->found)
    if (str_eq(known->file->path, place->file->path) && known->offset == place->offset) return;
  VEC_PUSH(self->arena, &self->found, *place);
}

static void search_branch(Search *self, const File *file, uint32_t branch) {
  const Source *source = file->source;
  add_place(self, ptx_reached_by(self, file, branch_code(source, branch)));
  TokenId in_macro = first_ptx(source, branch_directives(source, branch));
  if (in_macro) add_place(self, new_place(self, file, in_macro));
  Range range = source->branches.items[branch].range;
  for (size_t i = source_directive_from(source, range.start);
       i < source->directives.len && source->directives.items[i].range.start < range.end; i++) {
    if (source->directives.items[i].kind != DIRECTIVE_INCLUDE) continue;
    Str header = directive_header(source, &source->directives.items[i]);
    const Place *place = header.len ? map_get(&self->place_by_file_name, path_name(header)) : NULL;
    while (str_starts_with(header, STR("../"))) header = str_skip(header, 3);
    if (place && str_ends_with(place->file->path, header)) add_place(self, place);
  }
}

static void search_tester(Search *self, const File *file, Str macro) {
  const Source *source = file->source;
  for (uint32_t branch = 1; branch < source->branches.len; branch++) {
    Span condition = source->directives.items[source->branches.items[branch].directive].operands;
    bool tests_macro = false;
    for (TokenId id = condition.first; id < condition.end; id++)
      tests_macro |= str_eq(token_text(source, id), macro) && condition.end - condition.first > 1;
    if (!tests_macro) continue;
    for (uint32_t each = branch; each; each = source->branches.items[each].next_branch)
      search_branch(self, file, each);
  }
}

static void read_files(Search *self, const BuildTree *tree, Str macro, bool wants_holders) {
  StrVec paths = tree->source_paths(tree->self);
  Arena scratch = {0};
  VEC_EACH (const Str, path, &paths) {
    arena_reset(&scratch);
    Str text;
    if (!tree->read(tree->self, &scratch, *path, &text) ||
        !str_contains(text, wants_holders ? STR("asm") : macro))
      continue;
    File file = {*path, source_parse(self->arena, str_copy(self->arena, text))};
    if (wants_holders)
      VEC_PUSH(self->arena, &self->holders, file);
    else
      VEC_PUSH(self->arena, &self->testers, file);
  }
  arena_release(&scratch);
}

Str ptx_enabled_by(Arena *arena, const BuildTree *tree, Str macro) {
  Arena scratch = {0};
  Search search = {&scratch};
  read_files(&search, tree, macro, false);
  if (search.testers.len) read_files(&search, tree, macro, true);
  VEC_EACH (const File, file, &search.holders) index_holder(&search, file);
  VEC_EACH (const File, file, &search.testers) search_tester(&search, file, macro);

  StrBuf out = {arena};
  VEC_EACH (const Place, place, &search.found) {
    Lines lines = lines_index(&scratch, place->file->source->text);
    strbuf_format(&out, "%s%s:%u", out.len ? ", " : "",
                  path_relative(&scratch, tree->root, place->file->path).ptr,
                  lines_find(&lines, place->offset) + 1);
  }
  arena_release(&scratch);
  return strbuf_str(&out);
}
