#include "base/path.h"
#include "edits/insertion_points.h"
#include "model/spelled_types.h"
#include "rules/calls/launch_syntax.h"
#include "rules/warps/analysis/warp_uses.h"

static bool includes_hip(const RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (!cx->file->resolved[i] && is_hip_header(cx->file->summary->includes.items[i].ported))
      return true;
  return false;
}

static bool includes_runtime(const RuleContext *cx) {
  VEC_EACH (const SummaryInclude, include, &cx->file->summary->includes)
    if (str_is(include->ported, RUNTIME_HEADER)) return true;
  return false;
}

/* Without HIP's header, a later port would take the file for CUDA, and keep its warps at 32 lanes.
 */
static bool must_show_hip(RuleContext *cx) {
  return !includes_hip(cx) && warp_uses_of(cx)->is_hip && warp_uses_of(cx)->uses.len;
}

static void add_rename(RuleContext *cx, Finding *finding, Str now) {
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Replace with "), now));
  /* Only what differs is replaced, so that a fix for the whole name can override this one. */
  Range range = finding->range;
  for (; now.len && now.ptr[now.len - 1] == cx->source->text.ptr[range.end - 1]; now.len--)
    range.end--;
  fix_replace(cx->arena, fix, range, now);
  if (cx->file->kind == FILE_DEVICE_UNIT && !includes_runtime(cx))
    fix_require(cx->arena, fix, REQUIRES_RUNTIME, STR(RUNTIME_HEADER), 0);
  if (!must_show_hip(cx)) return;
  if (cx->header_style) /* whose header would meet a requirement, and leave no sign in the file */
    fix_insert(cx->arena, fix, placement_top(cx->placement),
               STR("#include <" RUNTIME_HEADER ">\n"));
  else
    fix_require(cx->arena, fix, REQUIRES_RUNTIME, STR(RUNTIME_HEADER), 0);
}

static void rename_uses(RuleContext *cx, Str old, Str now, Severity severity, const char *why) {
  EACH_USE (use, cx->source, old) {
    if (!is_toolkit_use(cx, use) || is_declaration(cx->file, use)) continue;
    claim(cx, use);
    Finding *finding = report(cx, severity, token_range(cx->source, use), "%.*s %s. Write %.*s",
                              STR_ARG(old), why, STR_ARG(now));
    finding->subject = token_text(cx->source, use);
    finding->is_deprecated = true;
    add_rename(cx, finding, now);
  }
}

static void check_coordinates(RuleContext *cx) {
#define AXES(Old, now)                                                                             \
  {STR_INIT("hip" Old "_x"), STR_INIT(now ".x")}, {STR_INIT("hip" Old "_y"), STR_INIT(now ".y")},  \
  {                                                                                                \
    STR_INIT("hip" Old "_z"), STR_INIT(now ".z")                                                   \
  }
  static const Str NAMES[][2] = {AXES("ThreadIdx", "threadIdx"), AXES("BlockIdx", "blockIdx"),
                                 AXES("BlockDim", "blockDim"), AXES("GridDim", "gridDim")};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    rename_uses(cx, NAMES[i][0], NAMES[i][1], SEVERITY_HINT, "is an old spelling");
}

/* Early HIPIFY also wrote it for the field of the device's properties. */
static void check_warp_size(RuleContext *cx) {
  if (!source_first_use(cx->source, STR("hipWarpSize")) ||
      lookup_declared(cx->file, STR("hipWarpSize")).len)
    return;
  EACH_USE (use, cx->source, STR("hipWarpSize")) {
    if (local_declaration_of(cx->file, use)) continue;
    Finding *finding = report_text(cx, SEVERITY_ERROR, token_range(cx->source, use),
                                   STR("hipWarpSize does not exist. Write warpSize"));
    finding->subject = STR("hipWarpSize");
    add_rename(cx, finding, STR("warpSize"));
  }
}

static bool directive_mentions(const Source *source, const Directive *directive, Str name) {
  for (TokenId at = directive->operands.first; at < directive->operands.end; at++)
    if (str_eq(token_text(source, at), name)) return true;
  return false;
}

static void check_platform(RuleContext *cx, Str old, Str now) {
  EACH_USE (use, cx->source, old) {
    const Directive *directive = source_directive_of(cx->source, use);
    if (!directive) continue;
    /* Code that names both spellings already serves old and new releases. */
    if (directive_mentions(cx->source, directive, now) ||
        (directive->kind == DIRECTIVE_DEFINE && source_first_use(cx->source, now)))
      continue;
    Finding *finding = report(
        cx, SEVERITY_WARNING, token_range(cx->source, use),
        "%s is not defined since ROCm 6.0, so a test of it is false. Write %s", old.ptr, now.ptr);
    finding->subject = old;
    fix_replace(cx->arena,
                add_safe_fix(cx, finding, str_concat(cx->arena, STR("Replace with "), now)),
                finding->range, now);
  }
}

static void check_launch_parameter(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("hipLaunchParm")) {
    TokenId open = source->tokens[use].parent;
    if (token_kind(source, open) != TOK_LPAREN || !is_toolkit_use(cx, use)) continue;
    SpanVec parameters = split_at_commas(cx->arena, source, span_inside(source, open));
    if (parameters.len == 0 || !span_has(parameters.items[0], use)) continue;
    Finding *finding =
        report_text(cx, SEVERITY_ERROR, token_range(source, use),
                    STR("Kernels no longer take a hipLaunchParm. Remove the parameter"));
    finding->subject = STR("hipLaunchParm");
    fix_delete_argument(cx->arena, add_safe_fix(cx, finding, STR("Remove the parameter")), source,
                        &parameters, 0);
  }
}

static bool names_kernel(RuleContext *cx, Span kernel) {
  TokenId last = strip_parentheses(cx->source, kernel).end - 1;
  TokenId less = template_start(cx->source, last);
  VisibleVec declarations =
      lookup_declared(cx->file, token_text(cx->source, less ? less - 1 : last));
  VEC_EACH (const Visible, seen, &declarations)
    if (str_contains(seen->declared->parameters, STR("hipLaunchParm"))) return true;
  return false;
}

/* Today's has six arguments, with an array where the old one has a number of bytes. */
static bool is_old_launch(RuleContext *cx, const Call *call) {
  const Source *source = cx->source;
  const Span *arguments = call->arguments.items;
  if (call->arguments.len < LAUNCH_ARGUMENTS) return false;
  /* The old one took the kernel by its name, and never a cast, a variable or a field. */
  Span kernel = arguments[0];
  bool is_cast = token_kind(source, kernel.first) == TOK_LPAREN &&
                 written_type(source, span_inside(source, kernel.first)).pointers;
  if (is_cast || span_is_empty(kernel) || is_member_access(source, span_last(kernel)) ||
      type_of(cx->file, kernel).name.len)
    return false;
  if (call->arguments.len > 6 || token_is(source, kernel.first, "HIP_KERNEL_NAME")) return true;
  return type_rank(type_of(cx->file, arguments[3])) &&
         (names_kernel(cx, kernel) || call->arguments.len == LAUNCH_ARGUMENTS ||
          token_kind(source, arguments[5].first) != TOK_NUMBER);
}

static void check_launches(RuleContext *cx) {
  EACH_USE (use, cx->source, STR("hipLaunchKernel")) {
    Call call = call_at(cx->arena, cx->source, use);
    if (!is_toolkit_use(cx, use) || is_declaration(cx->file, use) || !is_old_launch(cx, &call))
      continue;
    Finding *finding = report_text(
        cx, SEVERITY_ERROR, token_range(cx->source, use),
        STR("hipLaunchKernel now takes an array of arguments. Launch the kernel with <<<…>>>"));
    finding->subject = STR("hipLaunchKernel");
    claim(cx, use);
    Fix *fix = add_safe_fix(cx, finding, STR("Launch with <<<…>>>"));
    rewrite_as_chevrons(cx->arena, fix, cx->source, &call);
    fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), finding->range.start);
  }
}

static void check_dynamic_shared(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("HIP_DYNAMIC_SHARED")) {
    Call call = call_at(cx->arena, source, use);
    if (call.arguments.len != 2 || !is_toolkit_use(cx, use) || is_declaration(cx->file, use))
      continue;
    Span whole = call_span(source, &call);
    Finding *finding =
        report_text(cx, SEVERITY_HINT, token_range(source, use),
                    STR("HIP_DYNAMIC_SHARED is an old spelling of extern __shared__"));
    finding->is_deprecated = true;
    Range kept[] = {span_range(source, call.arguments.items[0]),
                    span_range(source, call.arguments.items[1])};
    Fix *fix = add_safe_fix(cx, finding, STR("Write extern __shared__"));
    fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), finding->range.start);
    fix_rewrite(cx->arena, fix, span_range(source, whole),
                is_followed_by(source, span_last(whole), TOK_SEMICOLON)
                    ? STR("extern __shared__ $0 $1[]")
                    : STR("extern __shared__ $0 $1[];"),
                kept, COUNT_OF(kept));
  }
}

/* Empty when `name` is no old path. */
static Str current_header(RuleContext *cx, Str name) {
  Str file = path_name(name), stem = str_slice(file, 0, str_find_last_char(file, '.') + 1);
  if (str_starts_with(name, STR("hip/hcc_detail/")) ||
      str_starts_with(name, STR("hip/nvcc_detail/")))
    return str_in(file, "hip_runtime_api.h hip_fp16.h hip_complex.h hip_vector_types.h "
                        "hip_cooperative_groups.h")
               ? str_concat(cx->arena, STR("hip/"), file)
               : STR(RUNTIME_HEADER);
  if (str_is(name, "hip/hip_hcc.h")) return STR("hip/hip_ext.h");
  if (str_in(name, "hip_runtime.h hip_runtime_api.h hip_fp16.h"))
    return str_concat(cx->arena, STR("hip/"), name);
  if (str_is(name, "hiprand_kernel.h")) return STR("hiprand/hiprand_kernel.h");
  if (str_in(name,
             "hipblas.h hipfft.h hiprand.h hipsparse.h hipsolver.h rocblas.h rocfft.h rocrand.h "
             "rocsparse.h rocsolver.h rccl.h"))
    return str_format(cx->arena, "%.*s/%.*s", (int)stem.len - 1, stem.ptr, STR_ARG(name));
  return STR("");
}

static void check_includes(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    Str name = cx->file->summary->includes.items[i].name;
    bool may_be_old = str_starts_with(name, STR("hip")) || str_starts_with(name, STR("r"));
    Str now = may_be_old && !cx->file->resolved[i] ? current_header(cx, name) : STR("");
    if (now.len == 0 || str_contains(cx->source->text, str_concat(cx->arena, now, STR(">"))))
      continue;
    Range range = token_range(cx->source, include_directive(cx->file, i)->operands.first);
    Finding *finding =
        report(cx, SEVERITY_ERROR, range, "%.*s is a path from before ROCm 6. Include %.*s",
               STR_ARG(name), STR_ARG(now));
    fix_replace(cx->arena, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), now)),
                (Range){range.start + 1, range.end - 1}, now);
  }
}

static void check(RuleContext *cx) {
  check_coordinates(cx);
  check_warp_size(cx);
  check_platform(cx, STR("__HIP_PLATFORM_HCC__"), STR("__HIP_PLATFORM_AMD__"));
  check_platform(cx, STR("__HIP_PLATFORM_NVCC__"), STR("__HIP_PLATFORM_NVIDIA__"));
  check_platform(cx, STR("__HCC__"), STR("__HIP_PLATFORM_AMD__"));
  check_launch_parameter(cx);
  check_launches(cx);
  check_dynamic_shared(cx);
  check_includes(cx);
}

const Rule rule_legacy_hip = {
    .code = "legacy-hip",
    .check = check,
    .trigger_stems = "hip hcc",
};
