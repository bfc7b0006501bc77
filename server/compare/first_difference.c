#include "compare/first_difference.h"

#include <math.h>

/* Two runs show only one draw of the noise, and the next may be larger. */
enum { NOISE_MARGIN = 8 };

typedef struct {
  const ComparisonInput *input;
  CallPairs pairs, noise_pairs;
  RunDifference result;
} Search;

/* One call in the two runs, and in the second run of the original, where it may be NULL. */
typedef struct {
  const RecordedCall *first, *second, *again;
} SameCall;

typedef enum { OF_INPUTS, OF_RESULTS } Moment;

bool has_same_shape(const RecordedCall *a, const RecordedCall *b) {
  return memcmp(a->grid, b->grid, sizeof a->grid) == 0 &&
         memcmp(a->block, b->block, sizeof a->block) == 0;
}

static bool is_preceding(const RecordedBuffer *buffer) {
  return str_ends_with(buffer->label, STR("<"));
}

static bool has_changed(const RecordedBuffer *buffer) {
  return buffer->before && buffer->after && !states_are_equal(buffer->before, buffer->after);
}

static StateDifference compare_at(const RecordedBuffer *a, const RecordedBuffer *b, Moment moment,
                                  double tolerance) {
  const BufferState *before[] = {a->before, b->before}, *after[] = {a->after, b->after};
  const BufferState *const *compared = moment == OF_INPUTS ? before : after;
  if (!compared[0] || !compared[1]) return (StateDifference){0};
  return compare_states(moment == OF_INPUTS ? NULL : before, compared, tolerance);
}

static StateDifference compare_buffer(Search *self, const SameCall *same, const RecordedBuffer *a,
                                      const RecordedBuffer *b, Moment moment) {
  const BufferState *first = a->after ? a->after : a->before;
  const BufferState *second = b->after ? b->after : b->before;
  if (!first || !second) return (StateDifference){0};
  double tolerance = self->input->tolerances.of[common_type(first, second)];
  StateDifference found = compare_at(a, b, moment, tolerance);
  const RecordedBuffer *again = same->again ? buffer_labelled(same->again, a->label) : NULL;
  if (!found.differs || !again) return found;
  double noise = NOISE_MARGIN * compare_at(a, again, moment, tolerance).deviation;
  if (noise <= tolerance) return found;
  found = noise < 1 ? compare_at(a, b, moment, noise) : (StateDifference){0};
  self->result.noisy_count += moment == OF_RESULTS && !found.differs;
  return found;
}

/* What precedes a pointer is listed only if it changed, so a run that lacks it left it alone. */
static RecordedBuffer *left_alone(Arena *arena, const RecordedBuffer *buffer) {
  RecordedBuffer *copy = ARENA_NEW(arena, RecordedBuffer);
  *copy = *buffer;
  copy->after = copy->before;
  return copy;
}

static BufferDifference compare_buffers(Arena *arena, Search *self, const SameCall *same,
                                        Moment moment) {
  VEC_EACH (const RecordedBuffer, a, &same->first->buffers) {
    const RecordedBuffer *b = buffer_labelled(same->second, a->label);
    if (!buffer_labelled(same->first, a->label)) continue;
    if (!b && is_preceding(a)) b = left_alone(arena, a);
    if (!b) continue;
    StateDifference data = compare_buffer(self, same, a, b, moment);
    if (data.differs) return (BufferDifference){{a, b}, data};
    if (moment == OF_INPUTS)
      self->result.input_deviation = greater(self->result.input_deviation, data.deviation);
  }
  VEC_EACH (const RecordedBuffer, b, &same->second->buffers) {
    if (!is_preceding(b) || buffer_labelled(same->first, b->label) ||
        !buffer_labelled(same->second, b->label))
      continue;
    const RecordedBuffer *a = left_alone(arena, b);
    StateDifference data = compare_buffer(self, same, a, b, moment);
    if (data.differs) return (BufferDifference){{a, b}, data};
  }
  return (BufferDifference){0};
}

/* Whether `call` wrote, or may have, what `other` has no record of. */
static bool has_unmatched_results(const RecordedCall *call, const RecordedCall *other) {
  VEC_EACH (const RecordedBuffer, buffer, &call->buffers)
    if (!buffer->before || !buffer->after ||
        (!is_preceding(buffer) && !buffer_labelled(other, buffer->label) && has_changed(buffer)))
      return true;
  return call->flags & RECORDED_IN_PART;
}

static bool numbers_differ(const Search *self, const RecordedNumber *a, const RecordedNumber *b) {
  if (a->parameter != b->parameter || a->bits == b->bits) return false;
  if (!element_is_real(a->type) || a->type != b->type) return true;
  double x = element_value(a->type, a->bits), y = element_value(a->type, b->bits);
  return !(isnan(x) && isnan(y)) &&
         !(fabs(x - y) <= self->input->tolerances.of[a->type] * lesser(fabs(x), fabs(y)));
}

static void compare_numbers(Search *self, const SameCall *same) {
  for (size_t i = 0; i < same->first->numbers.len && i < same->second->numbers.len; i++) {
    const RecordedNumber *a = &same->first->numbers.items[i], *b = &same->second->numbers.items[i];
    if (!numbers_differ(self, a, b)) continue;
    self->result.numbers[0] = a;
    self->result.numbers[1] = b;
    return;
  }
}

static SameCall same_call(const Search *self, size_t index) {
  const ComparisonInput *input = self->input;
  size_t second = self->pairs.partner[0][index];
  size_t again = input->noise ? self->noise_pairs.partner[0][index] : NO_CALL;
  return (SameCall){&input->runs[0]->calls.items[index],
                    second == NO_CALL ? NULL : &input->runs[1]->calls.items[second],
                    again == NO_CALL ? NULL : &input->noise->calls.items[again]};
}

/* Goes back from the call that found `buffer` different, to a launch that left it the same. */
static void trace_origin(Search *self, int run, const RecordedBuffer *buffer) {
  RunDifference *result = &self->result;
  const RecordedCall *start = self->input->runs[run]->calls.items;
  for (size_t index = (size_t)(result->calls[run] - start); index-- > 0;) {
    const RecordedCall *call = &start[index];
    if (call_runs_kernels(call) && !is_own_launch(call) && !result->library_call)
      result->library_call = call;
    size_t partner = self->pairs.partner[run][index];
    if (partner == NO_CALL || call->kind == RECORDED_COPY_TO_HOST) continue;
    SameCall same = same_call(self, run == 0 ? index : partner);
    VEC_EACH (const RecordedBuffer, used, &call->buffers) {
      const RecordedBuffer *a = buffer_labelled(same.first, used->label);
      const RecordedBuffer *b = buffer_labelled(same.second, used->label);
      if (used->allocation != buffer->allocation || !a || !b || !a->after || !b->after) continue;
      const BufferState *after[] = {a->after, b->after};
      double tolerance = self->input->tolerances.of[common_type(a->after, b->after)];
      bool differs =
          after[0]->size != after[1]->size || compare_states(NULL, after, tolerance).differs;
      if (!differs && call_runs_kernels(call)) return;
      if (!differs || call_runs_kernels(call)) continue;
      result->copy = same.first;
      return;
    }
  }
}

static bool conclude(Search *self, RunDifferenceKind kind, const SameCall *same) {
  self->result.kind = kind;
  self->result.calls[0] = same->first;
  self->result.calls[1] = same->second;
  return true;
}

static void explain_results(Arena *arena, Search *self, const SameCall *same) {
  RunDifference *result = &self->result;
  const BufferDifference *unexplained = &result->output;
  if (call_runs_kernels(same->first)) {
    result->input = compare_buffers(arena, self, same, OF_INPUTS);
    unexplained = &result->input;
    compare_numbers(self, same);
  }
  conclude(self,
           !call_runs_kernels(same->first)                    ? DIFFERS_IN_COPY
           : result->input.data.differs || result->numbers[0] ? DIFFERS_IN_INPUT
                                                              : DIFFERS_IN_KERNEL,
           same);
  for (int run = 0; run < 2 && unexplained->data.differs; run++)
    trace_origin(self, run, unexplained->buffers[run]);
}

/* Whether the call shows a difference, which is then the result. */
static bool compare_call(Arena *arena, Search *self, const SameCall *same) {
  const RecordedCall *a = same->first, *b = same->second;
  RunDifference *result = &self->result;
  if (a->has_returned != b->has_returned) return conclude(self, DIFFERS_IN_FINISH, same);
  if (!a->error.len != !b->error.len) return conclude(self, DIFFERS_IN_ERROR, same);
  if (a->kind == RECORDED_COPY_TO_HOST && a->bytes != b->bytes)
    return conclude(self, DIFFERS_IN_SEQUENCE, same);
  /* What goes to the device matters only if a result shows it, as it may be padding. */
  if (call_runs_kernels(a) || a->kind == RECORDED_COPY_TO_HOST)
    result->output = compare_buffers(arena, self, same, OF_RESULTS);
  if (result->output.data.differs) {
    explain_results(arena, self, same);
    return true;
  }
  *(call_runs_kernels(a) ? &result->launch_count : &result->transfer_count) += 1;
  result->partial_count += call_runs_kernels(a) && !a->error.len &&
                           (has_unmatched_results(a, b) || has_unmatched_results(b, a));
  return false;
}

/* The first call from `index` on that lacks the partner that it needs; else NULL. */
static const RecordedCall *unpaired_call(const Search *self, int run, size_t index, size_t end) {
  for (; index < end; index++)
    if (self->pairs.is_needed[run][index] && self->pairs.partner[run][index] == NO_CALL)
      return &self->input->runs[run]->calls.items[index];
  return NULL;
}

/* The second run's first call that no call of the first before `first_index` accounts for. */
static const RecordedCall *next_of_second(const Search *self, size_t first_index) {
  const RunRecord *run = self->input->runs[1];
  for (size_t index = 0; index < run->calls.len; index++)
    if (self->pairs.is_needed[1][index] && self->pairs.partner[1][index] >= first_index)
      return &run->calls.items[index];
  return NULL;
}

/* Whether a launch with agreeing results has read the different ones of `earlier`. */
static bool absorbs(const RecordedCall *call, const RunDifference *earlier) {
  bool reads = false, writes = false;
  VEC_EACH (const RecordedBuffer, buffer, &call->buffers) {
    reads |= buffer->allocation == earlier->output.buffers[0]->allocation;
    writes |= has_changed(buffer);
  }
  return reads && writes;
}

/* Whether what `later` cannot explain is in the memory that `earlier` wrote. */
static bool comes_from(const RunDifference *later, const RunDifference *earlier) {
  const RecordedBuffer *unexplained =
      later->kind == DIFFERS_IN_COPY ? later->output.buffers[0] : later->input.buffers[0];
  return unexplained && unexplained->allocation == earlier->output.buffers[0]->allocation;
}

static void forget_difference(RunDifference *self) {
  *self = (RunDifference){.launch_count = self->launch_count + 1,
                          .transfer_count = self->transfer_count,
                          .partial_count = self->partial_count,
                          .noisy_count = self->noisy_count,
                          .absorbed = self->absorbed};
}

static bool ends_differently(const RunRecord *a, const RunRecord *b) {
  return a->has_exited && b->has_exited && (a->status != b->status || a->signal != b->signal);
}

RunDifference first_difference(Arena *arena, const ComparisonInput *input) {
  const RunRecord *first = input->runs[0], *second = input->runs[1];
  Search self = {input, pair_calls(arena, first, second)};
  if (input->noise) self.noise_pairs = pair_calls(arena, first, input->noise);
  RunDifference *result = &self.result;

  /*
   * A grid that follows the GPU's size gives other partial sums. Such a difference is held back,
   * and counts unless a later launch makes the same results from it.
   */
  RunDifference held = {0};
  bool is_absorbed = false;
  size_t checked = 0; /* the calls of the second run that are known to have partners */
  for (size_t i = 0; i < first->calls.len && !result->kind; i++) {
    SameCall same = same_call(&self, i);
    if (input->noise && !same.again && self.noise_pairs.is_needed[0][i]) {
      result->noise_end = same.first;
      break;
    }
    if (!same.second) {
      if (self.pairs.is_needed[0][i])
        conclude(&self, DIFFERS_IN_SEQUENCE, &(SameCall){same.first, next_of_second(&self, i)});
      continue;
    }
    size_t partner = self.pairs.partner[0][i];
    const RecordedCall *extra = unpaired_call(&self, 1, checked, partner);
    if (partner > checked) checked = partner;
    /* With several threads, it may be unpaired only because pairing has ended further on. */
    if (extra && extra->thread == same.second->thread) {
      conclude(&self, DIFFERS_IN_SEQUENCE, &(SameCall){same.first, extra});
    } else if (!compare_call(arena, &self, &same)) {
      is_absorbed |= held.kind && absorbs(same.first, &held);
    } else if (result->output.data.differs && !has_same_shape(same.first, same.second)) {
      if (!held.kind || is_absorbed) held = *result;
      is_absorbed = false;
      result->absorbed = held.calls[0];
      forget_difference(result);
    }
  }
  const RecordedCall *extra = unpaired_call(&self, 1, 0, second->calls.len);
  if (!result->kind && !result->noise_end && extra)
    conclude(&self, DIFFERS_IN_SEQUENCE, &(SameCall){NULL, extra});
  if (!result->kind && !result->noise_end && ends_differently(first, second) &&
      !(input->noise && ends_differently(first, input->noise)))
    result->kind = DIFFERS_IN_EXIT;
  return held.kind && (!is_absorbed || comes_from(result, &held)) ? held : *result;
}
