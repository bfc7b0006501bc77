#include "mappings/lists/nvcc_functions.h"
#include "mappings/lists/standard_names.h"
#include "mappings/lists/thrust_headers.h"
#include "rules/conditionals/nvcc_macros.h"
#include "rules/rename_fix.h"

/* Headers that CUDA's other headers include, and HIP's do not. */
#define IMPLIED "hip/hip_fp16.h hip/hip_bf16.h hip/hip_complex.h hip/hip_math_constants.h"

#define FROM_NVCC "nvcc includes implicitly, but ROCm 7 does not"

/* A header that the file needs, from its first use to its last. */
typedef struct {
  Str header;
  const char *why;
  TokenId first, last;
} Need;

typedef VEC(Need) NeedVec;

static void add_need(RuleContext *cx, NeedVec *needs, TokenId use, Str header, const char *why) {
  const Token *tokens = cx->source->tokens;
  VEC_EACH (Need, need, needs) {
    if (!str_eq(need->header, header)) continue;
    if (tokens[use].start < tokens[need->first].start) need->first = use;
    if (tokens[use].start > tokens[need->last].start) need->last = use;
    return;
  }
  VEC_PUSH(cx->arena, needs, (Need){header, why, use, use});
}

static void add_use(RuleContext *cx, NeedVec *needs, TokenId use, Str header, const char *why) {
  if (!token_in_directive(cx->source, use) &&
      !vendor_branch_of(&cx->file->parsed, use)->is_disabled)
    add_need(cx, needs, use, header, why);
}

/* <cstring> counts for <string.h>, but <cmath> keeps isnan and the like in the namespace std. */
static bool brings(const RuleContext *cx, const SummaryInclude *include, Str header) {
  if (str_is(include->name, "cmath") && !uses_namespace(cx->file, STR("std"))) return false;
  return str_eq(include->ported, header) || str_eq(include->name, header) ||
         (str_starts_with(include->name, STR("c")) &&
          str_eq(str_skip(include->name, 1), str_slice(header, 0, header.len - 2)));
}

/* In a branch that a port keeps AMD out of, it serves that branch alone. */
static bool serves(RuleContext *cx, size_t include, const Need *need) {
  uint32_t branch = include_directive(cx->file, include)->branch;
  return range_contains(
             cx->source->branches.items[branch].range,
             (Range){cx->source->tokens[need->first].start, cx->source->tokens[need->last].end}) ||
         !is_for_old_cuda(cx, branch);
}

static bool is_included(RuleContext *cx, const Need *need) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (brings(cx, &cx->file->summary->includes.items[i], need->header) && serves(cx, i, need))
      return true;
  VEC_EACH (const Included, file, &cx->file->included)
    VEC_EACH (const SummaryInclude, include, &file->summary->includes)
      if (brings(cx, include, need->header)) return true;
  return false;
}

static void ask_for(RuleContext *cx, const Need *need) {
  const Source *source = cx->source;
  Range range = token_range(source, need->first);
  Finding *finding =
      report(cx, SEVERITY_INFORMATION, range, "%.*s needs %.*s, which %s",
             STR_ARG(token_text(source, need->first)), STR_ARG(need->header), need->why);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), need->header));
  fix_require(cx->arena, fix, REQUIRES_INCLUDE, need->header, range.start);
  fix_require(cx->arena, fix, REQUIRES_INCLUDE, need->header, source->tokens[need->last].start);
}

/* Another rule respells most of these with the functions that HIP has. */
static Str header_of(const Mapping *row) {
  bool is_respelt = row->hip.len == 0 && row->kind == MAPPING_FUNCTION &&
                    str_contains(row->cuda, STR("bfloat16"));
  return is_respelt ? STR("hip/hip_bf16.h") : row->header;
}

static void find_toolkit(RuleContext *cx, NeedVec *needs) {
  /* A plain header may count on whoever includes it. */
  if (cx->file->kind == FILE_HEADER && !cx->file->summary->includes.len) return;
  StrVec clashing = {0};
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    Str header = header_of(row);
    /* `half` is also an ordinary word. */
    if (!str_starts_with(header, STR("hip/")) || str_starts_with(header, STR("hip/hip_runtime")) ||
        !str_in(header, IMPLIED) || (!row_renames(row) && !str_starts_with(row->cuda, STR("__"))) ||
        strvec_contains(&clashing, header))
      continue;
    /* The header would clash with a stand-in that the project declares for other compilers. */
    if (lookup_declared(cx->file, row->cuda).len)
      VEC_PUSH(cx->arena, &clashing, header);
    else
      add_use(cx, needs, name->token, header, "HIP's other headers do not include");
  }
}

static bool includes_thrust(const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (str_starts_with(include->name, STR("thrust/"))) return true;
  return false;
}

static void find_thrust(RuleContext *cx, NeedVec *needs) {
  const Source *source = cx->source;
  if (!includes_thrust(cx->file->summary)) return;
  EACH_USE (use, source, STR("thrust")) {
    TokenId name = name_after_scope(source, use);
    if (!name || parsed_file_is_off_limits(&cx->file->parsed, source->tokens[use].start)) continue;
    for (size_t i = 0; i < COUNT_OF(THRUST_HEADERS); i++)
      if (str_in(token_text(source, name), THRUST_HEADERS[i].names))
        add_use(cx, needs, name, str_format(cx->arena, "thrust/%s.h", THRUST_HEADERS[i].header),
                "rocThrust's other headers may not include");
  }
}

/* HIP's runtime header declares a few of these for device code alone. */
static bool has_device_version(RuleContext *cx, TokenId use) {
  return in_device_code(cx->file, use) && !token_is(cx->source, use, "assert");
}

/* `int index(0);` reads like a call. */
static bool follows_type(const Source *source, TokenId name) {
  return token_keyword(source, name - 1) == KW_BUILTIN_TYPE ||
         (token_is_identifier(source, name - 1) && !token_in_directive(source, name) &&
          !is_all_capitals(token_text(source, name - 1)));
}

static void find_standard_name(RuleContext *cx, NeedVec *needs, Str name, Str header) {
  const Source *source = cx->source;
  /* ROCm 6 happens to bring all but <math.h>; ROCm 7 trimmed its includes. */
  if (!options_may_target(cx->options, VERSION(7, 0)) && !str_is(header, "math.h")) return;
  EACH_USE (use, source, name) {
    bool is_used = is_upper(name.ptr[0]) || is_called(source, use);
    if (!is_used || qualifier_of(source, use) || has_device_version(cx, use) ||
        !is_toolkit_use(cx, use) || is_declaration(cx->file, use) || follows_type(source, use))
      continue;
    const Directive *macro = source_directive_of(source, use);
    if (!macro)
      add_use(cx, needs, use, header, FROM_NVCC);
    else if (macro->kind == DIRECTIVE_DEFINE && span_has(macro->body, use) &&
             !vendor_branch_of(&cx->file->parsed, use)->is_disabled)
      add_need(cx, needs, use, header, FROM_NVCC);
  }
}

static void find_standard(RuleContext *cx, NeedVec *needs) {
  for (size_t i = 0; i < COUNT_OF(STANDARD_NAMES); i++)
    find_standard_name(cx, needs, STANDARD_NAMES[i].name, STANDARD_NAMES[i].header);
  for (size_t i = 0; i < COUNT_OF(NVCC_FUNCTIONS); i++)
    find_standard_name(cx, needs, NVCC_FUNCTIONS[i].name, NVCC_FUNCTIONS[i].header);
}

/* Whether nvcc compiles the file, by its name or by its kernels and device functions. */
static bool is_for_nvcc(const RuleContext *cx) {
  return cx->file->kind == FILE_DEVICE_UNIT || cx->file->kind == FILE_DEVICE_HEADER ||
         parsed_file_first_device_syntax(&cx->file->parsed);
}

static bool brings_float_limits(const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (str_starts_with(include->name, STR("cub/")) ||
        str_is(include->name, "cooperative_groups.h"))
      return true;
  return false;
}

static void find_float_limits(RuleContext *cx, NeedVec *needs) {
  static const Str NAMES[] = {STR_INIT("FLT_MAX"), STR_INIT("FLT_MIN"), STR_INIT("FLT_EPSILON"),
                              STR_INIT("DBL_MAX"), STR_INIT("DBL_MIN"), STR_INIT("DBL_EPSILON")};
  bool is_brought = brings_float_limits(cx->file->summary);
  VEC_EACH (const Included, file, &cx->file->included)
    is_brought |= brings_float_limits(file->summary);
  for (size_t i = 0; is_brought && i < COUNT_OF(NAMES); i++)
    EACH_USE (use, cx->source, NAMES[i])
      if (is_toolkit_use(cx, use))
        add_use(cx, needs, use, STR("float.h"), "CUDA's libraries include, but ROCm's do not");
}

static void check(RuleContext *cx) {
  NeedVec needs = {0};
  find_toolkit(cx, &needs);
  find_thrust(cx, &needs);
  find_float_limits(cx, &needs);
  if (is_for_nvcc(cx)) find_standard(cx, &needs);
  VEC_EACH (const Need, need, &needs)
    if (!is_included(cx, need)) ask_for(cx, need);
}

const Rule rule_implied_include = {
    .code = "implied-include",
    .check = check,
};
