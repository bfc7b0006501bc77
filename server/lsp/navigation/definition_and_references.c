/*
 * Definition, declaration and references. The compiler answers for the unit; for a name outside any
 * class or function, the project's other files are then searched by their tokens.
 */
#include "lsp/navigation/compiler_query.h"
#include "lsp/navigation/handlers.h"
#include "syntax/query.h"

typedef VEC(SourcePlace) PlaceVec;

typedef struct {
  Query *query;
  Str name;
  Str header;      /* if set, only files that include it can mean the name */
  bool wants_uses; /* else definitions */
  bool with_declarations;
  PlaceVec found;
} Search;

static bool declares(const Source *source, TokenId name) {
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (declaration->name == name) return true;
  return false;
}

static bool defines(const Source *source, TokenId name) {
  const Function *function = source_function_of(source, name);
  if (function) return function->name == name && function->body;
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (declaration->name == name)
      return token_keyword(source, declaration->statement.first) != KW_EXTERN;
  return false;
}

/* A file with a static or a local of that name means its own. */
static bool has_private_namesake(const Source *source, Str name) {
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (str_eq(token_text(source, declaration->name), name) && declaration->scope == 0 &&
        str_contains(span_text(source, (Span){declaration->statement.first, declaration->name}),
                     STR("static ")))
      return true;
  return false;
}

static void search_source(Search *self, Str path, const Source *source) {
  Span shadowed = {0};
  EACH_USE (use, source, self->name) {
    if (declares_local(source, use) && !declares(source, use)) shadowed = local_scope(source, use);
    if (is_member_access(source, use) || span_has(shadowed, use)) continue;
    if (self->wants_uses ? self->with_declarations || !declares(source, use) : defines(source, use))
      VEC_PUSH(&self->query->arena, &self->found,
               (SourcePlace){str_copy(&self->query->arena, path), token_range(source, use)});
  }
}

static bool includes_header(Arena *scratch, const Search *self, Str path) {
  StrVec headers = project_included_files(scratch, query_project(self->query), path);
  return strvec_contains(&headers, self->header);
}

static void search_other_files(Search *self) {
  Project *project = query_project(self->query);
  StrVec files = project_files(project);
  Arena scratch = {0};
  VEC_EACH (const Str, path, &files) {
    if (unit_cache_is_abandoned(self->query->sources->unit_cache)) break;
    arena_reset(&scratch);
    Str text;
    if (unit_files_find(self->query->sources, *path) ||
        project_read(&scratch, project, *path, &text) < 0 || !str_contains(text, self->name) ||
        (self->header.len && !includes_header(&scratch, self, *path)))
      continue;
    const Source *source = source_parse(&scratch, text);
    if (!has_private_namesake(source, self->name)) search_source(self, *path, source);
  }
  arena_release(&scratch);
}

static void search_unit(Search *self) {
  VEC_EACH (SourceFile *const, file, &self->query->sources->files)
    search_source(self, (*file)->ported_file->path, ported_file_source((*file)->ported_file));
}

static void put_places(Query *query, JsonWriter *out, const PlaceVec *places) {
  Map seen = {0};
  begin_array(out, NULL);
  VEC_EACH (const SourcePlace, place, places)
    if (map_add(&query->arena, &seen,
                str_format(&query->arena, "%u %.*s", place->range.start, STR_ARG(place->file))))
      query_put_location(query, out, *place);
  end_array(out);
}

static bool add_place(Search *search, const json_t *value) {
  SourcePlace place;
  bool is_real = query_carry(search->query, value, &place);
  if (is_real) VEC_PUSH(&search->query->arena, &search->found, place);
  return is_real;
}

/* With no word from the compiler, as in an inactive branch, the tokens are the best guess. */
static void put_origin(Query *query, const json_t *answer, JsonWriter *out,
                       bool wants_declaration) {
  Search search = {query, query_word(query)};
  bool is_known = json_at(answer, "name") != NULL;
  if (!add_place(&search,
                 json_at(answer, wants_declaration && is_known ? "declaration" : "definition"))) {
    SourcePlace declaration;
    bool is_ours = query_carry(query, json_at(answer, "declaration"), &declaration) &&
                   unit_files_find(query->sources, declaration.file);
    if (!is_known) search_unit(&search);
    if (is_known ? is_ours && json_is_true(json_at(answer, "isExternal")) : !search.found.len)
      search_other_files(&search);
  }
  if (search.found.len == 0) add_place(&search, json_at(answer, "declaration"));
  put_places(query, out, &search.found);
}

static void put_uses(Query *query, const json_t *answer, JsonWriter *out, bool with_declarations) {
  Search search = {query, query_word(query)};
  search.wants_uses = true;
  search.with_declarations = with_declarations;
  const json_t *references = json_at(answer, "references");
  for (size_t i = 0; i < json_array_size(references); i++) {
    const json_t *reference = json_array_get(references, i);
    if (search.with_declarations || !json_is_true(json_at(reference, "declares")))
      add_place(&search, reference);
  }
  if (!json_at(answer, "name")) search_unit(&search);

  SourcePlace declaration;
  bool is_placed = query_carry(query, json_at(answer, "declaration"), &declaration);
  if (is_placed && unit_files_find(query->sources, declaration.file) &&
      !json_is_true(json_at(answer, "isExternal")))
    search.header = declaration.file;
  if (json_is_true(json_at(answer, "isGlobal"))) search_other_files(&search);
  put_places(query, out, &search.found);
}

static void put_definition(Query *query, const json_t *answer, JsonWriter *out) {
  put_origin(query, answer, out, false);
}

static void put_declaration(Query *query, const json_t *answer, JsonWriter *out) {
  put_origin(query, answer, out, true);
}

static void put_uses_alone(Query *query, const json_t *answer, JsonWriter *out) {
  put_uses(query, answer, out, false);
}

static void put_uses_and_declarations(Query *query, const json_t *answer, JsonWriter *out) {
  put_uses(query, answer, out, true);
}

static void ask(LspCall *call, const char *method, QueryHandler *handler) {
  Document *document;
  uint32_t offset;
  if (!query_place(call, &document, &offset)) return;
  const Source *source = document_analysis(document)->source;
  TokenId token = source_token_at(source, offset);
  if (token && token_kind(source, token) > TOK_HEADER_NAME && offset)
    token = source_token_at(source, offset - 1);
  if (!token ||
      (!token_is_identifier(source, token) && token_kind(source, token) != TOK_HEADER_NAME))
    return;
  Range word = token_range(source, token);
  query_start(call, document, (Question){method, word.start, word, handler});
}

void on_definition(LspCall *call) { ask(call, "symbol", put_definition); }
void on_declaration(LspCall *call) { ask(call, "symbol", put_declaration); }

void on_references(LspCall *call) {
  bool with_declarations = json_is_true(json_at(call->params, "context.includeDeclaration"));
  ask(call, "references", with_declarations ? put_uses_and_declarations : put_uses_alone);
}
