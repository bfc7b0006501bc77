/* AMD counts each dimension of a grid in threads, and in 32 bits. CUDA counts blocks. */
#include "rules/flow/expressions.h"
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"

static const FlowWatch LIMITS = {"grid-size",
                                 "maxGridSize cudaDevAttrMaxGridDimX hipDeviceAttributeMaxGridDimX "
                                 "INT_MAX INT32_MAX numeric_limits",
                                 REACH_HEADERS, "7fffffff 7FFFFFFF 2147483647"};

enum { FEWEST_THREADS = 32, MOST_THREADS = 1024 };

/* Of a number or a `dim3`. */
static FlowSpan first_dimension(FlowSpan size) {
  size = flow_value(size);
  if (!size.file) return size;
  const Source *source = size.file->source;
  TokenId name = called_name(source, size.span), variable = sole_identifier(source, size.span);
  Span list = token_is(source, name, "dim3") ? span_inside(source, name + 1) : (Span){0};
  if (variable) {
    FlowAssignmentVec set = flow_assignments(size, false);
    if (set.len == 1 && set.items[0].kind == SET_TO_VALUE && set.items[0].code.frame == size.frame)
      list = set.items[0].code.span;
  }
  SpanVec parts = split_at_commas(size.file->flow->arena, source, list);
  return parts.len ? flow_value(flow_span(size, parts.items[0])) : size;
}

static bool is_device_limit(FlowSpan name, void *unused) {
  (void)unused;
  if (str_is(flow_text(name), "maxGridSize"))
    return str_is(span_text(name.file->source, subscript_of(name.file->source, name.span.first)),
                  "0");
  FlowCall call = is_toolkit_word(name, "hipDeviceGetAttribute") ? flow_call(name) : (FlowCall){0};
  return str_is(flow_toolkit_value(flow_argument(&call, 1)), "hipDeviceAttributeMaxGridDimX");
}

static bool has_64_bits(FlowSpan name, void *unused) {
  (void)unused;
  Rank rank =
      is_member_access(name.file->source, name.span.first)
          ? type_rank(flow_type(flow_span(
                name, (Span){postfix_start(name.file->source, name.span.end), name.span.end})))
          : type_rank(flow_type(name));
  FlowAssignmentVec set = flow_assignments(name, false);
  bool is_given = !set.len || set.items[0].kind == SET_BY_CALLER;
  return (rank == RANK_LONG || rank == RANK_UNSIGNED_LONG) && is_given &&
         !flow_bound_argument(name).file && !flow_number(name).is_known;
}

static bool overflows(Value blocks, Value threads) {
  int64_t each = threads.is_known && threads.number > 0 ? threads.number : FEWEST_THREADS;
  return blocks.is_known && blocks.number > UINT32_MAX / each;
}

static bool is_too_high(FlowSpan cap, Value threads) {
  return overflows(flow_number(cap), threads) ||
         flow_origin(cap, &(FlowTrace){FOLLOW_OPERANDS, is_device_limit}).file;
}

/* The two operands of `min`, or the values of a choice. */
static bool split_cap(FlowSpan blocks, FlowSpan parts[2]) {
  const Source *source = blocks.file->source;
  TokenId name = called_name(source, blocks.span);
  TokenId operation = main_operator(blocks.file->model, blocks.span);
  Span values[2] = {0};
  if (str_in(token_text(source, name), "min hipls_min")) {
    FlowCall call = flow_call(flow_token(blocks, name));
    for (size_t i = 0; i < 2; i++) values[i] = flow_argument(&call, i).span;
  } else if (token_kind(source, operation) == TOK_QUESTION) {
    choice_values(source, blocks.span, operation, values);
  }
  for (size_t i = 0; i < 2; i++) parts[i] = flow_span(blocks, values[i]);
  return parts[0].file && parts[1].file;
}

static bool is_capped_too_high(FlowSpan blocks, Value threads) {
  FlowSpan parts[2];
  if (!split_cap(blocks, parts)) return false;
  for (size_t i = 0; i < 2; i++)
    if (is_too_high(parts[i], threads) &&
        flow_origin(parts[!i], &(FlowTrace){FOLLOW_OPERANDS, has_64_bits}).file)
      return true;
  return false;
}

static void check_launch(RuleContext *cx, TokenId kernel, bool sees_limit) {
  FlowSpan name = flow_start(cx, kernel, LIMITS.reach);
  FlowCall call = flow_call(name);
  if (call.configuration.len < 2 || !flow_is_live(name.file, kernel)) return;
  FlowSpan grid = flow_span(name, call.configuration.items[0]);
  /* Most launches are far from any limit, and following their variables would cost much. */
  if (!grid.file ||
      (!sees_limit && !overflows(constant_value(cx->file, grid.span), value_known(MOST_THREADS))))
    return;
  FlowSpan blocks = first_dimension(grid);
  Value threads = flow_number(first_dimension(flow_span(name, call.configuration.items[1])));
  if (blocks.file && ((threads.is_known && overflows(flow_number(blocks), threads)) ||
                      is_capped_too_high(blocks, threads)))
    flow_report(grid, "This grid may have 2^32 threads or more in one dimension. CUDA allows that, "
                      "but on AMD the launch fails. Cap the blocks at UINT32_MAX divided by the "
                      "block size");
}

static void check(RuleContext *cx) {
  TokenVec near = flow_watch_launches(cx, &LIMITS), all = launched_kernels(cx->arena, cx->source);
  VEC_EACH (const TokenId, kernel, &near) check_launch(cx, *kernel, true);
  VEC_EACH (const TokenId, kernel, &all) check_launch(cx, *kernel, false);
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &LIMITS); }

const Rule rule_grid_size = {.code = "grid-size", .check = check, .add_to_summary = record};
