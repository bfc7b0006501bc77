#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/meetings.h"
#include "rules/warps/divergence/turns.h"
#include "rules/warps/divergence/waits.h"

enum { DEEPEST = 16 };

/* An atomic that may take a lock, as seen from the routine that makes it or calls a helper for it.
 */
typedef struct {
  CallFrame *frame;
  TokenId atomic; /* in `frame` */
  Location lock;
  ThreadValues free; /* the value of a lock that nobody holds */
  bool waits;        /* a loop repeats it until it succeeds */
  bool moves;        /* that loop tries another address each time, as a hash table's probe does */
  bool counts;       /* it changes a semaphore, which need not be a lock at all */
} Attempt;

/* A loop that retries an update expects what it last read; a lock expects a constant. */
static bool is_constant(CallFrame *frame, Span operand) {
  const Routine *routine = frame->routine;
  ThreadValues value = value_of(frame, operand);
  if (value.cells) return false;
  if (cell_is_known(value.common)) return true;
  for (TokenId at = operand.first; at < operand.end; at++) {
    TokenKind kind = token_kind(routine->source, at);
    if (kind == TOK_STAR || kind == TOK_LBRACKET || kind == TOK_ARROW || kind == TOK_DOT ||
        (token_is_identifier(routine->source, at) &&
         (local_declaration_of(routine->file, at) ||
          is_macro_parameter(routine->source, source_directive_of(routine->source, at), at))))
      return false;
  }
  return true;
}

/* `compare_exchange` overwrites what it expects, so a lock sets that to a constant before each try.
 */
static Span expected_operand(CallFrame *frame, TokenId name, Span operand) {
  const Source *source = frame->routine->source;
  TokenId variable = is_member_access(source, name) ? sole_identifier(source, operand) : 0;
  TokenId local = variable ? local_declaration_of(frame->routine->file, variable) : 0;
  return local && is_followed_by(source, local, TOK_ASSIGN) ? value_written(source, local)
                                                            : operand;
}

static bool read_attempt(CallFrame *frame, TokenId name, const AtomicCall *call, Attempt *attempt) {
  *attempt = (Attempt){frame, name, call->target};
  attempt->counts = str_in(call->operation, "Add Sub Inc Dec");
  if (attempt->counts)
    return call->operands.len &&
           !values_agree(value_of(frame, call->operands.items[0]), same_in_all(0));
  if (!str_in(call->operation, "CAS Exch Or")) return false;
  if (!call->operands.len) return true; /* test_and_set() */
  Span operand = call->operands.items[0];
  if (!str_is(call->operation, "CAS")) {
    ThreadValues stored = value_of(frame, operand);
    attempt->free = same_in_all(values_agree(stored, same_in_all(0)));
    return str_is(call->operation, "Or") ? !attempt->free.common : is_constant(frame, operand);
  }
  operand = expected_operand(frame, name, operand);
  attempt->free = value_of(frame, operand);
  return call->operands.len > 1 && is_constant(frame, operand) &&
         !values_agree(attempt->free, value_of(frame, call->operands.items[1]));
}

/* By its own condition, or by its only `break`. */
static bool ends_on_vote(CallFrame *frame, const Construct *loop, const SpanVec *exits) {
  bool is_endless = span_is_empty(loop->condition) ||
                    values_agree(value_of(frame, loop->condition), same_in_all(1));
  size_t index = is_endless && !span_is_empty(loop->condition);
  Span test = index < exits->len ? exits->items[index] : (Span){0};
  TokenId variable = sole_identifier(frame->routine->source, test);
  if (variable && index + 1 < exits->len) test = *VEC_LAST(exits);
  return widest_meeting(frame, test) >= WARP_LANES;
}

/* The loop that ends when the call succeeds; else NULL. Lanes that leave on a vote leave together.
 */
static const Construct *waiting_loop(CallFrame *frame, TokenId call) {
  const Construct *around = construct_around(frame->routine->outline, call);
  for (int depth = 0; around && depth < DEEPEST; depth++, around = around->outer) {
    if (around->kind != CONSTRUCT_LOOP) continue;
    SpanVec exits = loop_exits(frame, around);
    VEC_EACH (const Span, exit, &exits)
      if (span_has(*exit, call))
        return ends_on_vote(frame, around, &exits) || barrier_in(frame, around->whole) ? NULL
                                                                                       : around;
  }
  return NULL;
}

/* The earlier label of `if (call) goto label;`; else 0. */
static TokenId retry_label(const Routine *routine, TokenId call) {
  const Source *source = routine->source;
  const Construct *test = construct_around(routine->outline, call);
  if (!test || test->kind != CONSTRUCT_IF || !span_has(test->condition, call) ||
      test->body.end - test->body.first > DEEPEST)
    return 0;
  for (TokenId at = test->body.first; at < test->body.end; at++)
    if (token_is(source, at, "goto") && test->whole.first > 2 &&
        is_preceded_by(source, test->whole.first, TOK_COLON) &&
        str_eq(token_text(source, at + 1), token_text(source, test->whole.first - 2)))
      return test->whole.first - 2;
  return 0;
}

static Span call_with_object(const Source *source, TokenId name) {
  TokenId open = arguments_open(source, name);
  return (Span){is_member_access(source, name) ? object_of(source, name).first : name,
                open ? token_skip(source, open) : name + 1};
}

/* An atomic whose result is used tries the lock again. */
static bool is_tested(const Store *store) {
  const Source *source = store->frame->routine->source;
  return token_is_identifier(source, store->token) && !is_member_access(source, store->token) &&
         statement_start(source, store->token) != store->token;
}

/* The last store that frees the lock before the routine takes it again; else 0. */
static TokenId last_release(CallFrame *frame, TokenId from, const Attempt *attempt,
                            TokenId loop_end) {
  StoreVec stores = stores_in(frame, (Span){from, frame->routine->body.end});
  TokenId last = 0;
  VEC_EACH (const Store, store, &stores) {
    bool is_itself =
        store->token == attempt->atomic && store->frame->routine == attempt->frame->routine;
    if (!values_agree(store->target.address, attempt->lock.address)) continue;
    bool frees = values_agree(store->value, attempt->free);
    bool takes = is_itself || (!frees && is_tested(store));
    if (takes && last && store->site >= loop_end) break;
    if (!takes && (frees || !attempt->moves)) last = store->site;
  }
  return last;
}

/* `while (atomicSub(free, 1) <= 0) atomicAdd(free, 1);`, as opposed to a loop that draws work. */
static bool is_semaphore_test(const Routine *routine, TokenId name) {
  enum { LONGEST_RETRY = 12 };
  const Source *source = routine->source;
  const Construct *loop = construct_around(routine->outline, name);
  return loop && loop->kind == CONSTRUCT_LOOP && loop->condition.first == name &&
         loop->body.end - loop->body.first <= LONGEST_RETRY &&
         str_starts_with(token_text(source, name), STR("atomic"));
}

/* The lock that the call tries or takes, and leaves to `frame` to wait for or to free. */
static bool find_attempt(CallFrame *frame, TokenId name, Attempt *attempt) {
  const Routine *routine = frame->routine;
  if (!(reaches(frame->divergence, routine->source, name, REACHES_WAIT) ||
        is_semaphore_test(routine, name)) ||
      !is_compiled_use(&routine->file->parsed, name))
    return false;
  AtomicCall call;
  if (atomic_call_at(frame, name, &call)) return read_attempt(frame, name, &call, attempt);
  CallFrame *callee = frame_enter(frame, name);
  if (!callee) return false;
  for (TokenId at = callee->routine->body.first;
       at < callee->routine->body.end && divergence_spend(frame->divergence, 1); at++) {
    if (!find_attempt(callee, at, attempt)) continue;
    const Construct *loop = attempt->waits ? NULL : waiting_loop(callee, at);
    if (loop && moves_in_loop(callee, loop, call_with_object(callee->routine->source, at)))
      continue;
    attempt->waits |= loop || retry_label(callee->routine, at);
    if (!attempt->waits || !last_release(callee, at, attempt, loop ? loop->whole.end : at + 1))
      return true;
  }
  return false;
}

/* A helper that only takes the lock is reported where it is called, if anything calls it. */
static bool is_used_elsewhere(RuleContext *cx, const CallFrame *frame) {
  const Routine *routine = frame->routine;
  if (routine->is_kernel || !routine->name) return false;
  const Index *index = cx->file->index;
  return frame->caller ||
         (cx->file->kind != FILE_DEVICE_UNIT && index &&
          index->files_with(index->self, cx->arena, token_text(cx->source, routine->name), cx->path)
              .len);
}

/* An object that takes the lock when it is made frees it at the end of its block. */
static TokenId end_of_guard(const Source *source, TokenId name) {
  TokenId open = arguments_open(source, name), block = source->tokens[name].parent;
  bool declares =
      open && open != call_open(source, name) && token_kind(source, block) == TOK_LBRACE;
  return declares && token_partner(source, block) ? token_partner(source, block) - 1 : 0;
}

/* The lanes of the largest groups in which only one asks for the lock, over all callers. */
static uint32_t uncontended_width(Divergence *divergence, Routine *routine, TokenId name) {
  uint32_t narrowest = divergence->wave_size;
  CallFrameVec frames = frames_of(divergence, routine);
  VEC_EACH (CallFrame *const, frame, &frames) {
    Attempt attempt;
    if (!find_attempt(*frame, name, &attempt)) continue;
    uint32_t together = lanes_together(attempt.frame, attempt.atomic);
    uint32_t width =
        width_with_one(threads_at(attempt.frame, attempt.atomic), frame_threads(*frame), together);
    if (width < together && width < narrowest) narrowest = width;
  }
  return narrowest;
}

/* If a whole group meets while the lock is held, only one of its lanes can have asked for it. */
static uint32_t width_that_meets(CallFrame *frame, Span held) {
  uint32_t widest = 1;
  for (TokenId at = held.first; at < held.end && divergence_spend(frame->divergence, 1); at++) {
    Meeting meeting = meeting_at(frame, at, REACHES_WARP_CALL);
    if (meeting.needs_all && meeting.width > widest) widest = meeting.width;
  }
  return widest;
}

/* Whether each thread that runs the statements takes the lock itself. */
static bool is_taken_by_all(CallFrame *frame, const Attempt *attempt, Turns turns) {
  const Construct *around = construct_around(frame->routine->outline, turns.first);
  if (around && around->whole.first == turns.first) around = around->outer;
  return (!around || span_has(around->body, turns.last) ||
          span_has(around->otherwise, turns.last)) &&
         values_agree(threads_at(frame, turns.first), threads_at(attempt->frame, attempt->atomic));
}

static void report_lock(RuleContext *cx, CallFrame *frame, TokenId name, const Attempt *attempt,
                        Turns turns) {
  Finding *finding = report(
      cx, SEVERITY_WARNING, token_range(cx->source, name),
      "This lock can hang on AMD, because the lane that gets it waits for the other lanes of its "
      "wavefront, and they wait for the lock. %s",
      turns.width == WARP_LANES ? "A wavefront of 64 lanes holds two warps, so let them take turns "
                                  "from the lock to the unlock"
                                : "Let the lanes take turns from the lock to the unlock, or use an "
                                  "atomic operation instead");
  if (!turns.last) return;
  /* Turns of single lanes are right for any shape of block. */
  Turns single = {turns.first, turns.last, 1};
  if (!is_taken_by_all(frame, attempt, turns) || !offer_turns(cx, finding, frame, single))
    offer_turns(cx, finding, frame, turns);
}

/* Returns the last token that the finding covers, or 0 if there is none. */
static TokenId check_use(RuleContext *cx, Divergence *divergence, TokenId name) {
  Routine *routine = routine_around(divergence, name);
  CallFrame *frame = frame_of(divergence, routine);
  Attempt attempt;
  if (!find_attempt(frame, name, &attempt)) return 0;
  const Construct *loop = attempt.waits ? NULL : waiting_loop(frame, name);
  if (!attempt.waits && !loop && !retry_label(routine, name)) return 0;
  attempt.moves = loop && moves_in_loop(frame, loop, call_with_object(cx->source, name));
  TokenId release = end_of_guard(cx->source, name);
  if (!release) release = last_release(frame, name, &attempt, loop ? loop->whole.end : name + 1);
  if (!release && (attempt.moves || attempt.counts || is_used_elsewhere(cx, frame))) return 0;
  /* With a barrier before the unlock, two threads of a block that ask would hang on NVIDIA too. */
  if (release && barrier_in(frame, (Span){name, release})) return 0;

  Turns turns = {loop ? loop->whole.first : name, release,
                 uncontended_width(divergence, routine, name)};
  uint32_t meeting = width_that_meets(frame, (Span){loop ? loop->whole.end : name + 1, release});
  if (meeting > turns.width) turns.width = meeting;
  if (turns.width >= lanes_together(frame, name)) return 0;
  if (attempt.counts && loop && release < loop->whole.end) return 0;
  if (release && loop && release < loop->whole.end) turns.last = loop->whole.end - 1;
  report_lock(cx, frame, name, &attempt, turns);
  return turns.last;
}

static void check(RuleContext *cx) {
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_WAIT);
  TokenId covered = 0;
  VEC_EACH (const TokenId, use, &uses) {
    TokenId name = *use;
    if (!token_is_identifier(cx->source, name)) {
      name = token_after(cx->source, token_after(cx->source, *use));
      if (reaches(divergence, cx->source, name, REACHES_WAIT) ||
          !is_semaphore_test(routine_around(divergence, *use), name))
        continue;
    }
    if (name > covered) covered = check_use(cx, divergence, name);
  }
}

const Rule rule_spin_lock = {
    .code = "spin-lock",
    .check = check,
};
