#include "rules/warps/divergence/meetings.h"

#include "rules/warps/flow/call_graph.h"

static const Meeting NO_MEETING = {0};

static bool is_builtin(Str name) {
  return str_starts_with(name, STR("__")) || str_starts_with(name, STR("hipls_"));
}

static bool is_group_method(Str name) {
  return str_in(name, "sync shfl shfl_up shfl_down shfl_xor ballot any all match_any match_all");
}

static Meeting builtin_meeting(CallFrame *frame, TokenId name, Str operation) {
  if (str_starts_with(operation, STR("syncthreads")))
    return (Meeting){MOST_THREADS, true, operation};
  Call call = call_at(frame->divergence->arena, frame->routine->source, name);
  Meeting meeting = {WARP_LANES, false, operation};
  if (!str_ends_with(operation, STR("_sync")) && !str_is(operation, "syncwarp")) return meeting;
  ThreadValues mask =
      call.arguments.len ? value_of(frame, call.arguments.items[0]) : same_in_all(-1);
  if (!varies_within(mask, WARP_LANES)) meeting.mask = value_in(mask, 0);
  meeting.needs_all =
      !mask.cells && cell_is_known(mask.common) && (uint32_t)mask.common == UINT32_MAX;
  return meeting;
}

/* `tile.shfl(…)`, `block.sync()` or `sync(group)`. */
static Meeting group_meeting(CallFrame *frame, TokenId name) {
  const Source *source = frame->routine->source;
  Call call = call_at(frame->divergence->arena, source, name);
  Span group = is_member_access(source, name) ? object_of(source, name) : call_argument(&call, 0);
  uint32_t size = group_size(frame, group);
  if (size) return (Meeting){size, true, token_text(source, name)};
  return is_member_access(source, name) ? (Meeting){WARP_LANES, false, token_text(source, name)}
                                        : NO_MEETING;
}

static Meeting direct_meeting(CallFrame *frame, TokenId name) {
  Str text = token_text(frame->routine->source, name);
  if (str_is(text, "CTA_SYNC")) return (Meeting){MOST_THREADS, true, STR("syncthreads")};
  if (str_starts_with(text, STR("__"))) return builtin_meeting(frame, name, str_skip(text, 2));
  if (str_starts_with(text, STR("hipls_"))) return builtin_meeting(frame, name, str_skip(text, 6));
  return is_group_method(text) ? group_meeting(frame, name) : NO_MEETING;
}

static bool is_wider(Meeting a, Meeting b) {
  return a.width != b.width ? a.width > b.width : a.needs_all > b.needs_all;
}

static Meeting widest_in(CallFrame *frame, Span span, Reach reach) {
  Meeting widest = NO_MEETING;
  if (span_is_empty(span) || !divergence_spend(frame->divergence, span.end - span.first))
    return widest;
  uint32_t most = reach == REACHES_BARRIER ? MOST_THREADS : WARP_LANES;
  for (TokenId at = span.first; at < span.end && !(widest.width == most && widest.needs_all);
       at++) {
    Meeting meeting = meeting_at(frame, at, reach);
    if (is_wider(meeting, widest) && !is_ruled_out(frame, at)) widest = meeting;
  }
  return widest;
}

Meeting meeting_at(CallFrame *frame, TokenId name, Reach reach) {
  const Routine *routine = frame->routine;
  if (reach == REACHES_BARRIER && is_ptx_barrier(routine->file, name))
    return (Meeting){MOST_THREADS, true, STR("syncthreads")};
  if (!reaches(frame->divergence, routine->source, name, reach) ||
      !is_compiled_use(&routine->file->parsed, name))
    return NO_MEETING;
  Meeting meeting = call_open(routine->source, name) ? direct_meeting(frame, name) : NO_MEETING;
  CallFrame *callee = meeting.needs_all ? NULL : frame_enter(frame, name);
  if (callee) return widest_in(callee, callee->routine->body, reach);
  return (meeting.width > WARP_LANES) == (reach == REACHES_BARRIER) ? meeting : NO_MEETING;
}

TokenId barrier_in(CallFrame *frame, Span span) {
  if (span_is_empty(span) || !divergence_spend(frame->divergence, span.end - span.first)) return 0;
  for (TokenId at = span.first; at < span.end; at++)
    if (meeting_at(frame, at, REACHES_BARRIER).width) return at;
  return 0;
}

/* A helper that is too long to follow may do whatever its name reaches. */
static uint32_t unseen_meeting(CallFrame *frame, TokenId name) {
  const Source *source = frame->routine->source;
  Divergence *divergence = frame->divergence;
  if (token_kind(source, name) == TOK_STRING)
    return str_contains(token_text(source, name), STR("bar.")) ? MOST_THREADS : 0;
  if (!token_is_identifier(source, name) || !call_open(source, name) ||
      is_builtin(token_text(source, name)) || is_group_method(token_text(source, name)))
    return 0;
  uint32_t width = reaches(divergence, source, name, REACHES_BARRIER)     ? MOST_THREADS
                   : reaches(divergence, source, name, REACHES_WARP_CALL) ? WARP_LANES
                                                                          : 0;
  return width && !routine_called(divergence, frame->routine, name) ? width : 0;
}

uint32_t widest_meeting(CallFrame *frame, Span span) {
  if (barrier_in(frame, span)) return MOST_THREADS;
  uint32_t widest = widest_in(frame, span, REACHES_WARP_CALL).width;
  if (!divergence_spend(frame->divergence, span.end - span.first)) return MOST_THREADS;
  for (TokenId at = span.first; at < span.end; at++) {
    uint32_t width = unseen_meeting(frame, at);
    if (width > widest) widest = width;
  }
  return widest;
}
