#include "compare/as_json.h"

#include "compare/wording.h"
#include "report/listing.h"

static void put_null(JsonWriter *out, const char *key) { put_raw(out, key, STR("null")); }

static void put_text(JsonWriter *out, const char *key, Str text) {
  if (text.len)
    put_string(out, key, text);
  else
    put_null(out, key);
}

static void put_sentences(JsonWriter *out, const char *key, const StrVec *sentences) {
  begin_array(out, key);
  VEC_EACH (const Str, sentence, sentences) put_string(out, NULL, *sentence);
  end_array(out);
}

static void put_sizes(JsonWriter *out, const char *key, const uint64_t sizes[3]) {
  begin_array(out, key);
  for (int axis = 0; axis < 3; axis++) put_int(out, NULL, (int64_t)sizes[axis]);
  end_array(out);
}

static void put_call(JsonWriter *out, const RunRecord *run, const RecordedCall *call) {
  static const char *const KINDS[RECORDED_KIND_COUNT] = {
      "launch", "graph", "copyToDevice", "copyToHost", "copyOnDevice", "memset"};
  begin_object(out, NULL);
  put_string(out, "kind", str_from(KINDS[call->kind]));
  put_int(out, "number", (int64_t)launch_ordinal(run, call));
  put_int(out, "bytes", (int64_t)call->bytes);
  if (call->kernel) {
    put_string(out, "kernel", call->kernel->name);
    put_string(out, "signature", call->kernel->signature);
    put_sizes(out, "grid", call->grid);
    put_sizes(out, "block", call->block);
  }
  put_bool(out, "returned", call->has_returned);
  put_text(out, "error", call->error);
  end_object(out);
}

static void put_buffer(JsonWriter *out, const char *key, const RunComparison *comparison,
                       const BufferDifference *difference) {
  const StateDifference *data = &difference->data;
  if (!data->differs) {
    put_null(out, key);
    return;
  }
  begin_object(out, key);
  put_string(out, "label", difference->buffers[0]->label);
  put_text(out, "name", buffer_source_name(comparison->source, difference->buffers[0]->label));
  put_string(out, "type", str_from(element_type_name(data->type)));
  put_int(out, "startByte", (int64_t)data->span.start);
  put_int(out, "endByte", (int64_t)data->span.end);
  if (data->differing_count) {
    put_int(out, "element", (int64_t)(data->offset / element_width(data->element_type)));
    begin_array(out, "values");
    for (int run = 0; run < 2; run++)
      put_string(out, NULL, element_text(out->text.arena, data->element_type, data->bits[run]));
    end_array(out);
  } else {
    put_null(out, "element");
    put_null(out, "values");
  }
  end_object(out);
}

static void put_kernel(JsonWriter *out, const RunComparison *comparison) {
  const KernelSource *source = comparison->source;
  put_text(out, "kernel", comparison->kernel ? comparison->kernel->name : STR(""));
  put_text(out, "file", source ? source->file->shown : STR(""));
  if (source) {
    Place place = place_of(&source->lines, source->name.start);
    put_int(out, "line", place.line);
    put_int(out, "column", place.column);
  } else {
    put_null(out, "line");
    put_null(out, "column");
  }
  begin_array(out, "findings");
  for (size_t i = 0; source && i < source->findings.len; i++) {
    json_t *finding = finding_json(out->text.arena, source->file->shown, &source->lines,
                                   source->findings.items[i]);
    put_value(out, NULL, finding);
    json_decref(finding);
  }
  end_array(out);
}

static void put_difference(JsonWriter *out, const RunComparison *comparison,
                           const StrVec *details) {
  static const char *const KINDS[] = {
      [DIFFERS_IN_KERNEL] = "kernel",     [DIFFERS_IN_INPUT] = "input",
      [DIFFERS_IN_COPY] = "copy",         [DIFFERS_IN_ERROR] = "error",
      [DIFFERS_IN_FINISH] = "unfinished", [DIFFERS_IN_SEQUENCE] = "sequence",
      [DIFFERS_IN_EXIT] = "exit"};
  const RunDifference *found = &comparison->difference;
  begin_object(out, "difference");
  put_string(out, "kind", str_from(KINDS[found->kind]));
  put_sentences(out, "details", details);
  put_kernel(out, comparison);
  begin_array(out, "calls");
  for (int run = 0; run < 2; run++)
    if (found->calls[run])
      put_call(out, &comparison->runs[run], found->calls[run]);
    else
      put_null(out, NULL);
  end_array(out);
  put_buffer(out, "output", comparison, &found->output);
  put_buffer(out, "input", comparison, &found->input);
  end_object(out);
}

void put_comparison(JsonWriter *out, const RunComparison *comparison) {
  const RunDifference *found = &comparison->difference;
  ComparisonWording words = comparison_wording(out->text.arena, comparison);
  put_int(out, "version", 1);
  put_string(out, "message", words.headline);
  if (found->kind)
    put_difference(out, comparison, &words.details);
  else
    put_null(out, "difference");
  begin_object(out, "compared");
  put_int(out, "launches", (int64_t)found->launch_count);
  put_int(out, "transfers", (int64_t)found->transfer_count);
  put_int(out, "partialLaunches", (int64_t)found->partial_count);
  put_int(out, "noisyBuffers", (int64_t)found->noisy_count);
  end_object(out);
  put_sentences(out, "notes", &words.notes);
}
