#include "compare/states.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

Tolerances default_tolerances(void) {
  return (Tolerances){{[ELEMENT_UNTYPED] = 1e-4,
                       [ELEMENT_HALF] = 1e-2,
                       [ELEMENT_BFLOAT16] = 5e-2,
                       [ELEMENT_FLOAT] = 1e-4,
                       [ELEMENT_DOUBLE] = 1e-9}};
}

bool tolerances_parse(Arena *arena, Tolerances *self, Str text) {
  do {
    Str item = str_cut(&text, ',');
    Str name = str_contains(item, STR("=")) ? str_cut(&item, '=') : STR("");
    char *end;
    double value = strtod(str_copy(arena, item).ptr, &end);
    bool is_known = false;
    for (ElementType type = ELEMENT_HALF; type < ELEMENT_TYPE_COUNT; type++)
      if (name.len == 0 || str_is(name, element_type_name(type))) {
        self->of[type] = value;
        is_known = true;
      }
    if (!is_known || item.len == 0 || *end || !(value >= 0 && value < 1)) return false;
  } while (text.len);
  self->of[ELEMENT_UNTYPED] = self->of[ELEMENT_FLOAT];
  return true;
}

static bool is_unwritten(ElementType type, uint64_t bits) {
  return bits == (UNWRITTEN_UNIT & element_mask(element_width(type)));
}

Str element_text(Arena *arena, ElementType type, uint64_t bits) {
  unsigned width = element_width(type);
  if (width > 1 && is_unwritten(type, bits)) return STR("unwritten");
  if (element_is_real(type)) {
    double value = element_value(type, bits);
    return isnan(value) ? STR("NaN")
                        : str_format(arena, "%.*g", width == 8 ? 17 : 2 * (int)width + 1, value);
  }
  if (type == ELEMENT_UNTYPED) type = ELEMENT_INT32;
  bool is_negative = (type - ELEMENT_INT8) % 2 == 0 && bits >> (8 * width - 1);
  return str_format(arena, "%s%" PRIu64, is_negative ? "-" : "",
                    is_negative ? -bits & element_mask(width) : bits);
}

/* Zeros stand for what `bytes` lacks. */
static uint64_t bits_at(Str bytes, size_t offset, unsigned width) {
  uint64_t bits = 0;
  Str rest = str_skip(bytes, offset);
  memcpy(&bits, rest.ptr, rest.len < width ? rest.len : width);
  return bits;
}

bool state_has_unwritten(const BufferState *self) {
  for (size_t at = 0; at < self->samples.len; at += 4)
    if (is_unwritten(ELEMENT_UINT32, bits_at(self->samples, at, 4))) return true;
  return false;
}

bool states_are_equal(const BufferState *first, const BufferState *second) {
  if (first->size != second->size) return false;
  for (size_t i = chunk_count(first->size, COARSEST_MERGING); i-- > 0;)
    if ((uint32_t)(state_chunk(first, COARSEST_MERGING, i).hash -
                   state_chunk(second, COARSEST_MERGING, i).hash))
      return false;
  return true;
}

ElementType common_type(const BufferState *first, const BufferState *second) {
  return first->type == ELEMENT_UNTYPED ? second->type : first->type;
}

typedef struct {
  const BufferState *const *before, *const *after; /* `before` may be NULL */
  double tolerance;
  bool holds_doubles;                 /* of an untyped buffer */
  double typical[ELEMENT_TYPE_COUNT]; /* magnitudes, each found when it is first needed */
  uint64_t value_sums[2];             /* hashes of the sampled elements, in any order */
  StateDifference result;
} Comparer;

/* The low half of a double is random, so it is seldom a float or an integer of everyday size. */
static bool holds_doubles(const BufferState *state) {
  size_t units = 0, evidence = 0;
  for (size_t at = 0; at + 8 <= state->samples.len && units < 4096; at += 8) {
    uint64_t unit = bits_at(state->samples, at, 8);
    if (!without_unwritten_bytes(unit) || unit == ADDRESS_UNIT) continue;
    double low = fabs(float_from_bits((uint32_t)unit)), whole = fabs(double_from_bits(unit));
    bool is_everyday = (low > 1e-12 && low < 1e12) || (uint32_t)(unit + (1 << 24)) < 1 << 25 ||
                       is_unwritten(ELEMENT_FLOAT, (uint32_t)unit);
    units++;
    evidence += !is_everyday && whole > 1e-30 && whole < 1e30;
  }
  return evidence * 8 > units;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median, which a few huge sentinels do not move. A sum that cancels is only as exact as it. */
static double typical_magnitude(Comparer *self, ElementType type) {
  enum { MOST_VALUES = 1024 };
  if (self->typical[type] > 0) return self->typical[type];
  Str samples = self->after[0]->samples;
  unsigned width = element_width(type);
  size_t count = 0, step = (samples.len / width / MOST_VALUES + 1) | 1;
  double values[MOST_VALUES];
  for (size_t at = 0; at + width <= samples.len && count < MOST_VALUES; at += step * width) {
    uint64_t bits = bits_at(samples, at, width);
    double value = fabs(element_value(type, bits));
    if (value > 1e-30 && value < 1e9 && !is_unwritten(type, bits)) values[count++] = value;
  }
  qsort(values, count, sizeof *values, compare_doubles);
  double smallest = type == ELEMENT_DOUBLE ? DBL_MIN : type == ELEMENT_HALF ? 0x1p-14 : FLT_MIN;
  return self->typical[type] = greater(count ? values[(count - 1) / 2] : 0, smallest);
}

static double real_deviation(Comparer *self, ElementType type, const uint64_t bits[2]) {
  double a = is_unwritten(type, bits[0]) ? 0 : element_value(type, bits[0]);
  double b = is_unwritten(type, bits[1]) ? 0 : element_value(type, bits[1]);
  if (a == b || (isnan(a) && isnan(b))) return 0;
  if (!isfinite(a) || !isfinite(b)) return INFINITY;
  return fabs(a - b) / greater(greater(fabs(a), fabs(b)), typical_magnitude(self, type));
}

static bool may_be_float(uint64_t bits) { return bits == 0 || looks_like_float((uint32_t)bits); }

/* Sets `type` to what the bits were taken for. */
static double element_deviation(Comparer *self, ElementType *type, const uint64_t bits[2]) {
  if (bits[0] == bits[1]) return 0;
  if (*type == ELEMENT_UNTYPED) {
    if (without_unwritten_bytes(bits[0]) == without_unwritten_bytes(bits[1])) return 0;
    if (may_be_float(bits[0]) && may_be_float(bits[1])) *type = ELEMENT_FLOAT;
  }
  if (element_is_real(*type)) return real_deviation(self, *type, bits);
  bool is_empty = (!bits[0] || !bits[1]) && is_unwritten(*type, bits[0] | bits[1]);
  return is_empty ? 0 : INFINITY;
}

/* The sampled bytes of the four states, from one offset on. */
typedef struct {
  uint64_t offset;
  Str before[2], after[2];
} SampleWindow;

static bool is_unchanged(const SampleWindow *window, size_t at, unsigned width) {
  for (int run = 0; run < 2; run++)
    if (at >= window->before[run].len ||
        bits_at(window->before[run], at, width) != bits_at(window->after[run], at, width))
      return false;
  return true;
}

/* Whether 8 untyped bytes are better explained as one double than as two words. */
static bool is_double_at(Comparer *self, const SampleWindow *window, size_t at) {
  if (!self->holds_doubles || at % 8 || at + 8 > window->after[0].len) return false;
  uint64_t bits[] = {bits_at(window->after[0], at, 8), bits_at(window->after[1], at, 8)};
  if ((bits[0] && !looks_like_double(bits[0])) || (bits[1] && !looks_like_double(bits[1])))
    return false;
  double as_words = 0;
  for (unsigned shift = 0; shift < 64; shift += 32) {
    ElementType type = ELEMENT_UNTYPED;
    uint64_t words[] = {(uint32_t)(bits[0] >> shift), (uint32_t)(bits[1] >> shift)};
    as_words = greater(as_words, element_deviation(self, &type, words));
  }
  return as_words > self->tolerance;
}

static void compare_window(Comparer *self, const SampleWindow *window) {
  StateDifference *result = &self->result;
  if (str_eq(window->after[0], window->after[1])) {
    result->sampled_count += window->after[0].len / element_width(result->type);
    return;
  }
  for (size_t at = 0, width; at < window->after[0].len; at += width) {
    ElementType type = is_double_at(self, window, at) ? ELEMENT_DOUBLE : result->type;
    width = element_width(type);
    uint64_t bits[] = {bits_at(window->after[0], at, width), bits_at(window->after[1], at, width)};
    result->sampled_count++;
    if (bits[0] == bits[1] || is_unchanged(window, at, width)) continue;
    for (int run = 0; run < 2; run++) self->value_sums[run] += scramble(bits[run]);
    double deviation = element_deviation(self, &type, bits);
    result->deviation = greater(result->deviation, deviation);
    if (deviation <= self->tolerance || result->differing_count++ > 0) continue;
    result->element_type = type;
    result->offset = window->offset + at;
    memcpy(result->bits, bits, sizeof bits);
  }
}

/* Compares what both runs sampled. Fills `common` with its spans, and returns how many. */
static size_t compare_samples(Comparer *self, ByteSpan common[2 * (MOST_CHUNKS + 1)]) {
  ByteSpan spans[2][MOST_CHUNKS + 1];
  size_t counts[2], next[2] = {0}, count = 0;
  for (int run = 0; run < 2; run++)
    counts[run] = sampled_spans(self->after[run]->size, self->after[run]->detail, spans[run]);
  while (next[0] < counts[0] && next[1] < counts[1]) {
    ByteSpan a = spans[0][next[0]], b = spans[1][next[1]];
    ByteSpan both = {a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
    next[a.end > b.end]++;
    if (both.start >= both.end) continue;
    SampleWindow window = {both.start};
    for (int run = 0; run < 2; run++) {
      window.after[run] =
          str_slice(state_sample_at(self->after[run], both.start), 0, both.end - both.start);
      if (self->before) window.before[run] = state_sample_at(self->before[run], both.start);
    }
    compare_window(self, &window);
    common[count++] = both;
  }
  return count;
}

static Summary summary_change(Summary after, const Summary *before) {
  after.hash -= before->hash;
  for (int i = 0; i < 2; i++) {
    after.sketches[i].projection -= before->sketches[i].projection;
    after.sketches[i].exact -= before->sketches[i].exact;
  }
  return after;
}

/*
 * If every element deviates by d, the projections differ by about 1.5 d times the chunk's norm. The
 * margin leaves room for chance.
 */
static double summary_deviation(Comparer *self, const Summary runs[2], ByteSpan span) {
  const double margin = 4;
  if ((uint32_t)(runs[0].hash - runs[1].hash) == 0) return 0;
  ElementType type = self->result.type;
  bool is_untyped = type == ELEMENT_UNTYPED, has_samples = self->after[0]->samples.len > 0;
  double least = INFINITY;
  for (unsigned i = 0; i < sketch_count(type); i++) {
    const Sketch *a = &runs[0].sketches[i], *b = &runs[1].sketches[i];
    if ((i == 1 && has_samples && !self->holds_doubles) || (uint32_t)(a->exact - b->exact))
      continue;
    ElementType view = !is_untyped ? type : i == 1 ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    double count = (double)(span.end - span.start) / element_width(view);
    double norm = greater(__builtin_sqrt(greater(a->squares, b->squares)),
                          typical_magnitude(self, view) * __builtin_sqrt(count));
    least = lesser(least, fabs(a->projection - b->projection) / (margin * norm));
  }
  return least;
}

static double chunk_deviation(Comparer *self, unsigned merging, size_t index, ByteSpan span) {
  Summary after[2], changes[2];
  bool has_same_end = true;
  for (int run = 0; run < 2; run++) {
    after[run] = state_chunk(self->after[run], merging, index);
    has_same_end &= chunk_span(self->after[run]->size, merging, index).end == span.end;
  }
  /* Sketches of different types say nothing about each other. */
  if (self->after[0]->type != self->after[1]->type && sketch_count(self->result.type)) return 0;
  double deviation = has_same_end ? summary_deviation(self, after, span) : INFINITY;
  if (!self->before) return has_same_end ? deviation : 0;
  for (int run = 0; run < 2; run++) {
    Summary before = state_chunk(self->before[run], merging, index);
    changes[run] = summary_change(after[run], &before);
  }
  return deviation > 0 ? lesser(deviation, summary_deviation(self, changes, span)) : 0;
}

static bool is_within_any(ByteSpan span, const ByteSpan *spans, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (spans[i].start <= span.start && span.end <= spans[i].end) return true;
  return false;
}

StateDifference compare_states(const BufferState *const before[2],
                               const BufferState *const after[2], double tolerance) {
  Comparer self = {before && before[0] && before[1] ? before : NULL, after, tolerance};
  StateDifference *result = &self.result;
  result->type = common_type(after[0], after[1]);
  self.holds_doubles =
      result->type == ELEMENT_UNTYPED && (holds_doubles(after[0]) || holds_doubles(after[1]));
  ByteSpan sampled[2 * (MOST_CHUNKS + 1)];
  size_t sampled_count = compare_samples(&self, sampled);
  if ((result->differs = result->differing_count > 0))
    result->span = (ByteSpan){result->offset, result->offset + element_width(result->element_type)};

  unsigned merging = 0;
  for (int run = 0; run < 2; run++) {
    if (after[run]->detail.merging > merging) merging = after[run]->detail.merging;
    if (self.before && before[run]->detail.merging > merging) merging = before[run]->detail.merging;
  }
  uint64_t size = after[0]->size < after[1]->size ? after[0]->size : after[1]->size;
  for (size_t i = chunk_count(size, merging); i-- > 0;) {
    ByteSpan span = chunk_span(size, merging, i);
    if (is_within_any(span, sampled, sampled_count)) continue;
    double deviation = chunk_deviation(&self, merging, i, span);
    result->deviation = greater(result->deviation, deviation);
    bool is_earlier = !result->differs || (span.start < result->span.start &&
                                           !is_within_any((ByteSpan){span.start, result->span.end},
                                                          sampled, sampled_count));
    if (deviation <= tolerance || !is_earlier) continue;
    result->differs = true;
    result->span = span;
  }
  result->is_reordered = result->differing_count > 0 && self.value_sums[0] == self.value_sums[1] &&
                         is_within_any((ByteSpan){0, size}, sampled, sampled_count);
  return *result;
}
