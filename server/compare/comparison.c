#include "compare/comparison.h"

#include "project/files/files.h"
#include "recording/reader.h"

Str record_load(Arena *arena, Str path, RunRecord *record) {
  Str bytes;
  int err = file_read_up_to(arena, path, SIZE_MAX / 4, &bytes);
  if (err < 0)
    return str_format(arena, "cannot read %.*s: %s", STR_ARG(path), file_error_text(err));
  Str fault = record_parse(arena, bytes, record);
  return fault.len ? str_format(arena, "%.*s %.*s", STR_ARG(path), STR_ARG(fault)) : fault;
}

static bool is_listed(Str name, Str list) {
  while (list.len) {
    Str item = str_cut(&list, ',');
    if (str_eq(name, item) ||
        (item.len && str_ends_with(name, item) && name.ptr[name.len - item.len - 1] == ':'))
      return true;
  }
  return false;
}

static Str load_calls(Arena *arena, Str path, Str ignored, RunRecord *record) {
  Str failure = record_load(arena, path, record);
  if (failure.len == 0 && record->calls.len == 0)
    return str_format(arena, "%.*s holds no launch and no copy, so there is nothing to compare",
                      STR_ARG(path));
  VEC_EACH (RecordedCall, call, &record->calls)
    if (call->kernel && is_listed(call->kernel->name, ignored)) call->flags |= RECORDED_IN_LIBRARY;
  return failure;
}

RunComparison *compare_records(Arena *arena, const RunComparisonRequest *request, Str *failure) {
  RunComparison *self = ARENA_NEW(arena, RunComparison);
  RunRecord *noise = request->noise.len ? ARENA_NEW(arena, RunRecord) : NULL;
  ComparisonInput input = {{&self->runs[0], &self->runs[1]}, noise, default_tolerances()};
  *failure = STR("");
  if (request->tolerance.len && !tolerances_parse(arena, &input.tolerances, request->tolerance))
    *failure =
        str_format(arena,
                   "the tolerance is a number from 0 to below 1, or a list such as "
                   "float=1e-3,double=1e-6 of half, bfloat16, float and double, not \"%.*s\"",
                   STR_ARG(request->tolerance));
  for (int run = 0; run < 2 && failure->len == 0; run++) {
    self->names[run] = request->paths[run];
    *failure = load_calls(arena, request->paths[run], request->ignored, &self->runs[run]);
  }
  if (noise && failure->len == 0)
    *failure = load_calls(arena, request->noise, request->ignored, noise);
  if (failure->len) return NULL;

  self->has_noise = noise != NULL;
  self->difference = first_difference(arena, &input);
  const RunDifference *found = &self->difference;
  if (found->noise_end && found->launch_count == 0) {
    *failure = str_format(
        arena, "%.*s and %.*s begin with different calls, so they are not two runs of one program",
        STR_ARG(request->paths[0]), STR_ARG(request->noise));
    return NULL;
  }
  for (int run = 0; run < 2; run++)
    if (found->calls[run] && found->calls[run]->kernel) self->kernel = found->calls[run]->kernel;
  return self;
}

void comparison_locate(Arena *arena, RunComparison *self, const FileSet *files) {
  if (self->kernel) self->source = find_kernel_source(arena, files, &self->runs[1], self->kernel);
}
