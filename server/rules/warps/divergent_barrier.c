/* The lanes of one wavefront come to different barriers, or some have returned before one. */
#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/branches.h"
#include "rules/warps/divergence/meetings.h"

enum { DEEPEST = 16, MOST_CALLS = 16 };

static TokenId first_barrier(CallFrame *frame, const TokenVec *uses, Span span) {
  TokenVec within = uses_within(uses, span);
  for (size_t i = 0; i < within.len && i < MOST_CALLS; i++)
    if (meeting_at(frame, within.items[i], REACHES_BARRIER).width) return within.items[i];
  return 0;
}

/* The rest of a `switch` from the label after `use`. */
static Span later_cases(const Source *source, const Construct *choice, TokenId use) {
  TokenId at = use;
  while (source->tokens[at].parent > choice->body.first) at = source->tokens[at].parent;
  while (at < choice->body.end && !is_case_label(source, at) && token_kind(source, at) != TOK_END)
    at = token_skip(source, at);
  return (Span){at, choice->body.end};
}

/* The barrier at which the other lanes of the wavefront wait while `use` runs; else 0. */
static TokenId rival_barrier(CallFrame *frame, const TokenVec *uses, const Construct *test,
                             TokenId use) {
  const Routine *routine = frame->routine;
  uint32_t width = frame->divergence->wave_size;
  ThreadValues condition = value_of(frame, test->condition);
  bool is_switch = test->kind == CONSTRUCT_SWITCH;
  if (!(is_switch ? varies_within(condition, width) : splits(condition, width)) ||
      !meeting_at(frame, use, REACHES_BARRIER).width)
    return 0;
  TokenId rival = first_barrier(frame, uses,
                                is_switch ? later_cases(routine->source, test, use)
                                          : other_branch(routine, test));
  if (rival || is_switch) return rival;
  rival = first_barrier(frame, uses, (Span){test->whole.end, routine->body.end});
  return rival && exclude_each_other(frame, use, rival, width) ? rival : 0;
}

static Range head_range(const Source *source, const Construct *test) {
  return span_range(source, (Span){test->whole.first, test->body.first});
}

/* Whether the hazard rests on template arguments that are out of sight, and most often rule it out.
 */
static bool is_guess(CallFrame *frame, const Construct *test, TokenId use) {
  Divergence *divergence = frame->divergence;
  size_t before = divergence->guesses;
  if (!splits(value_of(frame, test->condition), WARP_LANES)) before = divergence->guesses;
  meeting_at(frame, use, REACHES_BARRIER);
  return divergence->guesses > before;
}

/* Returns the end of what the finding covers, or 0 if there is none. */
static TokenId check_test(RuleContext *cx, const TokenVec *uses, const Construct *test,
                          TokenId use) {
  Divergence *divergence = divergence_of(cx);
  CallFrameVec frames = frames_of(divergence, routine_around(divergence, use));
  VEC_EACH (CallFrame *const, frame, &frames) {
    TokenId rival = rival_barrier(*frame, uses, test, use);
    if (!rival) continue;
    Finding *finding = report(
        cx, is_guess(*frame, test, use) ? SEVERITY_INFORMATION : SEVERITY_WARNING,
        head_range(cx->source, test),
        "The threads of one wavefront can take different branches here, and each branch has its "
        "own "
        "barrier. On AMD the branches run one after the other, so no thread waits for the other "
        "branch. Move the barriers out of the branches, or give each role a multiple of 64 "
        "threads");
    add_related(cx, finding, token_range(cx->source, use), STR("Some threads wait here"));
    add_related(cx, finding, token_range(cx->source, rival), STR("The others wait here"));
    if (test->kind == CONSTRUCT_IF) offer_common_meetings(cx, finding, *frame, test, 0);
    return rival > test->whole.end ? rival + 1 : test->whole.end;
  }
  return 0;
}

static void check_branches(RuleContext *cx) {
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_BARRIER);
  TokenId covered = 0, previous = 0;
  VEC_EACH (const TokenId, use, &uses) {
    const Routine *routine = routine_around(divergence, *use);
    if (*use < covered || uses_within(&uses, (Span){*use, routine->body.end}).len < 2) continue;
    const Construct *test = construct_around(routine->outline, *use);
    /* A branch that holds the previous barrier too has been looked at. */
    for (int depth = 0; test && test->body.first > previous && depth < DEEPEST && *use >= covered;
         depth++, test = test->outer)
      if (test->kind != CONSTRUCT_LOOP && span_has(test->body, *use))
        covered = check_test(cx, &uses, test, *use);
    if (token_is(cx->source, *use, "__syncthreads")) previous = *use;
  }
}

const Rule rule_divergent_barrier = {
    .code = "divergent-barrier",
    .check = check_branches,
};

static bool has_warp_call(CallFrame *frame) {
  for (TokenId at = frame->routine->body.first;
       at < frame->routine->body.end && divergence_spend(frame->divergence, 1); at++)
    if (meeting_at(frame, at, REACHES_WARP_CALL).width) return true;
  return false;
}

/* Where single threads return, NVIDIA's warps are split too, and the two GPUs act alike. */
static void check_return(RuleContext *cx, const TokenVec *uses, Routine *routine, TokenId jump) {
  const Construct *test = construct_around(routine->outline, jump);
  if (!test || test->kind != CONSTRUCT_IF || final_jump(cx->source, test->body) != jump ||
      uses_within(uses, test->body).len || is_in_lambda(cx->source, routine->block, jump))
    return;
  CallFrame *frame = frame_of(divergence_of(cx), routine);
  ThreadValues leaves = value_of(frame, test->condition);
  if (splits(leaves, WARP_LANES) || !splits(leaves, 2 * WARP_LANES)) return;
  if (frame->has_guessed_rows && !has_warp_call(frame)) return;
  TokenId barrier = first_barrier(frame, uses, (Span){test->body.end, routine->body.end});
  if (!barrier ||
      (branching_between(routine->outline, jump, barrier) && !span_has(test->otherwise, barrier)))
    return;
  Finding *finding = report(
      cx, SEVERITY_WARNING, token_range(cx->source, jump),
      "Whole warps return here before a barrier. On a GPU of 64 lanes that is half a wavefront, "
      "which "
      "has given wrong results. Keep the threads running, and guard their work with the condition");
  add_related(cx, finding, token_range(cx->source, barrier), STR("The other threads wait here"));
  offer_common_meetings(cx, finding, frame, test, 0);
}

static void check_returns(RuleContext *cx) {
  if (!options_target_lanes(cx->options, 64) || !source_first_use(cx->source, STR("return")))
    return;
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_BARRIER);
  EACH_USE (jump, cx->source, STR("return")) {
    Routine *routine = uses.len ? routine_around(divergence, jump) : NULL;
    if (routine && uses_within(&uses, (Span){jump, routine->body.end}).len)
      check_return(cx, &uses, routine, jump);
  }
}

const Rule rule_early_return = {
    .code = "early-return",
    .check = check_returns,
};
