/* A kernel adds to memory that nothing has set. Fresh memory is often zero only on NVIDIA's GPUs.
 */
#include "rules/flow/accesses.h"
#include "rules/flow/expressions.h"
#include "rules/flow/toolkit_uses.h"

#define ALLOCATORS "hipMalloc hipMallocManaged hipMallocAsync hipMallocPitch"

static const FlowWatch WATCH = {
    "unzeroed-memory", ALLOCATORS " cudaMalloc cudaMallocManaged cudaMallocAsync cudaMallocPitch",
    REACH_HEADERS};

enum { DEEPEST = 4, FURTHEST = 1024 };

static bool sets_memory(FlowSpan name, void *unused) {
  (void)unused;
  Str toolkit = flow_toolkit_name(name);
  return launch_of_kernel(name.file->source, name.span.first) ||
         str_contains_ignoring_case(toolkit, "memset") ||
         str_contains_ignoring_case(toolkit, "memcpy") ||
         str_in(toolkit, "fill fill_n copy hipLaunchKernelGGL");
}

/* The allocator that this use of a pointer gets its value from, with nothing more done; else none.
 */
static FlowSpan allocation_at(FlowSpan use, int depth) {
  FlowAssignmentVec assignments = flow_assignments_at(use);
  if (assignments.len != 1 || !assignments.items[0].code.file || depth == DEEPEST)
    return (FlowSpan){0};
  FlowSpan code = assignments.items[0].code;
  if (assignments.items[0].kind == SET_BY_CALL)
    return is_toolkit_word(code, ALLOCATORS) ? code : (FlowSpan){0};
  /* `p = allocate(n)`, which returns its own local. */
  code = flow_part(code, without_casts(code.file->model, code.span));
  FlowSpanVec results =
      flow_results(flow_body(flow_token(code, called_name(code.file->source, code.span))));
  if (assignments.items[0].kind != SET_TO_VALUE || results.len != 1) return (FlowSpan){0};
  FlowSpan result = results.items[0];
  result = flow_token(
      result, sole_identifier(result.file->source, without_casts(result.file->model, result.span)));
  FlowSpan before = result.file ? flow_previous_use(result) : result;
  return before.file ? allocation_at(before, depth + 1) : before;
}

/* A member or a global can be set by any function that is called meanwhile. */
static bool may_be_set_between(FlowSpan allocation, FlowSpan pointer) {
  const Source *source = pointer.file->source;
  if (flow_declaration(pointer.file, pointer.span.first)) return false;
  Span between = {statement_around(source, flow_root(allocation).span.first).end,
                  statement_start(source, pointer.span.first)};
  for (TokenId at = between.first; at < between.end; at++) {
    FlowSpan name = flow_at(pointer, at);
    bool is_call =
        launch_of_kernel(source, at) || (token_is_identifier(source, at) && call_open(source, at) &&
                                         !flow_declaration(pointer.file, at));
    if (at - between.first > FURTHEST || (is_call && !looks_like_hip(flow_toolkit_name(name)) &&
                                          !macro_named(pointer.file->model, flow_text(name))))
      return true;
  }
  return false;
}

static void offer_zeros(RuleContext *cx, Finding *finding, FlowSpan allocation) {
  Str name = flow_toolkit_name(allocation);
  if (!flow_can_edit(allocation) || flow_call(allocation).arguments.len != 2) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Set the new memory to zero"));
  claim(cx, allocation.span.first);
  fix_replace(cx->arena, fix, finding->range,
              str_is(name, "hipMalloc") ? STR("hipls_malloc_zeroed")
                                        : STR("hipls_malloc_managed_zeroed"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("zeroed_memory"), finding->range.start);
}

static void check_argument(RuleContext *cx, TokenId kernel, Span argument) {
  TokenId id = named_variable(cx->source, without_casts(cx->file, argument));
  FlowSpan pointer = flow_start(cx, id, REACH_HEADERS);
  FlowSpan before = id ? flow_previous_use(pointer) : (FlowSpan){0};
  FlowSpan allocation = before.file ? allocation_at(before, 0) : before;
  if (!allocation.file || may_be_set_between(allocation, pointer) ||
      (allocation.frame &&
       flow_find(flow_token(pointer, flow_root(allocation).span.first), sets_memory, NULL).file))
    return;
  flow_start(cx, id, REACH_PROJECT);
  MemoryAccesses accesses = flow_accesses(pointer);
  if (accesses.first != MEMORY_ADDED_TO || accesses.all & (MEMORY_WRITTEN | MEMORY_ESCAPES)) return;
  Finding *finding =
      flow_report(allocation,
                  "%.*s adds to `%.*s`, which nothing sets after this allocation. New memory is "
                  "often zero on NVIDIA's GPUs, but not on AMD's. Set it to zero first",
                  STR_ARG(token_text(cx->source, kernel)), STR_ARG(flow_text(pointer)));
  if (!finding) return;
  add_related(cx, finding, token_range(cx->source, id), STR("The kernel gets the memory here"));
  offer_zeros(cx, finding, allocation);
}

static void check_launch(RuleContext *cx, TokenId kernel) {
  FlowSpan name = flow_start(cx, kernel, REACH_FILE);
  FlowCall call = flow_is_live(name.file, kernel) ? flow_call(name) : (FlowCall){0};
  VEC_EACH (const Span, argument, &call.arguments) check_argument(cx, kernel, *argument);
}

static void check(RuleContext *cx) {
  TokenVec kernels = flow_watch_launches(cx, &WATCH);
  VEC_EACH (const TokenId, kernel, &kernels) check_launch(cx, *kernel);
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_unzeroed_memory = {
    .code = "unzeroed-memory",
    .check = check,
    .add_to_summary = record,
};
