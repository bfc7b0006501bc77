/* How a routine comes to run: its callers, the shape of its block, and the threads that get there.
 */
#include "rules/warps/flow/frames.h"

#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"

enum { DEEPEST_CALL = 8, MOST_CALLERS = 6, MOST_USES = 64, USUAL_THREADS = 256 };

static CallFrame *frame_new(Divergence *divergence, Routine *routine) {
  CallFrame *self = ARENA_NEW(divergence->arena, CallFrame);
  *self = (CallFrame){divergence, routine, .block = {USUAL_THREADS, 1, 1}};
  return self;
}

static CallFrame *frame_called(CallFrame *caller, TokenId call, Routine *routine) {
  const Source *source = caller->routine->source;
  CallFrame *self = frame_new(caller->divergence, routine);
  TokenId open = arguments_open(source, call);
  if (open)
    self->arguments = split_at_commas(self->divergence->arena, source, span_inside(source, open));
  self->caller = self->instantiator = caller;
  self->call = self->instance = call;
  self->has_guessed_rows = caller->has_guessed_rows;
  self->depth = caller->depth + 1;
  memcpy(self->block, caller->block, sizeof self->block);
  return self;
}

CallFrame *frame_enter(CallFrame *caller, TokenId call) {
  if (caller->depth >= DEEPEST_CALL || !divergence_spend(caller->divergence, sizeof(CallFrame)))
    return NULL;
  Routine *routine = routine_called(caller->divergence, caller->routine, call);
  return routine ? frame_called(caller, call, routine) : NULL;
}

static bool counts_rows(const Routine *routine) {
  for (TokenId at = routine->body.first; at < routine->body.end; at++)
    if (token_kind(routine->source, at) == TOK_DOT &&
        match_sequence(routine->source, at - 1, "threadIdx . y"))
      return true;
  return false;
}

/* The extents of `32`, of `dim3(32, 8)`, or of a variable that was declared with them. */
static SpanVec block_extents(const Routine *host, Span block) {
  const Source *source = host->source;
  Arena *arena = host->file->arena;
  TokenId name = sole_identifier(source, block), declared = 0;
  int seen = 0;
  if (name)
    EACH_USE (use, source, token_text(source, name)) {
      if (use > name || ++seen > 16 * MOST_USES) break;
      TokenId start = span_has(host->block, use) ? statement_start(source, use) : use;
      if (start < use && (token_is(source, start, "dim3") || token_is(source, start + 1, "dim3")))
        declared = use;
    }
  TokenId open = declared ? declared + 1 : block.first;
  open += token_kind(source, open) == TOK_ASSIGN;
  open += token_is(source, open, "dim3");
  if (open > block.first && !declared && token_skip(source, open) != block.end) open = 0;
  bool is_list = open != block.first && kind_opens(token_kind(source, open));
  return split_at_commas(arena, source, is_list ? span_inside(source, open) : block);
}

static TokenId kernel_name(const Source *source, const Launch *launch) {
  TokenId less = template_start(source, launch->kernel.end - 1);
  return less ? less - 1 : launch->kernel.end - 1;
}

static const Launch *launch_of(Divergence *divergence, const Routine *kernel) {
  const Source *source = kernel->source;
  if (!divergence_spend(divergence, source->launches.len)) return NULL;
  VEC_EACH (const Launch, launch, &source->launches) {
    if (span_is_empty(launch->kernel)) continue;
    TokenId name = kernel_name(source, launch);
    if (token_kind(source, name) == TOK_NAME &&
        source->tokens[name].symbol == source->tokens[kernel->name].symbol)
      return launch;
  }
  return NULL;
}

static void find_block(CallFrame *self) {
  Divergence *divergence = self->divergence;
  const Launch *launch = self->routine->is_kernel ? launch_of(divergence, self->routine) : NULL;
  Routine *host = launch ? routine_around(divergence, launch->opener.first) : NULL;
  SpanVec sizes = host ? split_at_commas(divergence->arena, host->source,
                                         (Span){launch->opener.end, launch->closer.first})
                       : (SpanVec){0};
  SpanVec extents = sizes.len > 1 ? block_extents(host, sizes.items[1]) : (SpanVec){0};
  if (host) {
    self->instantiator = frame_new(divergence, host);
    self->instance = kernel_name(host->source, launch);
  }
  Cell block[3] = {0, 1, 1};
  for (size_t i = 0; i < extents.len && i < 3; i++) {
    Cell extent = value_in(value_of(self->instantiator, extents.items[i]), 0);
    block[i] = extent > 0 && extent <= MOST_THREADS ? extent : 0;
  }
  if (!block[0] && extents.len < 2 && counts_rows(self->routine)) block[1] = 0;
  if (!block[2]) block[2] = 1;
  self->has_guessed_rows = !block[0] && block[1] != 1;
  if (!block[0]) block[0] = block[1] == 1 ? USUAL_THREADS : WARP_LANES;
  if (!block[1]) block[1] = block[0] < USUAL_THREADS ? USUAL_THREADS / block[0] : 1;
  if (block[0] * block[1] * block[2] > MOST_THREADS) return;
  for (size_t i = 0; i < 3; i++) self->block[i] = (uint32_t)block[i];
}

static CallFrameVec calls_of(Divergence *divergence, Routine *routine, size_t most, int depth);

static CallFrame *first_frame(Divergence *divergence, Routine *routine, int depth) {
  if (routine->frame) return routine->frame;
  routine->frame = frame_new(divergence, routine); /* which a recursive call then finds */
  find_block(routine->frame);
  CallFrameVec calls = calls_of(divergence, routine, 1, depth);
  if (calls.len) routine->frame = calls.items[0];
  return routine->frame;
}

static CallFrameVec calls_of(Divergence *divergence, Routine *routine, size_t most, int depth) {
  const Source *source = routine->source;
  CallFrameVec calls = {0};
  if (routine->is_kernel || !routine->name || depth >= DEEPEST_CALL / 2) return calls;
  int seen = 0;
  EACH_USE (use, source, token_text(source, routine->name)) {
    if (calls.len == most || ++seen > MOST_USES) break;
    Routine *caller = routine_around(divergence, use);
    if (!caller || !is_compiled_use(&routine->file->parsed, use) ||
        routine_called(divergence, caller, use) != routine)
      continue;
    CallFrame *calling = first_frame(divergence, caller, depth + 1);
    if (calling->depth < DEEPEST_CALL / 2)
      VEC_PUSH(divergence->arena, &calls, frame_called(calling, use, routine));
  }
  return calls;
}

CallFrame *frame_of(Divergence *divergence, Routine *routine) {
  return first_frame(divergence, routine, 0);
}

CallFrameVec frames_of(Divergence *divergence, Routine *routine) {
  CallFrameVec calls = calls_of(divergence, routine, MOST_CALLERS, 0);
  if (!calls.len) VEC_PUSH(divergence->arena, &calls, frame_of(divergence, routine));
  return calls;
}

/* A test that no thread of the first block passes says nothing, unless it names one thread. */
static ThreadValues narrowed(CallFrame *frame, ThreadValues threads, Span test, bool is_wanted) {
  Arena *arena = frame->divergence->arena;
  if (span_is_empty(test)) return threads;
  ThreadValues passing = value_of(frame, test);
  if (!is_wanted) passing = values_select(arena, passing, same_in_all(0), same_in_all(1));
  if (!passing.cells && !passing.common) {
    Str text = span_text(frame->routine->source, test);
    if (!is_wanted || !str_contains(text, STR("=="))) return threads;
    passing = values_combine(arena, TOK_EQ, same_in_all(0),
                             thread_numbers(arena, frame_threads(frame), 1, MOST_THREADS));
  }
  return values_combine(arena, TOK_AND, threads, passing);
}

/* What stands before the last `&&` that precedes `id` in a condition. */
static Span earlier_terms(const Source *source, Span condition, TokenId id) {
  Span terms = {condition.first, condition.first};
  for (TokenId at = condition.first; at < id; at = token_skip(source, at)) {
    if (token_kind(source, at) == TOK_OR) return (Span){0};
    if (token_kind(source, at) == TOK_AND) terms.end = at;
  }
  return terms;
}

static ThreadValues without_leavers(CallFrame *frame, ThreadValues threads, TokenId id) {
  const Routine *routine = frame->routine;
  const Source *source = routine->source;
  if (!divergence_spend(frame->divergence, id - routine->body.first)) return threads;
  for (TokenId at = routine->body.first; at < id; at++) {
    if (token_keyword(source, at) != KW_CONTROL) continue;
    const Construct *test = construct_around(routine->outline, at);
    if (!test || test->kind != CONSTRUCT_IF || test->whole.first != at || test->whole.end > id)
      continue;
    TokenId block = source->tokens[at].parent;
    bool is_passed = (!block || token_partner(source, block) > id) &&
                     (!test->outer || span_has(test->outer->whole, id));
    if (is_passed && final_jump(source, test->body))
      threads = narrowed(frame, threads, test->condition, false);
  }
  return threads;
}

/* The threads for which a `switch` comes to `id`, by a label or by falling through. */
static ThreadValues threads_in_case(CallFrame *frame, const Construct *choice, TokenId id) {
  Divergence *divergence = frame->divergence;
  const Source *source = frame->routine->source;
  ThreadValues chosen = value_of(frame, choice->condition), here = same_in_all(0), any = here;
  if (!chosen.cells || !is_known_in_all(chosen) ||
      !divergence_spend(divergence, choice->body.end - choice->body.first))
    return same_in_all(1);
  bool has_default = false;
  SpanVec statements = statements_of(divergence->arena, frame->routine->outline, choice->body);
  VEC_EACH (const Span, statement, &statements) {
    bool is_before = statement->end <= id;
    if (token_keyword(source, statement->first) == KW_CASE &&
        divergence_spend(divergence, 3 * (size_t)chosen.count)) {
      ThreadValues matches =
          values_combine(divergence->arena, TOK_EQ, chosen,
                         value_of(frame, (Span){statement->first + 1, statement->end - 1}));
      any = values_combine(divergence->arena, TOK_OR, any, matches);
      if (is_before) here = values_combine(divergence->arena, TOK_OR, here, matches);
    } else if (is_before && is_case_label(source, statement->first)) {
      has_default = true;
    } else if (is_before && final_jump(source, *statement)) {
      here = same_in_all(0);
      has_default = false;
    }
  }
  if (has_default) here = values_select(divergence->arena, any, here, same_in_all(1));
  return here.cells ? here : same_in_all(1);
}

bool exclude_each_other(CallFrame *frame, TokenId one, TokenId other, uint32_t width) {
  ThreadValues a = threads_at(frame, one), b = threads_at(frame, other);
  bool only_a = false, only_b = false;
  for (uint32_t thread = 0;
       a.cells && b.cells && thread < frame_threads(frame) && !(only_a && only_b); thread++) {
    if (thread % width == 0) only_a = only_b = false;
    only_a |= value_in(a, thread) && !value_in(b, thread);
    only_b |= value_in(b, thread) && !value_in(a, thread);
  }
  return only_a && only_b;
}

ThreadValues threads_at(CallFrame *frame, TokenId id) {
  enum { DEEPEST = 64 };
  const Routine *routine = frame->routine;
  ThreadValues threads = frame->caller ? threads_at(frame->caller, frame->call) : same_in_all(1);
  const Construct *around = construct_around(routine->outline, id);
  for (int depth = 0; around && depth < DEEPEST; depth++, around = around->outer) {
    if (span_has(around->condition, id))
      threads =
          narrowed(frame, threads, earlier_terms(routine->source, around->condition, id), true);
    else if (around->kind == CONSTRUCT_IF)
      threads = narrowed(frame, threads, around->condition, span_has(around->body, id));
    else if (around->kind == CONSTRUCT_SWITCH)
      threads = values_combine(frame->divergence->arena, TOK_AND, threads,
                               threads_in_case(frame, around, id));
  }
  return without_leavers(frame, threads, id);
}

static bool names_variable(const Routine *routine, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_kind(routine->source, at) == TOK_DOT ||
        (token_is_identifier(routine->source, at) &&
         local_declaration_of(routine->file, at) > routine->name))
      return true;
  return false;
}

bool is_ruled_out(CallFrame *frame, TokenId id) {
  enum { DEEPEST = 16 };
  const Construct *around = construct_around(frame->routine->outline, id);
  for (int depth = 0; around && depth < DEEPEST; depth++, around = around->outer) {
    if (around->kind != CONSTRUCT_IF || span_has(around->condition, id)) continue;
    /* What depends on the thread holds only for the first block, in one shape. */
    ThreadValues test = value_of(frame, around->condition);
    if (!test.cells && cell_is_known(test.common) &&
        (test.common != 0) != span_has(around->body, id) &&
        !names_variable(frame->routine, around->condition))
      return true;
  }
  return false;
}
