/* The rows of a 2D texture must be a multiple of 256 bytes apart on AMD, and of 32 on NVIDIA. */
#include "rules/flow/alignment.h"
#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/toolkit_uses.h"

static const FlowWatch WATCH = {"texture-pitch", "pitchInBytes cudaBindTexture2D hipBindTexture2D",
                                REACH_HEADERS};

enum { PITCH_ALIGNMENT = 256 };

/* The value that the function gives to the `width` beside this `pitchInBytes`. */
static FlowSpan width_beside(FlowSpan pitch) {
  const Source *source = pitch.file->source;
  Span body = body_around(source, pitch.span.first);
  Str owner = span_text(source, object_of(source, pitch.span.first));
  TokenVec uses = flow_name_uses(pitch.file, STR("width"));
  for (size_t i = tokens_before(&uses, body.first);
       i < uses.len && uses.items[i] < body.end && flow_step(pitch.file->flow); i++)
    if (is_followed_by(source, uses.items[i], TOK_ASSIGN) &&
        str_eq(span_text(source, object_of(source, uses.items[i])), owner))
      return flow_span(pitch, assigned_value(source, uses.items[i]));
  return (FlowSpan){0};
}

static Finding *check_pitch(FlowSpan name) {
  FlowCall call = flow_call(name);
  size_t count = call.arguments.len;
  FlowSpan pitch = count > 3 ? flow_argument(&call, count - 1)
                             : flow_span(name, assigned_value(name.file->source, name.span.first));
  if (!pitch.file) return NULL;
  Alignment alignment = flow_alignment(pitch);
  if (alignment.multiple >= PITCH_ALIGNMENT) return NULL;
  /* Any other count of elements may be a pitch that the runtime chose. */
  FlowSpan width = count > 3 ? flow_argument(&call, count - 3) : width_beside(name);
  bool is_tight = false;
  VEC_EACH (const FlowSpan, factor, &alignment.factors)
    is_tight |= named_variable(factor->file->source, factor->span) && flow_equal(*factor, width);
  if (!is_tight && (alignment.is_opaque || !alignment.is_rounded)) return NULL;
  return flow_report(pitch,
                     "This pitch is a multiple of %llu bytes, but AMD's GPUs need one of 256, so "
                     "HIP can refuse to create the texture. Allocate the rows with hipMallocPitch",
                     (unsigned long long)alignment.multiple);
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_pitch); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_texture_pitch = {
    .code = "texture-pitch",
    .check = check,
    .trigger_words = "pitchInBytes",
    .add_to_summary = record,
};
