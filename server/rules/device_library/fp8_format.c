#include "mappings/gpus.h"
#include "rules/support_use.h"
#include "support/pieces.h"

#define PIECE STR("software_fp8")
/* hip_fp8.h, and the headers of ROCm that include it. */
#define FP8_HEADERS                                                                                \
  "hip/hip_fp8.h hip/hip_fp6.h hip/hip_fp4.h hipblaslt/hipblaslt.h hipsparselt/hipsparselt.h"

/* A type or an enumerator of one of CUDA's two formats, as either API spells it. */
static bool names_format(Str name) {
  if (name.len < 9 || name.ptr[1] != '_' || !is_digit(name.ptr[name.len - 1])) return false;
  return str_in(name, "__NV_E4M3 __NV_E5M2 __HIP_E4M3 __HIP_E5M2") ||
         ((str_starts_with(name, STR("__nv_fp8")) || str_starts_with(name, STR("__hip_fp8"))) &&
          (str_ends_with(name, STR("_e4m3")) || str_ends_with(name, STR("_e5m2"))));
}

static bool is_in_device_body(RuleContext *cx, TokenId use) {
  const Function *function = source_function_of(cx->source, use);
  return function && function->body && use > function->body && in_device_code(cx->file, use);
}

static bool has_fp8_header(const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (include->ported.len && str_in(include->ported, FP8_HEADERS)) return true;
  return false;
}

/* The support code must be the first to include hip_fp8.h. */
static uint32_t first_way_to_header(RuleContext *cx, uint32_t latest) {
  const FileSummary *summary = cx->file->summary;
  size_t first = summary->includes.len;
  for (size_t i = first; i-- > 0;)
    if (summary->includes.items[i].ported.len &&
        str_in(summary->includes.items[i].ported, FP8_HEADERS))
      first = i;
  VEC_EACH (const Included, included, &cx->file->included)
    if (included->through < first && has_fp8_header(included->summary) &&
        !map_get(&included->summary->declarations, support_guard(cx->arena, PIECE)))
      first = included->through;
  uint32_t start =
      first < summary->includes.len ? include_directive(cx->file, first)->range.start : latest;
  return start < latest ? start : latest;
}

static Str gpu_with_other_formats(const Options *options) {
  VEC_EACH (const Str, gpu, &options->gpus)
    if (gpu_of(*gpu)->fp8 == FP8_FNUZ) return *gpu;
  return STR("");
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  TokenId first = 0, shown = 0;
  VEC_EACH (const Symbol, symbol, &source->symbols)
    for (TokenId use = names_format(symbol->name) ? symbol->first_use : 0; use;
         use = source->tokens[use].link) {
      if (!is_toolkit_name(cx->file, use) || vendor_branch_of(&cx->file->parsed, use)->is_disabled)
        continue;
      if (!first || source->tokens[use].start < source->tokens[first].start) first = use;
      if ((!shown || use < shown) && is_in_device_body(cx, use)) shown = use;
    }
  if (!first || cx->file->kind == FILE_HOST_UNIT) return;
  uint32_t needed_at = first_way_to_header(cx, source->tokens[first].start);
  if (has_support(cx, PIECE, needed_at)) return;
  /* A build may name other GPUs than the port did, and the fix changes nothing on the rest. */
  Str gpu = gpu_with_other_formats(cx->options);
  Finding *finding =
      report(cx, gpu.len ? SEVERITY_WARNING : SEVERITY_INFORMATION,
             token_range(source, shown ? shown : first),
             "On %.*s, HIP's conversions trap on CUDA's FP8 formats. Add the support "
             "code that makes them work in software",
             STR_ARG(gpu.len ? gpu : STR("gfx942")));
  add_support_fix(cx, finding, STR("Convert in software on that GPU"), PIECE, needed_at);
}

const Rule rule_fp8_format = {
    .code = "fp8-format",
    .check = check,
};
