/* ROCm refuses to create a linearly filtered texture of a 3D or layered array on gfx90a. */
#include "rules/flow/control.h"
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"
#include "rules/hazards/targets.h"

#define DEEP_ARRAYS "hipMalloc3DArray hipArray3DCreate hipMemcpy3D hipMemcpy3DAsync"
#define DEEP_RECORD "texture-filter"
#define FLAT_MEMORY                                                                                \
  "hipMallocArray hipArrayCreate hipMallocMipmappedArray hipGetMipmappedArrayLevel "               \
  "hipResourceTypePitch2D hipResourceTypeLinear"

static bool has_any(const Source *source, const char *words) {
  for (Str rest = str_from(words); rest.len;)
    if (source_first_use(source, str_cut(&rest, ' '))) return true;
  return false;
}

static bool is_linear(FlowSpan name, void *unused) {
  (void)unused;
  return is_toolkit_word(name, "hipFilterModeLinear HIP_TR_FILTER_MODE_LINEAR");
}

static bool may_name_deep_array(Str text) {
  return str_contains(text, STR("3D")) &&
         (str_contains(text, STR("3DArray")) || str_contains(text, STR("Array3D")) ||
          str_contains(text, STR("Memcpy3D")));
}

static void record(SummaryWriter *writer) {
  if (may_name_deep_array(writer->parsed->source->text))
    summary_record(writer, DECLARED_BY_RULE, STR(DEEP_RECORD), STR(""), 0);
}

/* Spares most files the reading of every helper that they call. */
static bool may_be_deep(FileModel *file) {
  return lookup_declared(file, STR(DEEP_RECORD)).len ||
         has_any(file->source, "tex3D tex2DLayered tex1DLayered") ||
         mapping_table_has_rows(file->options->mappings);
}

/* By the function that describes the texture, or else by all that the file does with textures. */
static bool is_deep(FlowSpan field) {
  const Source *source = field.file->source;
  FlowSpan body = flow_span(field, body_around(source, field.span.first));
  FlowSpan before = flow_span(field, (Span){body.span.first, field.span.first});
  FlowSpan deep = flow_find(before, is_toolkit_word, DEEP_ARRAYS);
  FlowSpan since =
      deep.file ? flow_span(field, (Span){flow_root(deep).span.end, field.span.first}) : body;
  if (flow_find(since, is_toolkit_word, FLAT_MEMORY).file) return false;
  return deep.file || flow_find(body, is_toolkit_word, DEEP_ARRAYS).file ||
         (has_any(source, "tex3D tex2DLayered tex1DLayered cudaMalloc3DArray hipMalloc3DArray") &&
          !has_any(source, "tex1D tex2D cudaMallocArray hipMallocArray"));
}

static void check(RuleContext *cx) {
  EACH_USE (use, cx->source, STR("filterMode")) {
    FlowSpan field = flow_start(cx, use, REACH_HEADERS);
    FlowSpan value = flow_span(field, assigned_value(cx->source, use));
    if (options_target_gpu(cx->options, "gfx90a") && is_member_access(cx->source, use) &&
        flow_is_live(field.file, use) && may_be_deep(cx->file) &&
        flow_origin(value, &(FlowTrace){FOLLOW_COPIES, is_linear, .asks_callers = true}).file &&
        is_deep(field))
      flow_report(value, "On gfx90a, HIP refuses to create a texture that filters a 3D or layered "
                         "array linearly. Sample points, and blend them in the kernel");
  }
}

const Rule rule_texture_filter = {
    .code = "texture-filter",
    .check = check,
    .add_to_summary = record,
    .trigger_words = "filterMode",
};
