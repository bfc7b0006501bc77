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
                            const FileRepairs *repairs, bool with_review) {
  PortedFile *self = heap_alloc(sizeof *self);
  Arena *arena = &self->arena;
  atomic_init(&self->references, 1);
  self->path = str_copy(arena, path);
  self->text = str_copy(arena, text);
  VEC_EACH (const Range, name, &own_names) VEC_PUSH(arena, &self->own_names, *name);
  self->analysis = project_analyze_with(arena, project, self->path, self->text, self->own_names);
  self->text_digest = digest_text(0, self->text);
  self->repairs = repairs;
  if (repairs && repairs->text_digest == self->text_digest)
    self->analysis = analysis_with(arena, self->analysis, &repairs->findings);
  self->patch = patch_port(arena, self->analysis,
                           &(PortRequest){.with_review = with_review, .is_for_compiler = true});
  self->ported = patch_apply(arena, &self->patch, self->text);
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

static Str ported_spelling(const PortedFile *self, TokenId token) {
  Range range = token_range(ported_file_source(self), token);
  const NameUse *use = analysis_name_at(self->analysis, range.start);
  return use && row_renames(use->row) ? use->row->hip : str_range(self->text, range);
}

/* How many bytes agree on both sides of two ranges. */
static size_t shared_context(Str a, Range in_a, Str b, Range in_b) {
  enum { REACH = 64 };
  size_t before = 0, after = 0;
  while (before < REACH && before < in_a.start && before < in_b.start &&
         a.ptr[in_a.start - before - 1] == b.ptr[in_b.start - before - 1])
    before++;
  while (after < REACH && in_a.end + after < a.len && in_b.end + after < b.len &&
         a.ptr[in_a.end + after] == b.ptr[in_b.end + after])
    after++;
  return before + after;
}

/* The whole word around an offset, or else its one byte. */
static Range word_around(Str text, uint32_t offset) {
  Range word = {offset, offset + 1};
  if (!is_word_char(text.ptr[offset])) return word;
  while (word.start && is_word_char(text.ptr[word.start - 1])) word.start--;
  while (word.end < text.len && is_word_char(text.ptr[word.end])) word.end++;
  return word;
}

/* An edit may move or repeat what it replaces, so the token is the one whose surroundings fit best.
 */
static TokenId origin_within(const PortedFile *self, Range replaced, uint32_t ported_offset) {
  enum { LONGEST = 4096 };
  const Source *source = ported_file_source(self);
  Range word = word_around(self->ported, ported_offset);
  TokenId best = 0;
  size_t best_fit = 0;
  for (uint32_t at = replaced.start; at < replaced.end && at - replaced.start < LONGEST; at++) {
    TokenId token = source_token_at(source, at);
    if (!token || source->tokens[token].start != at ||
        !str_eq(ported_spelling(self, token), str_range(self->ported, word)))
      continue;
    size_t fit = 1 + shared_context(self->text, token_range(source, token), self->ported, word);
    if (fit >= best_fit) best = fit > best_fit ? token : 0;
    if (fit > best_fit) best_fit = fit;
  }
  return best;
}

static int compare_ported_starts(const void *start, const void *offset) {
  return *(const uint32_t *)start <= *(const uint32_t *)offset ? -1 : 1;
}

TokenId ported_file_origin_of(const PortedFile *self, uint32_t ported_offset) {
  if (ported_offset >= self->ported.len) return 0;
  size_t count = vec_count_below(self->map.ported_starts, self->patch.edits.len, sizeof(uint32_t),
                                 &ported_offset, compare_ported_starts);
  const TextEdit *edit = count ? &self->patch.edits.items[count - 1] : NULL;
  if (edit && ported_offset - self->map.ported_starts[count - 1] < edit->text.len)
    return origin_within(self, edit->range, ported_offset);
  uint32_t offset = position_to_original(&self->map, ported_offset);
  TokenId token = source_token_at(ported_file_source(self), offset);
  return token && ported_file_source(self)->tokens[token].end > offset ? token : 0;
}

Range ported_file_token_at(const PortedFile *self, uint32_t ported_offset) {
  TokenId origin = ported_file_origin_of(self, ported_offset);
  if (origin) return token_range(ported_file_source(self), origin);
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
