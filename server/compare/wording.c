#include "compare/wording.h"

#include "base/strbuf.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
  Arena *arena;
  const RunComparison *comparison;
  const RunDifference *found;
  const char *names[2];
  ComparisonWording words;
} Writer;

static PRINTF_LIKE(3) void say(Writer *self, StrVec *list, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VEC_PUSH(self->arena, list, str_vformat(self->arena, format, arguments));
  va_end(arguments);
}

#define DETAIL(self, ...) say(self, &(self)->words.details, __VA_ARGS__)
#define NOTE(self, ...) say(self, &(self)->words.notes, __VA_ARGS__)
#define TEXT(self, ...) str_format((self)->arena, __VA_ARGS__).ptr

size_t launch_ordinal(const RunRecord *run, const RecordedCall *call) {
  size_t ordinal = 0;
  for (const RecordedCall *other = run->calls.items; other <= call; other++)
    ordinal += other->kind == call->kind &&
               (!call->kernel || str_eq(other->kernel->name, call->kernel->name));
  return ordinal;
}

static const char *call_text(Writer *self, int run, const RecordedCall *call) {
  static const char *const TRANSFERS[] = {[RECORDED_COPY_TO_DEVICE] = "to the device",
                                          [RECORDED_COPY_TO_HOST] = "to the host",
                                          [RECORDED_COPY_ON_DEVICE] = "on the device"};
  size_t ordinal = launch_ordinal(&self->comparison->runs[run], call);
  if (call->kernel) return TEXT(self, "launch %zu of %.*s", ordinal, STR_ARG(call->kernel->name));
  if (call->kind == RECORDED_GRAPH) return TEXT(self, "graph launch %zu", ordinal);
  const char *size = str_count(self->arena, call->bytes, "byte", "bytes").ptr;
  if (call->kind == RECORDED_FILL) return TEXT(self, "memset %zu (%s)", ordinal, size);
  return TEXT(self, "copy %zu %s (%s)", ordinal, TRANSFERS[call->kind], size);
}

/* Takes the digits that start `text`. */
static uint64_t cut_number(Str *text) {
  uint64_t number = 0;
  for (; text->len && is_digit(text->ptr[0]); *text = str_skip(*text, 1))
    number = number * 10 + (uint64_t)(text->ptr[0] - '0');
  return number;
}

static Str parameter_name(const KernelSource *source, uint64_t index) {
  return source && index < source->parameters.len ? source->parameters.items[index] : STR("");
}

Str buffer_source_name(const KernelSource *source, Str label) {
  if (label.len && is_digit(label.ptr[0])) return parameter_name(source, cut_number(&label));
  if (!str_starts_with(label, STR("@"))) return STR("");
  label = str_skip(label, 1);
  label = str_cut(&label, '>');
  return str_cut(&label, '<');
}

static const char *parameter_text(Writer *self, uint64_t index) {
  Str name = parameter_name(self->comparison->source, index);
  return name.len ? TEXT(self, "`%.*s` (parameter %" PRIu64 ")", STR_ARG(name), index + 1)
                  : TEXT(self, "parameter %" PRIu64, index + 1);
}

static const char *buffer_text(Writer *self, Str label) {
  enum { LONGEST_LABEL = 4096 };
  const char *text = "the data";
  if (str_starts_with(label, STR("@"))) {
    Str name = buffer_source_name(NULL, label);
    text = TEXT(self, "the variable `%.*s`", STR_ARG(name));
    label = str_skip(label, 1 + name.len);
  } else if (str_starts_with(label, STR("#"))) {
    label = str_skip(label, 1);
    uint64_t size = cut_number(&label);
    label = str_skip(label, 1);
    return TEXT(self, "allocation %" PRIu64 " of those of %" PRIu64 " bytes", cut_number(&label),
                size);
  } else if (label.len) {
    text = parameter_text(self, cut_number(&label));
  }
  while (label.len && strlen(text) < LONGEST_LABEL) {
    bool is_preceding = label.ptr[0] == '<';
    label = str_skip(label, 1);
    text = is_preceding
               ? TEXT(self, "the memory before %s", text)
               : TEXT(self, "the buffer that the pointer at byte %" PRIu64 " of %s leads to",
                      cut_number(&label), text);
  }
  return text;
}

static const char *both_values(Writer *self, ElementType type, const uint64_t bits[2]) {
  return TEXT(self, "%s in %s, and %s in %s", element_text(self->arena, type, bits[0]).ptr,
              self->names[0], element_text(self->arena, type, bits[1]).ptr, self->names[1]);
}

static const char *elements_text(Writer *self, ElementType type, ByteSpan span) {
  uint64_t width = type == ELEMENT_UNTYPED ? 1 : element_width(type);
  return TEXT(self, "%s %" PRIu64 " to %" PRIu64, type == ELEMENT_UNTYPED ? "bytes" : "elements",
              span.start / width, (span.end - 1) / width);
}

/* `lead` starts the first sentence. Returns whether the first different element is known. */
static bool tell_buffer(Writer *self, const char *lead, const BufferDifference *difference) {
  const StateDifference *data = &difference->data;
  const char *buffer = buffer_text(self, difference->buffers[0]->label);
  if (data->type != ELEMENT_UNTYPED)
    buffer = TEXT(self, "%s, of type %s,", buffer, element_type_name(data->type));
  const char *element =
      data->type == ELEMENT_UNTYPED
          ? TEXT(self, "the %s at byte %" PRIu64,
                 element_is_real(data->element_type) ? element_type_name(data->element_type)
                                                     : "integer",
                 data->offset)
          : TEXT(self, "element %" PRIu64, data->offset / element_width(data->type));
  bool is_first = data->differing_count && data->span.start == data->offset;
  if (is_first)
    DETAIL(self, "%s %s first differs in %s: it is %s.", lead, buffer, element,
           both_values(self, data->element_type, data->bits));
  else
    DETAIL(self, "%s %s first differs somewhere in %s.", lead, buffer,
           elements_text(self, data->type, data->span));
  if (data->differing_count && !is_first)
    DETAIL(self, "Of the sample, %s is the first that differs: it is %s.", element,
           both_values(self, data->element_type, data->bits));
  if (data->differing_count > 1)
    DETAIL(self, "Of the %" PRIu64 " elements that both records hold, %" PRIu64 " differ%s.",
           data->sampled_count, data->differing_count,
           data->is_reordered ? ", but they are the same values in another order" : "");
  return is_first;
}

static const char *shape_text(Writer *self, const uint64_t sizes[3]) {
  if (sizes[1] == 1 && sizes[2] == 1) return TEXT(self, "%" PRIu64, sizes[0]);
  return TEXT(self, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", sizes[0], sizes[1], sizes[2]);
}

static const char *launch_text(Writer *self, const RecordedCall *call) {
  return TEXT(self, "<<<%s, %s%s>>>", shape_text(self, call->grid), shape_text(self, call->block),
              call->bytes ? TEXT(self, ", %" PRIu64, call->bytes) : "");
}

static void tell_launch(Writer *self) {
  const RecordedCall *const *calls = self->found->calls;
  if (!calls[0]->kernel) return;
  if (has_same_shape(calls[0], calls[1]) && calls[0]->bytes == calls[1]->bytes)
    DETAIL(self, "The launch is %s in both runs.", launch_text(self, calls[0]));
  else
    DETAIL(self, "The launch is %s in %s, and %s in %s.", launch_text(self, calls[0]),
           self->names[0], launch_text(self, calls[1]), self->names[1]);
  Str signature = calls[1]->kernel->signature;
  if (str_contains(signature, STR(">("))) DETAIL(self, "The kernel is %.*s.", STR_ARG(signature));
}

static void tell_origin(Writer *self) {
  const RunDifference *found = self->found;
  if (found->library_call && found->library_call->kernel)
    DETAIL(self, "A library may have written it: its last kernel before this was %.*s.",
           STR_ARG(found->library_call->kernel->name));
  if (found->copy)
    DETAIL(self, "The data was already different after %s.", call_text(self, 0, found->copy));
  if (!found->copy && !found->library_call)
    DETAIL(self,
           "No recorded call made it different, so the host or a library may have written it.");
}

static void tell_unwritten(Writer *self) {
  const RecordedCall *const *calls = self->found->calls;
  VEC_EACH (const RecordedBuffer, buffer, &calls[1]->buffers) {
    const RecordedBuffer *original = buffer_labelled(calls[0], buffer->label);
    if (!original || !original->before || !buffer->before || !buffer->after) continue;
    /* A buffer that is only written is expected to start so. */
    bool is_only_read = states_are_equal(buffer->before, buffer->after);
    const StateDifference *data = &self->found->output.data;
    unsigned width = element_width(data->element_type); /* the result is still near the marker */
    bool is_summed_into = buffer == self->found->output.buffers[1] && data->differing_count &&
                          width >= 4 && data->bits[1] >> (8 * width - 12) == UNWRITTEN_UNIT >> 52;
    if ((is_only_read || is_summed_into) && state_has_unwritten(buffer->before) &&
        !state_has_unwritten(original->before))
      DETAIL(self, "Before the launch, %s held unwritten memory in %s, where %s had zeros.",
             buffer_text(self, buffer->label), self->names[1], self->names[0]);
  }
}

static void tell_results(Writer *self) {
  const RunDifference *found = self->found;
  const RecordedCall *call = found->calls[0];
  bool is_exact = tell_buffer(self, "Afterwards,", &found->output);
  if (found->numbers[0]) {
    const uint64_t bits[] = {found->numbers[0]->bits, found->numbers[1]->bits};
    DETAIL(self, "The host passed %s as %s.", parameter_text(self, found->numbers[0]->parameter),
           both_values(self, found->numbers[0]->type, bits));
  }
  if (found->input.data.differs) {
    is_exact &= tell_buffer(self, "Before the launch,", &found->input);
    tell_origin(self);
  }
  tell_launch(self);
  tell_unwritten(self);
  if (found->kind == DIFFERS_IN_KERNEL && found->input_deviation > 0)
    DETAIL(self,
           "The inputs differed by rounding, up to %.1e, which the kernel may have magnified.",
           found->input_deviation);
  const KernelSource *source = self->comparison->source;
  if (source && source->uses_atomics && !self->comparison->has_noise)
    NOTE(self, "The kernel uses atomics, whose order can vary. Record the original again, and pass "
               "that record with --noise.");
  if (!is_exact && call->kernel)
    NOTE(self, "To see the first element that differs, record both runs with --full %.*s:%zu.",
         STR_ARG(call->kernel->name), launch_ordinal(&self->comparison->runs[0], call));
}

static const char *ending_text(Writer *self, int run) {
  const RunRecord *record = &self->comparison->runs[run];
  if (!record->has_exited) return "was stopped from outside";
  if (record->signal) return TEXT(self, "was ended by signal %" PRIu64, record->signal);
  return TEXT(self, "exited with status %" PRIu64, record->status);
}

static const char *sequence_text(Writer *self, int run) {
  const RecordedCall *call = self->found->calls[run];
  const RecordedCall *last = VEC_LAST(&self->comparison->runs[run].calls);
  if (call) return TEXT(self, "%s has %s", self->names[run], call_text(self, run, call));
  DETAIL(self, "The program of %s %s %s %s.", self->names[run], ending_text(self, run),
         last->has_returned ? "after" : "during", call_text(self, run, last));
  return TEXT(self, "%s has no further call", self->names[run]);
}

static const char *tell_difference(Writer *self) {
  const RunDifference *found = self->found;
  bool is_about_pair = found->kind != RUNS_AGREE && found->kind < DIFFERS_IN_SEQUENCE;
  assert(!is_about_pair || (found->calls[0] && found->calls[1]));
  const char *call = is_about_pair ? call_text(self, 0, found->calls[0]) : "";
  switch (found->kind) {
  case RUNS_AGREE: break;
  case DIFFERS_IN_KERNEL:
    tell_results(self);
    return TEXT(self, "%s gives different results from the same inputs", call);
  case DIFFERS_IN_INPUT:
    tell_results(self);
    return TEXT(self, "%s is the first to give different results, but its inputs differ too", call);
  case DIFFERS_IN_COPY:
    tell_buffer(self, "In this copy,", &found->output);
    tell_origin(self);
    return TEXT(self, "%s has different data, though the results of all launches before it agree",
                call);
  case DIFFERS_IN_ERROR: {
    int run = found->calls[1]->error.len > 0;
    tell_launch(self);
    return TEXT(self, "%s fails with %.*s in %s, and succeeds in %s", call,
                STR_ARG(found->calls[run]->error), self->names[run], self->names[!run]);
  }
  case DIFFERS_IN_FINISH: {
    int run = found->calls[0]->has_returned;
    DETAIL(self, "The program %s during that call.", ending_text(self, run));
    tell_launch(self);
    return TEXT(self, "%s crashes or hangs in %s, and returns in %s", call, self->names[run],
                self->names[!run]);
  }
  case DIFFERS_IN_SEQUENCE: {
    const char *first = sequence_text(self, 0);
    return TEXT(self, "the runs make different calls: %s, where %s", first, sequence_text(self, 1));
  }
  case DIFFERS_IN_EXIT:
    return TEXT(self, "all calls agree, but the program of %s %s, and that of %s %s",
                self->names[0], ending_text(self, 0), self->names[1], ending_text(self, 1));
  }
  return "no difference was found";
}

static size_t library_launch_count(const RunRecord *run) {
  size_t count = 0;
  VEC_EACH (const RecordedCall, call, &run->calls)
    count += call_runs_kernels(call) && !is_own_launch(call);
  return count;
}

static void tell_coverage(Writer *self) {
  const RunDifference *found = self->found;
  const RunRecord *runs = self->comparison->runs;
  NOTE(self, "%s %s and %s were compared.", found->kind ? "Before that," : "In all,",
       str_count(self->arena, found->launch_count, "launch", "launches").ptr,
       str_count(self->arena, found->transfer_count, "copy or memset", "copies or memsets").ptr);
  if (found->partial_count)
    NOTE(self,
         "For %zu of those launches, the records do not both hold all that the kernel could write.",
         found->partial_count);
  if (found->noisy_count)
    NOTE(self, "%s put down to noise, as the two runs of the original differ there too.",
         str_count(self->arena, found->noisy_count, "difference was", "differences were").ptr);
  if (found->absorbed)
    NOTE(self,
         "The shape and the results of %s differ, but a later launch made the same results from "
         "them.",
         call_text(self, 0, found->absorbed));
  if (found->noise_end)
    NOTE(self,
         "The comparison ended at %s, where the two runs of the original make different calls.",
         call_text(self, 0, found->noise_end));
  if (found->kind) return;
  size_t skipped[] = {library_launch_count(&runs[0]), library_launch_count(&runs[1])};
  if (skipped[0] || skipped[1])
    NOTE(self,
         "The launches of libraries (%zu in %s, %zu in %s) were judged only by their effect on "
         "later calls.",
         skipped[0], self->names[0], skipped[1], self->names[1]);
  if (!VEC_LAST(&runs[0].calls)->has_returned)
    NOTE(self, "The run of %s did not get past %s.", self->names[0],
         call_text(self, 0, VEC_LAST(&runs[0].calls)));
}

ComparisonWording comparison_wording(Arena *arena, const RunComparison *comparison) {
  Writer self = {
      arena,
      comparison,
      &comparison->difference,
      {str_copy(arena, comparison->names[0]).ptr, str_copy(arena, comparison->names[1]).ptr}};
  const char *headline = tell_difference(&self);
  self.words.headline = str_from(headline);
  tell_coverage(&self);
  return self.words;
}
