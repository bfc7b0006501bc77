#include "model/file_model.h"

FileModel *file_model_new(Arena *arena, Str path, const ParsedFile *parsed,
                          const FileSummary *summary, const Index *index,
                          const RangeVec *own_names) {
  assert(summary);
  const Source *source = parsed->source;
  FileModel *self = ARENA_NEW(arena, FileModel);
  *self = (FileModel){
      arena, str_copy(arena, path), file_kind(path), source, parsed->options, *parsed, summary,
      index};
  self->symbol_infos = ARENA_ARRAY(arena, struct SymbolInfo *, source->symbols.len);
  if (own_names->len) self->compiler_says_own = ARENA_ARRAY(arena, bool, source->token_count);
  VEC_EACH (const Range, name, own_names)
    self->compiler_says_own[source_token_at(source, name->start)] = true;
  return self;
}

SourceVec other_sources_with(FileModel *file, Str name) {
  const Index *index = file->index;
  if (!index || !index->sources_with) return (SourceVec){0};
  return index->sources_with(index->self, file->arena, &file->other_sources, name, file->path);
}
