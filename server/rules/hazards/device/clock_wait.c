/* A loop waits on the shader's clock, which does not run at the advertised rate on AMD. */
#include "rules/flow/control.h"
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"

#define CLOCKS "clock clock64"

static const FlowWatch WATCH = {"clock-wait", CLOCKS, REACH_HEADERS};

static bool is_read_inside(FlowSpan name, void *loop) {
  return is_toolkit_word(name, CLOCKS) && span_has(*(const Span *)loop, flow_root(name).span.first);
}

/* The loop that ends by this keyword's test: its own, or the one that its `break` leaves. */
static TokenId loop_ended_by(const Source *source, TokenId keyword) {
  if (begins_loop(source, keyword)) return keyword;
  Span governed = controlled_statement(source, keyword);
  TokenId first = governed.first + (token_kind(source, governed.first) == TOK_LBRACE);
  return token_is(source, keyword, "if") && str_in(token_text(source, first), "break return")
             ? loop_around(source, keyword)
             : 0;
}

static void check_test(RuleContext *cx, TokenId keyword) {
  const Source *source = cx->source;
  TokenId loop = loop_ended_by(source, keyword);
  FlowSpan test =
      flow_span(flow_start(cx, keyword, REACH_HEADERS), control_condition(source, keyword));
  if (!loop || !test.file || !flow_is_live(test.file, keyword)) return;
  Span whole = {loop, whole_statement_end(source, loop)};
  FlowSpan clock = flow_origin(test, &(FlowTrace){FOLLOW_OPERANDS, is_read_inside, &whole});
  /* The host has a `clock` too. */
  if (clock.file &&
      (str_is(flow_text(clock), "clock64") || runs_only_on_device(flags_around(cx->file, keyword))))
    flow_report(test,
                "This loop waits on %.*s, whose counter can run far below the advertised rate on "
                "AMD. Use wall_clock64, with the rate from hipDeviceAttributeWallClockRate",
                STR_ARG(flow_text(clock)));
}

static void check(RuleContext *cx) {
  SpanVec bodies = flow_watch_bodies(cx, &WATCH);
  VEC_EACH (const Span, body, &bodies)
    for (TokenId at = body->first; at < body->end; at++) {
      Keyword keyword = token_keyword(cx->source, at);
      if (keyword == KW_CONTROL || keyword == KW_DO) check_test(cx, at);
    }
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_clock_wait = {.code = "clock-wait", .check = check, .add_to_summary = record};
