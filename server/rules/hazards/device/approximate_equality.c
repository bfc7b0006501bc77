/* A branch hangs on the last bit of an approximate function, which differs between the vendors. */
#include "rules/flow/expressions.h"
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"

#define APPROXIMATE                                                                                \
  "__fdividef __expf __exp10f __logf __log2f __log10f __powf __sinf __cosf __tanf "                \
  "hipls_fdividef hipls_powf"

static const FlowWatch WATCH = {"approximate-equality", APPROXIMATE, REACH_HEADERS};

static FlowSpan approximation_in(FlowSpan value) {
  return flow_origin(value, &(FlowTrace){FOLLOW_COPIES, is_toolkit_word, APPROXIMATE});
}

/* Zero, one and the infinities come out alike, and `x != x` asks for a NaN. */
static bool is_special(FlowSpan value, FlowSpan other) {
  FlowSpan bare = flow_value(value);
  if (!bare.file || flow_equal(value, other)) return true;
  TokenId last = span_last(bare.span);
  return bare.span.end - bare.span.first <= 2 &&
         (token_kind(bare.file->source, last) == TOK_NUMBER ||
          str_in(token_text(bare.file->source, last),
                 "INFINITY HUGE_VALF FLT_MAX CUDART_INF_F HIP_INF_F"));
}

static bool check_comparison(RuleContext *cx, TokenId operation) {
  FlowSpan place = flow_start(cx, operation, REACH_HEADERS);
  FlowSpan left = flow_span(place, left_operand(cx->file, operation));
  FlowSpan right = flow_span(place, right_operand(cx->file, operation));
  if (!flow_is_live(place.file, operation) || is_special(left, right) || is_special(right, left))
    return false;
  FlowSpan side = left, call = approximation_in(side);
  if (!call.file) call = approximation_in(side = right);
  Rank rank = type_rank(flow_type(side));
  return call.file && (!rank || rank >= RANK_FLOAT) &&
         flow_report(flow_span(place, (Span){left.span.first, right.span.end}),
                     "This compares a result of %.*s for equality, but its last bits differ on "
                     "AMD. Allow a tolerance, or make sure that either outcome is harmless",
                     STR_ARG(flow_text(call)));
}

/* One finding for a function is enough. */
static void check(RuleContext *cx) {
  const Source *source = cx->source;
  SpanVec bodies = flow_watch_bodies(cx, &WATCH);
  VEC_EACH (const Span, body, &bodies)
    for (TokenId at = body->first; at < body->end; at++) {
      TokenKind kind = token_kind(source, at);
      if ((kind == TOK_EQ || kind == TOK_NE) && check_comparison(cx, at)) break;
    }
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_approximate_equality = {
    .code = "approximate-equality",
    .check = check,
    .add_to_summary = record,
};
