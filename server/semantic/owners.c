#include "semantic/owners.h"

#include "protocol/json_writer.h"
#include "semantic/diagnostics.h"

enum { MOST_DOUBTS = 2000 };

/* Declared in code that every build reads, and not renamed by the port. */
static bool keeps_declaration(const Draft *draft, TokenId name) {
  const Source *source = draft_source(draft);
  uint32_t start = source->tokens[name].start;
  return !token_in_directive(source, name) && !analysis_name_at(draft->analysis, start) &&
         source_branch_within(source, 0, source_branch_at(source, start));
}

static bool has_own_use(const Sources *sources, Str name) {
  VEC_EACH (SourceFile *const, file, &sources->files) {
    const Source *source = draft_source((*file)->draft);
    EACH_USE (use, source, name)
      if (keeps_declaration((*file)->draft, use)) return true;
  }
  return false;
}

DoubtVec doubts_find(const Sources *sources) {
  Arena *arena = sources->arena;
  DoubtVec doubts = {0};
  Map seen = {0}, doubted = {0};
  VEC_EACH (SourceFile *const, file, &sources->files)
    VEC_EACH (const NameUse, use, &(*file)->draft->analysis->names) {
      Str name = use->row->cuda;
      if (use->row->kind == MAPPING_HEADER || str_eq(name, use->row->hip)) continue;
      if (map_add(arena, &seen, name) && has_own_use(sources, name)) map_add(arena, &doubted, name);
      if (map_get(&doubted, name) && doubts.len < MOST_DOUBTS)
        VEC_PUSH(arena, &doubts, (Doubt){*file, use->range});
    }
  return doubts;
}

Str doubts_question(Arena *arena, const DoubtVec *doubts) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  begin_array(&out, "names");
  VEC_EACH (const Doubt, doubt, doubts) {
    begin_object(&out, NULL);
    put_string_verbatim(&out, "file", doubt->file->draft->path);
    put_int(&out, "start", doubt->range.start);
    end_object(&out);
  }
  end_array(&out);
  end_object(&out);
  return json_written(&out);
}

/* A use follows its declaration. An undeclared name seems to be declared where it is used. */
static void settle(const Sources *sources, Doubt *doubt, SourcePlace declaration) {
  const SourceFile *file = sources_find(sources, declaration.file);
  const Source *source = file ? draft_source(file->draft) : NULL;
  TokenId name = source ? source_token_at(source, declaration.range.start) : 0;
  if (!name ||
      !str_eq(token_text(source, name), str_range(doubt->file->draft->text, doubt->range)) ||
      !keeps_declaration(file->draft, name))
    return;
  doubt->declared_in = file;
  doubt->declared_at = declaration.range.start;
}

void doubts_settle(Sources *sources, DoubtVec *doubts, const json_t *answer) {
  const json_t *declarations = json_object_get(answer, "declarations");
  for (size_t i = 0; i < doubts->len; i++)
    settle(sources, &doubts->items[i],
           source_place_read(sources->arena, json_array_get(declarations, i)));

  for (size_t i = 0; i < doubts->len;) {
    SourceFile *file = doubts->items[i].file;
    RangeVec own_names = {0};
    for (; i < doubts->len && doubts->items[i].file == file; i++)
      if (doubts->items[i].declared_in)
        VEC_PUSH(sources->arena, &own_names, doubts->items[i].range);
    if (own_names.len == 0) continue;
    Draft *earlier = file->draft;
    file->draft = draft_new(sources->codebase->project, earlier->path, earlier->text, own_names,
                            sources->codebase->with_review);
    draft_release(earlier);
  }
}
