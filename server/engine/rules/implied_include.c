#include "engine/placement.h"
#include "engine/rename.h"

/* Headers that CUDA's others bring along, and HIP's do not. */
#define IMPLIED "hip/hip_fp16.h hip/hip_bf16.h hip/hip_complex.h hip/hip_math_constants.h"

/* What nvcc's own first header gives every .cu file. */
static const struct {
  Str name, header;
} STANDARD[] = {
    {STR_INIT("assert"), STR_INIT("assert.h")}, {STR_INIT("memcpy"), STR_INIT("string.h")},
    {STR_INIT("memset"), STR_INIT("string.h")}, {STR_INIT("strlen"), STR_INIT("string.h")},
    {STR_INIT("strcmp"), STR_INIT("string.h")}, {STR_INIT("INT_MAX"), STR_INIT("limits.h")},
    {STR_INIT("time"), STR_INIT("time.h")},     {STR_INIT("clock"), STR_INIT("time.h")},
};

/* Thrust's headers include each other, and rocThrust's in another way. */
static const struct {
  const char *header, *names;
} THRUST[] = {
    {"sequence", "sequence"},
    {"sort", "sort sort_by_key stable_sort stable_sort_by_key is_sorted"},
    {"scan", "inclusive_scan exclusive_scan inclusive_scan_by_key exclusive_scan_by_key"},
    {"reduce", "reduce reduce_by_key"},
    {"transform_reduce", "transform_reduce"},
    {"extrema", "min_element max_element minmax_element"},
    {"count", "count count_if"},
    {"unique", "unique unique_by_key unique_copy"},
    {"remove", "remove remove_if remove_copy remove_copy_if"},
    {"binary_search", "lower_bound upper_bound binary_search"},
    {"gather", "gather gather_if"},
    {"scatter", "scatter scatter_if"},
    {"inner_product", "inner_product"},
    {"generate", "generate generate_n"},
    {"partition", "partition stable_partition"},
    {"adjacent_difference", "adjacent_difference"},
    {"host_vector", "host_vector"},
    {"execution_policy", "device host"},
    {"iterator/counting_iterator", "counting_iterator make_counting_iterator"},
    {"iterator/constant_iterator", "constant_iterator make_constant_iterator"},
    {"iterator/transform_iterator", "transform_iterator make_transform_iterator"},
    {"iterator/zip_iterator", "zip_iterator make_zip_iterator"},
};

static bool includes(const Outline *outline, Str header, Str other_name) {
  VEC_EACH (const OutlineInclude, include, &outline->includes)
    if (str_eq(include->ported, header) || str_eq(include->name, header) ||
        str_eq(include->name, other_name))
      return true;
  return false;
}

static bool is_included(const Context *cx, Str header, Str other_name) {
  VEC_EACH (const Included, file, &cx->included)
    if (includes(file->outline, header, other_name)) return true;
  return includes(cx->outline, header, other_name);
}

static void ask_for(Context *cx, TokenId use, Str header, const char *why) {
  Range range = token_range(cx->source, use);
  Finding *finding = report(cx, SEVERITY_INFORMATION, range, "%.*s needs %.*s, which %s",
                            STR_ARG(token_text(cx->source, use)), STR_ARG(header), why);
  fix_require(cx->arena, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), header)),
              REQUIRES_INCLUDE, header, range.start);
}

/* Another rule respells most of these with the functions that HIP has. */
static Str header_of(const Mapping *row) {
  bool is_respelt = row->hip.len == 0 && row->kind == MAPPING_FUNCTION &&
                    str_contains(row->cuda, STR("bfloat16"));
  return is_respelt ? STR("hip/hip_bf16.h") : row->header;
}

static void check_toolkit(Context *cx) {
  StrVec settled = {0};
  VEC_EACH (const CudaName, name, &cx->names) {
    const Mapping *row = name->row;
    Str header = header_of(row);
    /* `half` is also an ordinary word, and a plain header may count on whoever includes it. */
    if (!str_starts_with(header, STR("hip/")) || str_starts_with(header, STR("hip/hip_runtime")) ||
        !str_in(header, IMPLIED) || reading_side(&cx->reading, name->token)->is_disabled ||
        strvec_contains(&settled, header) || token_in_directive(cx->source, name->token) ||
        (!row_renames(row) && !str_starts_with(row->cuda, STR("__"))) ||
        (cx->kind == FILE_HEADER && !cx->outline->includes.len))
      continue;
    VEC_PUSH(cx->arena, &settled, header);
    /* The header would clash with a stand-in that the project declares for other compilers. */
    if (!is_included(cx, header, STR("")) && !facts_named(cx, row->cuda).len)
      ask_for(cx, name->token, header, "HIP's other headers do not bring along");
  }
}

static bool includes_thrust(const Outline *outline) {
  VEC_EACH (const OutlineInclude, include, &outline->includes)
    if (str_starts_with(include->name, STR("thrust/"))) return true;
  return false;
}

static void check_thrust(Context *cx) {
  const Source *source = cx->source;
  bool is_settled[COUNT_OF(THRUST)] = {0};
  if (!includes_thrust(cx->outline)) return;
  EACH_USE (use, source, STR("thrust")) {
    if (token_kind(source, use + 1) != TOK_SCOPE || token_in_directive(source, use)) continue;
    for (size_t i = 0; i < COUNT_OF(THRUST); i++) {
      if (is_settled[i] || !str_in(token_text(source, use + 2), THRUST[i].names)) continue;
      is_settled[i] = true;
      Str header = str_format(cx->arena, "thrust/%s.h", THRUST[i].header);
      if (!is_included(cx, header, STR("")))
        ask_for(cx, use + 2, header, "rocThrust's other headers may not bring along");
    }
  }
}

/* ROCm 6 happens to bring these; ROCm 7 trimmed its includes. */
static void check_standard(Context *cx) {
  const Source *source = cx->source;
  StrVec settled = {0};
  for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
    Str header = STANDARD[i].header;
    EACH_USE (use, source, STANDARD[i].name) {
      bool is_used = is_upper(STANDARD[i].name.ptr[0]) || token_kind(source, use + 1) == TOK_LPAREN;
      if (strvec_contains(&settled, header) || token_in_directive(source, use)) break;
      if (!is_used || reading_side(&cx->reading, use)->is_disabled || in_device_code(cx, use) ||
          !is_toolkit_use(cx, use) || qualifier_of(source, use))
        continue;
      VEC_PUSH(cx->arena, &settled, header);
      if (!is_included(cx, header, str_format(cx->arena, "c%.*s", (int)header.len - 2, header.ptr)))
        ask_for(cx, use, header, "nvcc includes by itself, and ROCm 7 does not");
    }
  }
}

static void check(Context *cx) {
  check_toolkit(cx);
  check_thrust(cx);
  if (cx->kind == FILE_DEVICE_UNIT && cx->names.len &&
      (cx->options->rocm.and_later || !targets_before(cx, VERSION(7, 0))))
    check_standard(cx);
}

const Rule rule_implied_include = {
    .code = "implied-include",
    .summary = "The file uses a header that CUDA brought along unasked.",
    .explanation =
        "`cublas_v2.h` includes CUDA's half, bfloat16 and complex headers, and nvcc includes\n"
        "`string.h` and a few more by itself. HIP's headers include less, and ROCm 7's less\n"
        "again. The fix adds the include.",
    .before = "#include <cublas_v2.h>\n"
              "__global__ void widen(float *out, const __nv_bfloat16 *in) { *out = "
              "__bfloat162float(*in); }\n",
    .after = "#include <hip/hip_bf16.h>\n",
    .check = check,
};
