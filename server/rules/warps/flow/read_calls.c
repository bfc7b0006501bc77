/* The values of calls: casts, CUDA's builtins, cooperative groups and the project's helpers. */
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/term_reader.h"

enum { LONGEST_INLINED = 120 };

/* Tells the runs of one helper apart. */
static TokenId place_of(const CallFrame *frame, TokenId id) {
  for (; frame->caller; frame = frame->caller) id = id * 31 + frame->call;
  return id;
}

/* Any argument may be a pointer that the function reads through. */
static ThreadValues unknown_result(TermReader *self, Str name, const SpanVec *arguments) {
  ThreadValues result = unknown_named(name);
  VEC_EACH (const Span, argument, arguments) {
    Term operand = read_span(self->frame, *argument, self->depth + 1);
    note_load(self, operand.value, operand.array);
    result = combined(self, TOK_OTHER, result, loaded(self, operand));
  }
  return result;
}

/* The expression that a short helper returns, if it has only one. */
static Span result_of(const Routine *routine) {
  const Source *source = routine->source;
  if (routine->is_macro) return routine->body;
  if (routine->block.end - routine->block.first > LONGEST_INLINED) return (Span){0};
  Span result = {0};
  for (TokenId at = routine->block.first; at < routine->block.end; at++) {
    if (token_keyword(source, at) != KW_RETURN || !is_compiled_use(&routine->file->parsed, at))
      continue;
    if (result.first) return (Span){0};
    result = (Span){at + 1, statement_at(routine->outline, at).end - 1};
  }
  return result;
}

static bool returns_only_truth_values(const Routine *routine) {
  const Source *source = routine->source;
  for (TokenId at = routine->block.first; at < routine->block.end; at++)
    if (token_keyword(source, at) == KW_RETURN && !str_in(token_text(source, at + 1), "true false"))
      return false;
  return !routine->is_macro;
}

/*
 * A helper with a barrier has most likely made its block agree. One that only says yes or no may
 * use its warp for anything, which shows nothing of its answer.
 */
static bool gives_value_of_warp(TermReader *self, TokenId name, const CallFrame *callee) {
  Divergence *divergence = self->frame->divergence;
  return reaches(divergence, self->source, name, REACHES_WARP_CALL) &&
         !reaches(divergence, self->source, name, REACHES_BARRIER) &&
         !(callee &&
           divergence_spend(divergence,
                            callee->routine->block.end - callee->routine->block.first) &&
           returns_only_truth_values(callee->routine));
}

static Term read_helper(TermReader *self, TokenId name, const SpanVec *arguments) {
  CallFrame *callee = frame_enter(self->frame, name);
  Span result = callee ? result_of(callee->routine) : (Span){0};
  bool is_opaque = span_is_empty(result);
  ThreadValues unknown = is_opaque || self->frame->loads
                             ? unknown_result(self, token_text(self->source, name), arguments)
                             : same_in_all(0);
  if (is_opaque)
    return rvalue(gives_value_of_warp(self, name, callee)
                      ? unknown_per(self, WARP_LANES, place_of(self->frame, name))
                      : unknown);
  callee->loads = self->frame->loads;
  return read_span(callee, result, self->depth + 1);
}

Term read_call(TermReader *self, TokenId id, TokenId open) {
  const Source *source = self->source;
  Str name = token_text(source, id);
  SpanVec arguments = split_at_commas(self->arena, source, span_inside(source, open));
  bool is_conversion = token_keyword(source, id) == KW_BUILTIN_TYPE ||
                       str_ends_with(name, STR("_cast")) || str_ends_with(name, STR("_t"));
  if (is_conversion && arguments.len == 1)
    return read_span(self->frame, arguments.items[0], self->depth + 1);
  if (str_is(name, "sizeof") || str_starts_with(name, STR("__syncthreads_")))
    return rvalue(unknown_named(name));
  if (str_is(name, "__lane_id"))
    return rvalue(numbers(self, 1, self->frame->divergence->warp_size));
  if (str_in(name, "hipls_lane_id LaneId")) return rvalue(numbers(self, 1, WARP_LANES));
  if (str_in(name, "hipls_warp_id WarpId")) return rvalue(numbers(self, WARP_LANES, MOST_THREADS));
  if (str_in(name, "this_thread_block this_grid")) return rvalue(same_in_all(MOST_THREADS));
  if (str_is(name, "coalesced_threads")) return rvalue(same_in_all(WARP_LANES));
  if (str_is(name, "tiled_partition")) {
    Span size = arguments.len > 1 ? arguments.items[1] : template_arguments(source, id);
    Cell threads = value_in(inner_value(self, size), 0);
    return rvalue(same_in_all(cell_is_known(threads) ? threads : WARP_LANES));
  }
  if (str_in(name, "__mul24 __umul24") && arguments.len == 2)
    return rvalue(combined(self, TOK_STAR, inner_value(self, arguments.items[0]),
                           inner_value(self, arguments.items[1])));
  /* Where each thread draws a number, no two get the same. */
  if (str_in(name, "atomicAdd atomicInc atomicSub") && !self->frame->loads)
    return rvalue(unknown_per(self, 1, id));
  if (str_in(name, "__activemask hipls_activemask __match_any_sync hipls_match_any_sync"))
    return rvalue(unknown_per(self, str_contains(name, STR("match")) ? 1 : WARP_LANES,
                              place_of(self->frame, id)));
  return read_helper(self, id, &arguments);
}

Term read_method(TermReader *self, Term object, TokenId id, TokenId open) {
  Str name = token_text(self->source, id);
  Cell size = value_in(object.value, 0);
  uint32_t threads = size > 0 && size <= MOST_THREADS ? (uint32_t)size : WARP_LANES;
  if (str_is(name, "thread_rank")) return rvalue(numbers(self, 1, threads));
  if (str_is(name, "meta_group_rank")) return rvalue(numbers(self, threads, MOST_THREADS));
  if (str_in(name, "size num_threads") && size == threads)
    return rvalue(same_in_all(threads < MOST_THREADS ? threads : frame_threads(self->frame)));
  if (size == threads) return rvalue(unknown_per(self, threads, id));
  note_load(self, is_preceded_by(self->source, id, TOK_ARROW) ? object.value : object.address,
            object.array);
  SpanVec arguments = split_at_commas(self->arena, self->source, span_inside(self->source, open));
  return read_helper(self, id, &arguments);
}
