/* A loop that polls a word which another lane of the same wavefront has yet to store. */
#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/branches.h"
#include "rules/warps/divergence/meetings.h"
#include "rules/warps/divergence/turns.h"
#include "rules/warps/divergence/waits.h"

enum { LONGEST_POLL = 120, DEEPEST = 3 };

typedef struct {
  TokenId site; /* in the analysed routine: the loop, or the call that leads to it */
  CallFrame *frame;
  const Construct *loop; /* in `frame` */
  LocationVec words;
  ThreadValues test, threads;
  Span awaited; /* what the word is compared with; or empty */
} Poll;

typedef VEC(Poll) PollVec;

/* What some polls need of the order in which the lanes run. */
typedef struct {
  TokenVec sites;
  TokenId store; /* the first that one of them waits for */
  Turns turns;
  bool goes_up, goes_down, is_unsure;
} Schedule;

static bool reads_memory(CallFrame *frame, Span span) {
  LocationVec loads = {0};
  frame->loads = &loads;
  value_of(frame, span);
  frame->loads = NULL;
  return loads.len > 0;
}

/* The `ticket` of `*serving != ticket`. */
static Span awaited_value(CallFrame *frame, Span test) {
  const Source *source = frame->routine->source;
  test = strip_parentheses(source, test);
  for (TokenId at = test.first; at < test.end; at = token_skip(source, at)) {
    int precedence = binary_precedence(token_kind(source, at));
    if (precedence != binary_precedence(TOK_EQ) && precedence != binary_precedence(TOK_LT))
      continue;
    Span right = {at + 1, test.end};
    return reads_memory(frame, right) ? (Span){test.first, at} : right;
  }
  return (Span){0};
}

static bool stores_to(const StoreVec *stores, const LocationVec *words) {
  VEC_EACH (const Store, store, stores)
    VEC_EACH (const Location, word, words)
      if (values_agree(store->target.address, word->address)) return true;
  return false;
}

/* Besides its tests, a wait may only pause, with a builtin or a helper of a line or two. */
static bool does_work(CallFrame *frame, const Construct *loop, const SpanVec *exits) {
  enum { LONGEST_PAUSE = 48 };
  const Source *source = frame->routine->source;
  for (TokenId at = loop->body.first; at < loop->body.end; at++) {
    bool is_tested = false;
    VEC_EACH (const Span, exit, exits) is_tested |= span_has(*exit, at);
    if (is_tested || !token_is_identifier(source, at) || !call_open(source, at)) continue;
    Str name = token_text(source, at);
    if (str_starts_with(name, STR("__")) || str_starts_with(name, STR("hipls_")) ||
        str_in(name, "min max"))
      continue;
    const Routine *callee = routine_called(frame->divergence, frame->routine, at);
    if (!callee || callee->body.end - callee->body.first > LONGEST_PAUSE) return true;
  }
  return false;
}

static bool read_poll(CallFrame *frame, const Construct *loop, Poll *poll) {
  if (!loop || loop->kind != CONSTRUCT_LOOP || loop->whole.end - loop->whole.first > LONGEST_POLL)
    return false;
  SpanVec exits = loop_exits(frame, loop);
  if (does_work(frame, loop, &exits)) return false;
  VEC_EACH (const Span, exit, &exits)
    if (moves_in_loop(frame, loop, *exit)) return false;
  VEC_EACH (const Span, exit, &exits) {
    frame->loads = &poll->words;
    ThreadValues test = value_of(frame, *exit);
    frame->loads = NULL;
    poll->test = values_combine(frame->divergence->arena, TOK_OTHER, poll->test, test);
    if (span_is_empty(poll->awaited)) poll->awaited = awaited_value(frame, *exit);
  }
  if (!poll->words.len || barrier_in(frame, loop->whole)) return false;
  StoreVec stores = stores_in(frame, loop->whole);
  poll->threads = threads_at(frame, loop->whole.first);
  return !stores_to(&stores, &poll->words);
}

static void add_polls(CallFrame *frame, TokenId use, TokenId site, int depth, PollVec *polls) {
  const Routine *routine = frame->routine;
  if (token_keyword(routine->source, use) == KW_CONTROL) {
    Poll poll = {site, frame, construct_around(routine->outline, use)};
    if (read_poll(frame, poll.loop, &poll)) VEC_PUSH(frame->divergence->arena, polls, poll);
    return;
  }
  CallFrame *callee =
      depth < DEEPEST && reaches(frame->divergence, routine->source, use, REACHES_WAIT)
          ? frame_enter(frame, use)
          : NULL;
  if (!callee) return;
  for (TokenId at = callee->routine->body.first;
       at < callee->routine->body.end && divergence_spend(frame->divergence, 1); at++)
    if (is_compiled_use(&callee->routine->file->parsed, at))
      add_polls(callee, at, site, depth + 1, polls);
}

typedef enum { STORE_IS_EARLIER, STORE_IS_LATER, STORE_IS_APART } StoreOrder;

static StoreOrder order_of(CallFrame *root, const Poll *poll, const Store *store) {
  TokenId polled = poll->site, stored = store->site;
  CallFrame *frame = root;
  /* A header's helper has both: only here are its arguments known. */
  if (polled == stored) {
    frame = poll->frame;
    if (frame->routine != store->frame->routine || frame->routine->file == root->routine->file)
      return STORE_IS_APART;
    polled = poll->loop->whole.first;
    stored = store->token;
  }
  if (branching_between(frame->routine->outline, polled, stored)) return STORE_IS_LATER;
  if (barrier_in(frame, polled < stored ? (Span){polled, stored} : (Span){stored, polled}))
    return STORE_IS_APART;
  return polled < stored ? STORE_IS_LATER : STORE_IS_EARLIER;
}

typedef struct {
  const Poll *poll;
  const Store *store;
  StoreOrder order;
  ThreadValues word, storers, awaited;
  uint32_t count, together;
} Pairing;

static void need_order(Schedule *schedule, uint32_t waiter, uint32_t storer) {
  schedule->goes_up |= storer < waiter;
  schedule->goes_down |= storer > waiter;
  while (waiter / schedule->turns.width == storer / schedule->turns.width)
    schedule->turns.width /= 2;
}

/*
 * Whether the storer may be held up behind the waiter. The compiler can turn two tests that exclude
 * each other into the branches of one, and run them in either order.
 */
static bool can_block(const Pairing *self, uint32_t waiter, uint32_t storer) {
  const Poll *poll = self->poll;
  if (!value_in(self->storers, storer) ||
      value_in(self->word, waiter) != value_in(self->store->target.address, storer))
    return false;
  if (self->order == STORE_IS_EARLIER)
    return !value_in(poll->threads, storer) && !value_in(self->storers, waiter);
  return !value_in(poll->threads, storer) ||
         value_in(poll->test, storer) != value_in(poll->test, waiter) ||
         value_in(self->awaited, storer) != value_in(self->awaited, waiter);
}

/* Where several lanes poll one word for their own value, each waits for the lane that stores it. */
static bool passes_turn(const Pairing *self, uint32_t waiter, uint32_t storer) {
  if (!value_in(self->poll->threads, storer) ||
      value_in(self->word, storer) != value_in(self->word, waiter))
    return true;
  Cell stored = value_in(self->store->value, storer);
  if (self->store->adds && cell_is_known(stored)) stored += value_in(self->awaited, storer);
  return stored == value_in(self->awaited, waiter);
}

/* Returns whether any lane waits for another. `*is_ordered`: the order of the two is known. */
static bool find_waiters(const Pairing *self, Schedule *schedule, bool *is_ordered) {
  bool waits = false;
  for (uint32_t waiter = 0; waiter < self->count; waiter++) {
    uint32_t first = waiter - waiter % self->together;
    for (uint32_t storer = first; value_in(self->poll->threads, waiter) &&
                                  storer < first + self->together && storer < self->count;
         storer++) {
      if (storer == waiter || !can_block(self, waiter, storer)) continue;
      waits = true;
      if (!passes_turn(self, waiter, storer)) continue;
      *is_ordered = true;
      need_order(schedule, waiter, storer);
    }
  }
  return waits;
}

/* `ticket = atomicAdd(next, 1)`: a lane that draws its number in its own turn never waits for a
 * later one. */
static TokenId ticket_of(const Poll *poll, const CallFrame *root) {
  const Routine *routine = poll->frame->routine;
  TokenId name = sole_identifier(routine->source, poll->awaited);
  TokenId local = name ? local_declaration_of(routine->file, name) : 0;
  Str value = local ? span_text(routine->source, value_written(routine->source, local)) : STR("");
  if (!str_contains(value, STR("atomic")) && !str_contains(value, STR("fetch_add"))) return 0;
  return poll->frame == root ? local : poll->site;
}

/* The compare-and-swap by which the storer claimed the word that the others then poll. */
static TokenId claim_of(const Pairing *self, const StoreVec *stores) {
  if (!values_agree(self->word, self->store->target.address)) return 0;
  VEC_EACH (const Store, store, stores)
    if (store < self->store && store->is_attempt && store->site <= self->poll->site &&
        values_agree(store->target.address, self->word))
      return store->site;
  return 0;
}

/* `while (!done[column[i]])` and `done[row] = 1`: the data says who waits for whom. */
static bool waits_by_data(const Pairing *self, Arena *arena, Cell array) {
  ThreadValues stored = self->store->target.address;
  return array && array == self->store->target.array && self->order == STORE_IS_LATER &&
         !cells_are_near(value_in(self->word, 0), value_in(stored, 0)) &&
         varies_within(stored, self->together) &&
         varies_within(values_combine(arena, TOK_MINUS, self->word, stored), self->together) &&
         varies_within(self->word, self->together);
}

static void widen_turns(Schedule *schedule, TokenId token) {
  if (!schedule->turns.first || token < schedule->turns.first) schedule->turns.first = token;
  if (token > schedule->turns.last) schedule->turns.last = token;
}

static void narrow_turns(Schedule *schedule, uint32_t width) {
  if (width < schedule->turns.width) schedule->turns.width = width;
}

static bool add_dependence(Schedule *schedule, CallFrame *root, const Pairing *pairing,
                           const StoreVec *stores, Cell array) {
  const Poll *poll = pairing->poll;
  bool is_apart =
      branching_between(root->routine->outline, poll->site, pairing->store->site) != NULL;
  TokenId claim = is_apart ? claim_of(pairing, stores) : 0;
  uint32_t single = width_with_one(poll->threads, pairing->count, pairing->together);
  bool is_ordered = false,
       waits = claim ? single < pairing->together : find_waiters(pairing, schedule, &is_ordered);
  TokenId start = claim ? claim : ticket_of(poll, root);
  if (!waits && (claim || !waits_by_data(pairing, root->divergence->arena, array))) return false;
  if (start) {
    widen_turns(schedule, start);
    narrow_turns(schedule, single);
  } else if (!is_ordered) {
    schedule->is_unsure = true;
    narrow_turns(schedule,
                 varies_within(waits ? poll->test : pairing->store->target.address, WARP_LANES)
                     ? 1
                     : WARP_LANES);
  }
  widen_turns(schedule, poll->frame == root ? poll->loop->whole.first : poll->site);
  widen_turns(schedule, pairing->store->site);
  if (!schedule->store) schedule->store = pairing->store->site;
  return true;
}

static Schedule schedule_for(CallFrame *root, const Poll *poll, const StoreVec *stores) {
  Schedule schedule = {.turns.width = WARP_LANES};
  uint32_t count = frame_threads(root),
           together = lanes_together(poll->frame, poll->loop->whole.first);
  VEC_EACH (const Location, word, &poll->words)
    VEC_EACH (const Store, store, stores) {
      bool is_same_array =
          (word->array && word->array == store->target.array) ||
          cells_are_near(value_in(word->address, 0), value_in(store->target.address, 0));
      if (!divergence_spend(root->divergence, is_same_array ? (size_t)count * together / 4 : 1))
        return schedule;
      StoreOrder order = is_same_array ? order_of(root, poll, store) : STORE_IS_APART;
      if (order == STORE_IS_APART) continue;
      Pairing pairing = {poll,
                         store,
                         order,
                         word->address,
                         threads_at(store->frame, store->token),
                         value_of(poll->frame, poll->awaited),
                         count,
                         together};
      if (add_dependence(&schedule, root, &pairing, stores, word->array) && !schedule.sites.len)
        VEC_PUSH(root->divergence->arena, &schedule.sites, poll->site);
    }
  return schedule;
}

static void report_schedule(RuleContext *cx, CallFrame *root, Schedule *schedule) {
  bool is_mutual = schedule->goes_up && schedule->goes_down;
  schedule->turns.is_reversed = schedule->goes_down;
  if (schedule->is_unsure)
    schedule->turns.check = STR("check that a thread only waits for threads with lower numbers");
  const char *peer = schedule->turns.width == WARP_LANES ? "warp" : "lane";
  VEC_EACH (const TokenId, site, &schedule->sites) {
    Finding *finding = report(
        cx, SEVERITY_WARNING, token_range(cx->source, *site),
        "This wait can hang on AMD, because the %s that ends it can be in the same wavefront, and "
        "then cannot run until the wait is over. %s",
        peer,
        is_mutual ? "Use __syncthreads, or put the two roles 64 threads apart"
                  : "Let the two take turns, or use __syncthreads");
    add_related(cx, finding, token_range(cx->source, schedule->store),
                STR("Another thread stores the word here"));
    if (!is_mutual) offer_turns(cx, finding, root, schedule->turns);
  }
}

static void merge_schedule(Arena *arena, Schedule *self, const Schedule *other) {
  if (*VEC_LAST(&self->sites) != other->sites.items[0])
    VEC_PUSH(arena, &self->sites, other->sites.items[0]);
  widen_turns(self, other->turns.first);
  widen_turns(self, other->turns.last);
  narrow_turns(self, other->turns.width);
  self->goes_up |= other->goes_up;
  self->goes_down |= other->goes_down;
  self->is_unsure |= other->is_unsure;
}

static void check_routine(RuleContext *cx, CallFrame *root, const TokenVec *uses) {
  PollVec polls = {0};
  VEC_EACH (const TokenId, use, uses) add_polls(root, *use, *use, 0, &polls);
  if (!polls.len) return;
  StoreVec stores = stores_in(root, root->routine->body);
  Schedule pending = {0};
  VEC_EACH (const Poll, poll, &polls) {
    Schedule schedule = schedule_for(root, poll, &stores);
    if (!schedule.sites.len) continue;
    /* Waits in the branches of one `if` share their turns, too. */
    if (pending.sites.len &&
        (schedule.turns.first <= pending.turns.last ||
         branching_between(root->routine->outline, pending.turns.last, schedule.turns.first))) {
      merge_schedule(cx->arena, &pending, &schedule);
      continue;
    }
    report_schedule(cx, root, &pending);
    pending = schedule;
  }
  report_schedule(cx, root, &pending);
}

static void check(RuleContext *cx) {
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_WAIT);
  for (size_t i = 0; i < uses.len;) {
    Routine *routine = routine_around(divergence, uses.items[i]);
    TokenVec own = uses_within(&uses, routine->body);
    check_routine(cx, frame_of(divergence, routine), &own);
    i += own.len;
  }
}

const Rule rule_warp_wait = {
    .code = "warp-wait",
    .check = check,
};
