/* The last block to draw a ticket reads the others' results, with a fence on their side alone. */
#include "rules/flow/accesses.h"
#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"

#define FENCES "__threadfence __threadfence_system"

static const FlowWatch WATCH = {"stale-read", FENCES, REACH_HEADERS};

static bool is_this_token(FlowSpan name, void *id) {
  return !name.frame && name.span.first == *(const TokenId *)id &&
         name.file == name.file->flow->file;
}

/* The comparison after `from` that picks the last arrival by the atomic's result; else 0. */
static TokenId comparison_with(FlowSpan atomic, Span body) {
  FileModel *model = atomic.file->model;
  FlowTrace trace = {FOLLOW_OPERANDS, is_this_token, &atomic.span.first};
  for (TokenId at = statement_start(model->source, atomic.span.first);
       at < body.end && flow_step(atomic.file->flow); at++) {
    if (!str_in(token_text(model->source, at), "== != >=")) continue;
    FlowSpan left = flow_span(atomic, left_operand(model, at));
    FlowSpan right = flow_span(atomic, right_operand(model, at));
    if (flow_origin(left, &trace).file || flow_origin(right, &trace).file) return at;
  }
  return 0;
}

static bool is_volatile(const Source *source, TokenId declaration) {
  for (TokenId at = declaration; !str_in(token_text(source, at), ", ( ; { }") && at; at--)
    if (token_is(source, at, "volatile")) return true;
  return false;
}

/* Global memory that the code before `ticket` writes, and the code after it reads plainly. */
static FlowSpan shared_result(FlowSpan ticket, Span body) {
  const Source *source = ticket.file->source;
  for (TokenId at = ticket.span.end; at < body.end && flow_step(ticket.file->flow); at++) {
    if (!token_is_identifier(source, at) || is_called(source, at)) continue;
    FlowSpan name = flow_token(ticket, at);
    TokenId declaration = flow_declaration(ticket.file, at);
    if (declaration &&
        (is_volatile(source, declaration) || is_followed_by(source, declaration, TOK_LBRACKET)))
      continue;
    if (!type_of(ticket.file->model, (Span){postfix_start(source, at + 1), at + 1}).pointers ||
        str_contains(span_text(source, statement_around(source, at)), STR("volatile")) ||
        !(flow_accesses(name).all & MEMORY_READ))
      continue;
    for (FlowSpan before = name; (before = flow_previous_use(before)).file;)
      if (before.span.first < ticket.span.first &&
          flow_accesses(before).all & (MEMORY_WRITTEN | MEMORY_ADDED_TO))
        return name;
  }
  return (FlowSpan){0};
}

/* For a helper that only says whether its block is the last. */
static FlowSpan result_in_callers(FlowSpan atomic) {
  const FlowRoutine *routine = flow_routine_around(atomic.file, atomic.span.first);
  if (!routine || !find_keyword(atomic.file->source, routine->body, KW_RETURN) ||
      follows_word(atomic.file->source, routine->name, "void"))
    return (FlowSpan){0};
  FlowSpanVec callers = flow_callers(routine);
  VEC_EACH (const FlowSpan, caller, &callers) {
    FlowSpan call = flow_call(*caller).whole;
    Span body = body_around(call.file->source, call.span.first);
    FlowSpan after = flow_span(call, (Span){call.span.end, body.end});
    FlowSpan result =
        flow_find(after, is_toolkit_word, FENCES).file ? (FlowSpan){0} : shared_result(call, body);
    if (result.file) return result;
  }
  return (FlowSpan){0};
}

static void check_atomic(RuleContext *cx, TokenId id, Span body) {
  const Source *source = cx->source;
  FlowSpan name = flow_start(cx, id, REACH_PROJECT), call = flow_call(name).whole;
  if (!call.file || !flow_is_live(name.file, id) || statement_start(source, id) == id ||
      token_is(source, enclosing_callee(source, id), "hipls_then_fence") ||
      !flow_find(flow_span(name, (Span){body.first, id}), is_toolkit_word, FENCES).file ||
      flow_find(flow_span(name, (Span){id, body.end}), is_toolkit_word, FENCES).file ||
      !comparison_with(name, body))
    return;
  FlowSpan result = shared_result(call, body);
  if (!result.file) result = result_in_callers(name);
  Finding *finding =
      result.file ? flow_report(name,
                                "After this atomic, the block reads what other blocks wrote to "
                                "`%.*s`, with no fence of its own. On AMD, its cache may hold old "
                                "values. Put __threadfence() after the atomic too",
                                STR_ARG(flow_text(result)))
                  : NULL;
  if (!finding) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Put a fence after the atomic"));
  Range range = span_range(source, (Span){qualified_start(source, id), call.span.end});
  fix_wrap(cx->arena, fix, range, STR("hipls_then_fence($0)"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("acquire_fence"), range.start);
}

static void check(RuleContext *cx) {
  SpanVec bodies = flow_watch_bodies(cx, &WATCH);
  VEC_EACH (const Span, body, &bodies)
    for (TokenId at = body->first; at < body->end; at++)
      if (is_called(cx->source, at) &&
          str_in(token_text(cx->source, at), "atomicAdd atomicInc atomicSub atomicDec"))
        check_atomic(cx, at, *body);
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_stale_read = {.code = "stale-read", .check = check, .add_to_summary = record};
