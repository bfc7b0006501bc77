#include "compiler/check/name_owner.h"

#include "compiler/diagnostics/diagnostics.h"
#include "protocol/json_writer.h"

enum { MOST_OWNER_QUESTIONS = 2000 };

/* Declared in code that every build reads, and not renamed by the port. */
static bool keeps_declaration(const PortedFile *ported_file, TokenId name) {
  const Source *source = ported_file_source(ported_file);
  uint32_t start = source->tokens[name].start;
  return !token_in_directive(source, name) && !analysis_name_at(ported_file->analysis, start) &&
         source_branch_within(source, 0, source_branch_at(source, start));
}

static bool has_own_use(const UnitFiles *unit, Str name) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name)
      if (keeps_declaration((*file)->ported_file, use)) return true;
  }
  return false;
}

OwnerQuestionVec owner_questions_find(const UnitFiles *unit) {
  Arena *arena = unit->arena;
  OwnerQuestionVec questions = {0};
  Map seen = {0}, ambiguous = {0};
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names) {
      Str name = use->row->cuda;
      if (use->row->kind == MAPPING_HEADER || str_eq(name, use->row->hip)) continue;
      if (map_add(arena, &seen, name) && has_own_use(unit, name)) map_add(arena, &ambiguous, name);
      if (map_get(&ambiguous, name) && questions.len < MOST_OWNER_QUESTIONS)
        VEC_PUSH(arena, &questions, (OwnerQuestion){*file, use->range});
    }
  return questions;
}

Str owner_questions_text(Arena *arena, const OwnerQuestionVec *questions) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  begin_array(&out, "names");
  VEC_EACH (const OwnerQuestion, question, questions) {
    begin_object(&out, NULL);
    put_string_verbatim(&out, "file", question->file->ported_file->path);
    put_int(&out, "start", question->range.start);
    end_object(&out);
  }
  end_array(&out);
  end_object(&out);
  return json_written(&out);
}

/* A use follows its declaration. An undeclared name seems to be declared where it is used. */
static void resolve(const UnitFiles *unit, OwnerQuestion *question, SourcePlace declaration) {
  const SourceFile *file = unit_files_find(unit, declaration.file);
  const Source *source = file ? ported_file_source(file->ported_file) : NULL;
  TokenId name = source ? source_token_at(source, declaration.range.start) : 0;
  if (!name ||
      !str_eq(token_text(source, name),
              str_range(question->file->ported_file->text, question->range)) ||
      !keeps_declaration(file->ported_file, name))
    return;
  question->declared_in = file;
  question->declared_at = declaration.range.start;
}

void owner_questions_resolve(UnitFiles *unit, OwnerQuestionVec *questions, const json_t *answer) {
  const json_t *declarations = json_object_get(answer, "declarations");
  for (size_t i = 0; i < questions->len; i++)
    resolve(unit, &questions->items[i],
            source_place_read(unit->arena, json_array_get(declarations, i)));

  for (size_t i = 0; i < questions->len;) {
    SourceFile *file = questions->items[i].file;
    RangeVec own_names = {0};
    for (; i < questions->len && questions->items[i].file == file; i++)
      if (questions->items[i].declared_in)
        VEC_PUSH(unit->arena, &own_names, questions->items[i].range);
    if (own_names.len == 0) continue;
    PortedFile *earlier = file->ported_file;
    file->ported_file = ported_file_new(unit->unit_cache->project, earlier->path, earlier->text,
                                        own_names, earlier->repairs, unit->unit_cache->with_review);
    ported_file_release(earlier);
  }
}
