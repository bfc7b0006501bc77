/* cuFFT keeps the input of an out-of-place real transform. rocFFT may use it as scratch space. */
#include "rules/flow/accesses.h"
#include "rules/flow/expressions.h"
#include "rules/flow/path.h"
#include "rules/flow/toolkit_uses.h"

static const FlowWatch WATCH = {
    "fft-input", "cufftExecR2C hipfftExecR2C cufftExecD2Z hipfftExecD2Z", REACH_PROJECT};

/* The variable that the outermost function names for this pointer; else none. */
static FlowSpan callers_variable(FlowSpan pointer) {
  while (pointer.file) {
    Span bare = without_casts(pointer.file->model, pointer.span);
    FlowSpan name = flow_token(pointer, named_variable(pointer.file->source, bare));
    if (!name.file || !name.frame) return name;
    pointer = flow_bound_argument(name);
  }
  return pointer;
}

static Finding *check_transform(FlowSpan name) {
  FlowCall call = flow_call(name);
  FlowSpan input = callers_variable(flow_argument(&call, 1));
  if (!input.file || flow_equal(flow_argument(&call, 1), flow_argument(&call, 2))) return NULL;
  for (FlowPath path = flow_path_after(call.whole); flow_path_advance(&path);) {
    FlowSpan use = path.name.frame ? callers_variable(path.name) : path.name;
    if (use.file != input.file || !flow_same_variable(use.file, use.span.first, input.span.first))
      continue;
    MemoryAccesses accesses = flow_accesses(path.name);
    if (!accesses.first) continue;
    if (accesses.first != MEMORY_READ && accesses.first != MEMORY_ADDED_TO) return NULL;
    Finding *finding = flow_report(name,
                                   "hipFFT may overwrite the input of a real transform, which "
                                   "cuFFT keeps, and `%.*s` is read afterwards. Transform a copy",
                                   STR_ARG(flow_text(input)));
    if (finding && flow_can_edit(path.name))
      add_related(name.file->flow->cx, finding, span_range(use.file->source, use.span),
                  STR("It is read here"));
    return finding;
  }
  return NULL;
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_transform); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_fft_input = {.code = "fft-input", .check = check, .add_to_summary = record};
