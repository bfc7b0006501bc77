/* Waits of libcu++'s barriers and pipelines that only some lanes of a wavefront may reach. */
#include "rules/warps/analysis/warp_uses.h"

enum { DEEPEST_BRANCH = 32 };

#define ADVICE                                                                                     \
  "On AMD the branches of one wavefront run in turn, so lanes that wait for others of the same "   \
  "wavefront hang. Give each role whole wavefronts, which have %u threads"

/* Whether a branch around the token, or around a call that leads there, parts a wavefront. */
static bool is_in_split_branch(CallFrame *frame, TokenId id) {
  for (; frame; id = frame->call, frame = frame->caller) {
    const Construct *around = construct_around(frame->routine->outline, id);
    for (int depth = 0; around && depth < DEEPEST_BRANCH; depth++, around = around->outer) {
      if (around->kind == CONSTRUCT_LOOP || span_has(around->condition, id)) continue;
      ThreadValues test = value_of(frame, around->condition);
      unsigned lanes = frame->divergence->wave_size;
      if (around->kind == CONSTRUCT_IF ? splits(test, lanes) : varies_within(test, lanes))
        return true;
    }
  }
  return false;
}

/* Lanes may wait apart for a phase at which they all have arrived already. */
static bool follows_common_arrival(RuleContext *cx, CallFrame *frame, TokenId wait) {
  const Source *source = cx->source;
  Span arguments = span_inside(source, wait + 1);
  for (TokenId at = arguments.first; at < arguments.end; at++) {
    TokenId token = token_is_identifier(source, at) ? local_declaration_of(cx->file, at) : 0;
    if (token && !span_is_empty(assigned_value(source, token)) && !is_in_split_branch(frame, token))
      return true;
  }
  return false;
}

static CallFrameVec device_frames(RuleContext *cx, TokenId use) {
  if (!(flags_around(cx->file, use) & (FUNCTION_KERNEL | FUNCTION_DEVICE)) &&
      !(token_in_directive(cx->source, use) && is_gpu_code(cx)))
    return (CallFrameVec){0};
  Routine *routine = routine_around(divergence_of(cx), use);
  return routine ? frames_of(divergence_of(cx), routine) : (CallFrameVec){0};
}

static void check_method(RuleContext *cx, Str name, const char *action) {
  EACH_USE (use, cx->source, name) {
    if (!is_method_call(cx->source, use)) continue;
    CallFrameVec frames = device_frames(cx, use);
    VEC_EACH (CallFrame *const, frame, &frames) {
      if (!is_in_split_branch(*frame, use) ||
          (str_is(name, "wait") && follows_common_arrival(cx, *frame, use)))
        continue;
      report(cx, SEVERITY_WARNING, token_range(cx->source, use), "Only some threads %s. " ADVICE,
             action, (*frame)->divergence->wave_size);
      break;
    }
  }
}

/* `roles` is each thread's role, or the number of producers. False if it is out of sight. */
static bool has_whole_wavefronts(CallFrame *frame, Span roles) {
  ThreadValues values = value_of(frame, roles);
  unsigned lanes = frame->divergence->wave_size;
  if (values.cells) return !varies_within(values, lanes);
  return cell_is_known(values.common) && values.common && values.common % lanes == 0;
}

static void check_pipeline(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 3 ||
      !str_in(token_text(source, qualifier_of(source, use)), "cuda hipls_cuda"))
    return;
  CallFrameVec frames = device_frames(cx, use);
  VEC_EACH (CallFrame *const, frame, &frames) {
    if (has_whole_wavefronts(*frame, call.arguments.items[2])) continue;
    report(cx, SEVERITY_WARNING, token_range(source, use),
           "The producers and the consumers of this pipeline wait for each other. " ADVICE,
           (*frame)->divergence->wave_size);
    return;
  }
}

static void check(RuleContext *cx) {
  const char *waits = "wait at a barrier here";
  check_method(cx, STR("arrive_and_wait"), waits);
  check_method(cx, STR("wait_parity"), waits);
  if (source_first_use(cx->source, STR("arrive"))) check_method(cx, STR("wait"), waits);
  /* The compiler puts a branch that ends in `return` after the code in which the others wait. */
  check_method(cx, STR("arrive_and_drop"),
               "leave the barrier here, while the others go on to wait");
  EACH_USE (use, cx->source, STR("make_pipeline")) check_pipeline(cx, use);
}

const Rule rule_divergent_wait = {
    .code = "divergent-wait",
    .check = check,
};
