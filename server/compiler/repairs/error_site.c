#include "compiler/repairs/error_site.h"

#include "edits/fix_builder.h"

#include <assert.h>

static SourceToken token_at(const CompilerError *error, Str path, uint32_t ported_offset) {
  const SourceFile *found = unit_files_find(error->unit, path);
  if (!found) return (SourceToken){0};
  const PortedFile *file = found->ported_file;
  TokenId id = ported_file_origin_of(file, ported_offset);
  return id ? (SourceToken){file, ported_file_source(file), id} : (SourceToken){0};
}

SourceToken token_written_at(const CompilerError *error, SourcePlace place) {
  return token_at(error, place.file, place.range.start);
}

SourceToken token_spelled_at(const CompilerError *error, SourcePlace place) {
  return place.macro_file.len ? token_at(error, place.macro_file, place.macro_offset)
                              : token_written_at(error, place);
}

SourceToken error_token(const CompilerError *error) {
  return token_spelled_at(error, error->diagnostic->message.place);
}

SourceSpan span_written_at(const CompilerError *error, SourcePlace range) {
  if (range.range.start >= range.range.end) return (SourceSpan){0};
  SourceToken first = token_written_at(error, range);
  SourceToken last = token_at(error, range.file, range.range.end - 1);
  if (!first.id || last.id < first.id ||
      source_directive_of(first.source, first.id) != source_directive_of(last.source, last.id))
    return (SourceSpan){0};
  return (SourceSpan){first.file, first.source, {first.id, last.id + 1}};
}

const CompilerMessage *error_note(const CompilerError *error, MessageKind kind) {
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes)
    if (note->classification.kind == kind) return note;
  return NULL;
}

Fix *offer_repair(CompilerError *error, FixKind kind, Str title) {
  assert(!error->repair);
  return error->repair = offer_fix(error->unit->arena, error->finding, kind, title);
}

void repair_replace(CompilerError *error, const PortedFile *file, Range range, Str text) {
  assert(error->repair && range.start <= range.end && range.end <= file->text.len);
  VEC_PUSH(error->unit->arena, &error->repair->edits,
           (Edit){range, text, .path = file == error->ported_file ? STR("") : file->path});
}

void repair_insert(CompilerError *error, const PortedFile *file, uint32_t offset, Str text) {
  repair_replace(error, file, (Range){offset, offset}, text);
}

void repair_wrap(CompilerError *error, SourceSpan span, Str before, Str after) {
  Range range = span_range(span.source, span.span);
  if (before.len) repair_insert(error, span.file, range.start, before);
  if (after.len) repair_insert(error, span.file, range.end, after);
}

void repair_require(CompilerError *error, RequirementKind kind, Str name, uint32_t offset) {
  assert(error->repair);
  fix_require(error->unit->arena, error->repair, kind, name, offset);
}
