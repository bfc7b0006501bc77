/* hipFFT keeps state on the device between plans, and a reset of the device leaves it dead. */
#include "rules/flow/control.h"
#include "rules/flow/path.h"
#include "rules/flow/toolkit_uses.h"

#define PLANS "hipfftPlan1d hipfftPlan2d hipfftPlan3d hipfftPlanMany hipfftCreate"

static const FlowWatch WATCH = {"fft-reset", "cudaDeviceReset hipDeviceReset cudaThreadExit",
                                REACH_HEADERS};

static bool makes_plan(FlowSpan code) { return flow_find(code, is_toolkit_word, PLANS).file; }

static bool has_planned_before(FlowSpan code) {
  Span body = body_around(code.file->source, code.span.first);
  return makes_plan(flow_span(code, (Span){body.first, code.span.first})) ||
         (code.frame && has_planned_before(code.frame->call));
}

static bool plans_after(FlowSpan code, bool asks_callers) {
  FlowPath path = flow_path_after(code);
  while (flow_path_advance(&path)) {
    if (str_in(flow_text(path.name), "exit abort")) return false;
    if (makes_plan(path.name)) return true;
  }
  FlowSpan root = flow_root(code), round = flow_next_round(root);
  if (round.file && makes_plan(flow_span(root, (Span){round.span.first, root.span.end})))
    return true;
  const FlowRoutine *routine =
      asks_callers ? flow_routine_around(root.file, root.span.first) : NULL;
  FlowSpanVec callers = routine ? flow_callers(routine) : (FlowSpanVec){0};
  VEC_EACH (const FlowSpan, caller, &callers)
    if (plans_after(flow_call(*caller).whole, false)) return true;
  /* What nothing calls by name is called through a pointer or from outside, any number of times. */
  return routine && !callers.len && !token_is(root.file->source, routine->name, "main");
}

/* A reset on the way out, as in a macro that checks a status. */
static bool is_followed_by_exit(FlowSpan call) {
  const Source *source = call.file->source;
  TokenId next = statement_around(source, call.span.first).end;
  if (name_after_scope(source, next)) next = name_after_scope(source, next);
  return str_in(token_text(source, next), "exit abort throw");
}

static Finding *check_reset(FlowSpan name) {
  FlowSpan call = flow_call(name).whole;
  if (!call.file || is_followed_by_exit(call) || !has_planned_before(call)) return NULL;
  name.file->flow->reach = REACH_PROJECT;
  Finding *finding =
      plans_after(call, true)
          ? flow_report(
                name,
                "FFT plans are made before this reset and may be made after it, and with hipFFT "
                "the next one then fails. Free what you need to, and leave the reset out")
          : NULL;
  if (!finding || !flow_can_edit(name)) return finding;
  RuleContext *cx = name.file->flow->cx;
  Fix *fix = add_review_fix(cx, finding, STR("Only wait for the device"),
                            STR("this was a reset; free the memory that it would have freed"));
  fix_replace(cx->arena, fix, span_range(cx->source, call.span), STR("hipDeviceSynchronize()"));
  return finding;
}

static bool uses_fft(const RuleContext *cx) {
  for (size_t i = 0; i <= cx->file->included.len; i++) {
    const FileSummary *summary = i ? cx->file->included.items[i - 1].summary : cx->file->summary;
    VEC_EACH (const SummaryInclude, include, &summary->includes)
      if (str_starts_with(include->ported, STR("hipfft/"))) return true;
  }
  return false;
}

static void check(RuleContext *cx) {
  if (uses_fft(cx)) flow_watch_check(cx, &WATCH, check_reset);
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_fft_reset = {.code = "fft-reset", .check = check, .add_to_summary = record};
