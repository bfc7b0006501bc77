#include "compiler/units/ported_file.h"

#include "base/digest.h"
#include "base/utf8.h"

static bool uses_gpu(const Analysis *analysis) {
  const Source *source = analysis->source;
  if (source->launches.len || source_first_use(source, STR("__global__")) ||
      source_first_use(source, STR("__device__")))
    return true;
  VEC_EACH (const NameUse, name, &analysis->names)
    if (name->row->kind == MAPPING_HEADER || row_renames(name->row)) return true;
  VEC_EACH (const Directive, directive, &source->directives)
    if (directive->kind == DIRECTIVE_INCLUDE && is_hip_header(directive_header(source, directive)))
      return true;
  return false;
}

PortedFile *ported_file_new(Project *project, Str path, Str text, RangeVec own_names,
                            bool with_review) {
  PortedFile *self = heap_alloc(sizeof *self);
  Arena *arena = &self->arena;
  atomic_init(&self->references, 1);
  self->path = str_copy(arena, path);
  self->text = str_copy(arena, text);
  VEC_EACH (const Range, name, &own_names) VEC_PUSH(arena, &self->own_names, *name);
  self->analysis = project_analyze_with(arena, project, self->path, self->text, self->own_names);
  self->patch = patch_port(arena, self->analysis,
                           &(PortRequest){.with_review = with_review, .is_for_compiler = true});
  self->ported = patch_apply(arena, &self->patch, self->text);
  self->text_digest = digest_text(0, self->text);
  self->ported_digest = digest_text(0, self->ported);
  self->map = position_map(arena, &self->patch);
  self->remaining = patch_remaining(arena, &self->patch, self->analysis);
  self->lines = lines_index(arena, self->text);
  self->uses_gpu = uses_gpu(self->analysis);
  return self;
}

PortedFile *ported_file_retain(PortedFile *self) {
  atomic_fetch_add(&self->references, 1);
  return self;
}

void ported_file_release(PortedFile *self) {
  if (!self || atomic_fetch_sub(&self->references, 1) > 1) return;
  arena_release(&self->arena);
  free(self);
}

Range ported_file_token_at(const PortedFile *self, uint32_t ported_offset) {
  uint32_t offset = position_to_original(&self->map, ported_offset);
  if (offset > self->text.len) offset = (uint32_t)self->text.len;
  TokenId token = source_token_at(ported_file_source(self), offset);
  if (token) return token_range(ported_file_source(self), token);
  Str rest = str_slice(self->text, offset, line_end(self->text, offset));
  return (Range){offset, offset + (uint32_t)(rest.len ? utf8_decode(rest, NULL) : 0)};
}

static bool offset_back(const PortedFile *self, uint32_t ported, uint32_t *original) {
  *original = position_to_original(&self->map, ported);
  return *original <= self->text.len && position_to_ported(&self->map, *original) == ported;
}

bool ported_file_range_back(const PortedFile *self, Range ported, Range *original) {
  return offset_back(self, ported.start, &original->start) &&
         offset_back(self, ported.end, &original->end) && original->start <= original->end;
}
