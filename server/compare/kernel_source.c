#include "compare/kernel_source.h"

#include "syntax/query.h"

static Str last_part(Str name) { return str_skip(name, str_find_last_char(name, ':') + 1); }

static SpanVec parameters_of(Arena *arena, const Source *source, const Function *function) {
  return split_without_comparisons(arena, source, span_inside(source, function->parameters));
}

/* SIZE_MAX if the signature has no list of them. */
static size_t parameter_count(Arena *arena, Str signature) {
  const Source *parsed = source_parse(arena, signature);
  TokenId last = parsed->code_end - 1, open = token_partner(parsed, last);
  if (!open || !token_is(parsed, last, ")")) return SIZE_MAX;
  return split_without_comparisons(arena, parsed, span_inside(parsed, open)).len;
}

const Function *find_kernel_definition(Arena *arena, const Source *source,
                                       const RecordedKernel *kernel) {
  Str name = last_part(kernel->name),
      outer = str_slice(kernel->name, 0, kernel->name.len - name.len);
  Str space = outer.len > 2 ? last_part(str_slice(outer, 0, outer.len - 2)) : STR("");
  size_t count = parameter_count(arena, kernel->signature);
  const Function *best = NULL;
  int best_score = -1;
  VEC_EACH (const Function, function, &source->functions) {
    if (!function->body || !str_eq(token_text(source, function->name), name)) continue;
    /* A macro may hide __global__. */
    int score = 4 * ((function->flags & FUNCTION_KERNEL) != 0) +
                2 * str_eq(source->scopes.items[function->scope].name, space) +
                (parameters_of(arena, source, function).len == count);
    if (score > best_score) {
      best = function;
      best_score = score;
    }
  }
  return best;
}

static Str parameter_name(const Source *source, Span parameter) {
  Str name = {0};
  for (TokenId id = parameter.first; id < parameter.end && !token_is(source, id, "=");
       id = token_skip(source, id))
    if (id > parameter.first && token_is_identifier(source, id)) name = token_text(source, id);
  return name;
}

static size_t file_score(Str text, const Source *source, const Function *function,
                         const Map *kernel_names, RecordedVendor vendor) {
  size_t known = 0;
  VEC_EACH (const Function, other, &source->functions)
    known += other->body && map_get(kernel_names, token_text(source, other->name));
  bool suits_vendor = str_contains(text, STR("hip/hip_")) == (vendor == RECORDED_ON_AMD);
  return 1 + suits_vendor + 2 * known + ((size_t)((function->flags & FUNCTION_KERNEL) != 0) << 24);
}

static void describe(Arena *arena, KernelSource *self, Str text, const RecordedKernel *kernel) {
  const Source *source = source_parse(arena, text);
  const Function *function = find_kernel_definition(arena, source, kernel);
  self->lines = lines_index(arena, text);
  self->name = token_range(source, function->name);
  SpanVec parameters = parameters_of(arena, source, function);
  VEC_EACH (const Span, parameter, &parameters)
    VEC_PUSH(arena, &self->parameters, parameter_name(source, *parameter));
  self->uses_atomics = str_contains(span_text(source, function->tokens), STR("atomic"));
  Range whole = span_range(source, function->tokens);
  const Analysis *analysis = file_set_analyze(arena, self->file, text);
  VEC_EACH (Finding *const, finding, &analysis->findings)
    if ((*finding)->severity != SEVERITY_OFF && range_contains(whole, (*finding)->range))
      VEC_PUSH(arena, &self->findings, *finding);
}

KernelSource *find_kernel_source(Arena *arena, const FileSet *files, const RunRecord *run,
                                 const RecordedKernel *kernel) {
  Map kernel_names = {0};
  VEC_EACH (const RecordedCall, call, &run->calls)
    if (call->kernel) map_add(arena, &kernel_names, last_part(call->kernel->name));
  KernelSource *self = ARENA_NEW(arena, KernelSource);
  Arena scratch = {0};
  size_t best_score = 0;
  Str best_text = {0};
  VEC_EACH (const FileSetItem, file, &files->files) {
    arena_reset(&scratch);
    Str text;
    if (file_set_read(&scratch, file, &text) || !str_contains(text, last_part(kernel->name)))
      continue;
    const Source *source = source_parse(&scratch, text);
    const Function *function = find_kernel_definition(&scratch, source, kernel);
    size_t score = function ? file_score(text, source, function, &kernel_names, run->vendor) : 0;
    if (score <= best_score) continue;
    best_score = score;
    best_text = str_copy(arena, text);
    self->file = file;
  }
  arena_release(&scratch);
  if (!self->file) return NULL;
  describe(arena, self, best_text, kernel);
  return self;
}
