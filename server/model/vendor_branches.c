#include "model/vendor_branches.h"

#include "support/pieces.h"
#include "syntax/evaluate.h"

#define AMD_PLATFORM "__HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HCC__"
#define NVIDIA_PLATFORM "__HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__"
#define HIP_COMPILER "__HIPCC__ __HIP__"
#define CUDA_COMPILER "__CUDACC__ __NVCC__ __CUDA__ __CUDA_ARCH__"

bool looks_like_hip(Str name) {
  static const Str PREFIXES[] = {
      STR_INIT("HIP_"),      STR_INIT("__hip_"),    STR_INIT("__builtin_amdgcn_"),
      STR_INIT("hipblas"),   STR_INIT("HIPBLAS"),   STR_INIT("hipfft"),
      STR_INIT("HIPFFT"),    STR_INIT("hiprand"),   STR_INIT("HIPRAND"),
      STR_INIT("hipsparse"), STR_INIT("HIPSPARSE"), STR_INIT("hipsolver"),
      STR_INIT("HIPSOLVER"), STR_INIT("hiprtc"),    STR_INIT("HIPRTC"),
      STR_INIT("hipcub"),    STR_INIT("hipls_"),    STR_INIT("hip_bfloat"),
      STR_INIT("rocblas"),   STR_INIT("rocsparse"), STR_INIT("rocsolver"),
      STR_INIT("rocprim"),   STR_INIT("rocwmma"),   STR_INIT("roctx"),
      STR_INIT("miopen"),    STR_INIT("__ockl_"),   STR_INIT("__lane_id"),
      STR_INIT("ihip"),      STR_INIT("__hipls")};
  /* The second and third bytes of those. */
  if (name.len < 4 || !str_in(str_slice(name, 1, 3), "ip IP _h _b _o _l oc io hi")) return false;
  if (str_starts_with(name, STR("hip")) && is_upper(name.ptr[3])) return true;
  for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
    if (name.ptr[0] == PREFIXES[i].ptr[0] && str_starts_with(name, PREFIXES[i])) return true;
  return false;
}

bool is_hip_header(Str name) {
  return str_starts_with(name, STR("hip/")) || str_starts_with(name, STR("rccl")) ||
         looks_like_hip(name);
}

/* Whether any of `words` is between the underscores of `name`. */
static bool has_word(Str name, const char *words) {
  while (name.len) {
    Str word = str_cut(&name, '_');
    if (word.len && str_in(word, words)) return true;
  }
  return false;
}

/* AMD also names processors, OpenGL's extensions and an ordering of sparse matrices. */
static bool names_amd_gpu(Str macro) {
  if (!has_word(macro, "AMD") || str_starts_with(macro, STR("GL_"))) return false;
  return str_ends_with(macro, STR("AMD")) || str_ends_with(macro, STR("AMD__")) ||
         has_word(macro,
                  "GPU GPUS DEVICE PLATFORM TARGET VENDOR BACKEND BUILD ENABLED ARCH WAVE WAVE32 "
                  "WAVE64 WAVEFRONT MFMA WMMA MMA GCN CDNA RDNA");
}

static bool names_hip(Str macro) {
  return (has_word(macro, "HIP HIPCC ROCM AMDGPU AMDGCN HCC HIPBLAS") || names_amd_gpu(macro)) &&
         !has_word(macro, "NO NOT DISABLE DISABLED WITHOUT");
}

/* USE_ROCM, MYLIB_WITH_HIP, HIP_ENABLED: by convention, what a project's AMD build defines. */
static bool is_project_switch(Str macro) {
  size_t gap = str_find_last_char(macro, '_');
  if (gap == STR_NPOS || !names_hip(macro)) return false;
  Str last = str_skip(macro, gap + 1), head = str_slice(macro, 0, gap);
  Str before = str_skip(head, str_find_last_char(head, '_') + 1);
  return (str_in(last, "HIP ROCM") && str_in(before, "USE WITH HAVE HAS ENABLE BUILD BACKEND")) ||
         (str_in(before, "HIP ROCM") && str_in(last, "ENABLED BUILD BACKEND"));
}

/* TARGET_AMD holds on every AMD GPU; AMD_MFMA_AVAILABLE does not. */
static bool names_whole_platform(Str macro) {
  size_t gap = str_find_last_char(macro, '_');
  return gap == str_find_char(macro, '_') || names_hip(str_skip(macro, gap + 1));
}

/* How much is taken for granted of a build. */
typedef enum {
  TRUST_PLATFORM, /* the macros that HIP's headers define for the vendor */
  TRUST_SWITCHES, /* and that the project's own switch is on for AMD */
  TRUST_COMPILER, /* and that no host compiler reads this #if */
} Trust;

typedef struct {
  const Options *options;
  bool is_amd;
  Trust trust;
} Build;

static Value build_defines(void *self, Str name) {
  const Build *build = self;
  if (str_in(name, AMD_PLATFORM)) return value_known(build->is_amd);
  if (str_in(name, NVIDIA_PLATFORM)) return build->is_amd ? value_known(0) : (Value){0};
  if (!build->is_amd && str_in(name, "__AMDGCN__ __AMDGPU__")) return value_known(0);
  if (build->is_amd && str_in(name, CUDA_COMPILER)) return value_known(0);
  if (build->trust == TRUST_COMPILER) {
    if (str_in(name, HIP_COMPILER)) return value_known(build->is_amd);
    if (str_in(name, CUDA_COMPILER)) return value_known(1);
  }
  Str value;
  if (is_project_switch(name) && options_define(build->options, name, &value))
    return value_known(build->is_amd && !str_is(value, "0"));
  if (build->trust >= TRUST_SWITCHES && is_project_switch(name)) return value_known(build->is_amd);
  if (build->trust == TRUST_COMPILER && names_hip(name) && name.ptr[0] != '_' &&
      !str_starts_with(name, STR("HIP_")) && !has_word(name, "H"))
    return build->is_amd && !names_whole_platform(name) ? (Value){0} : value_known(build->is_amd);
  return (Value){0};
}

static Value build_value(void *self, const Source *source, TokenId name) {
  Str text = token_text(source, name);
  Value defined = build_defines(self, text);
  return value_is_true(defined) && str_is(text, "__CUDA_ARCH__") ? (Value){0} : defined;
}

static Value taken(const Source *source, uint32_t branch, Build build) {
  return evaluate_branch_taken(source, branch, &(World){&build, build_value, build_defines});
}

static const Directive *branch_directive(const Source *source, uint32_t branch) {
  return &source->directives.items[source->branches.items[branch].directive];
}

static TokenId find_in_condition(const Source *source, uint32_t branch, bool (*matches)(Str)) {
  Span condition = branch_directive(source, branch)->operands;
  for (TokenId id = condition.first; id < condition.end; id++)
    if (token_kind(source, id) == TOK_NAME && matches(token_text(source, id))) return id;
  return 0;
}

bool branch_mentions_hip(const Source *source, uint32_t branch) {
  return find_in_condition(source, branch, names_hip) != 0;
}

static bool span_uses_hip(const Source *source, Span span) {
  for (TokenId id = span.first; id < span.end; id++) {
    Str text = token_text(source, id);
    if (token_kind(source, id) == TOK_NAME && looks_like_hip(text)) return true;
    if (token_kind(source, id) == TOK_HEADER_NAME && is_hip_header(str_skip(text, 1))) return true;
  }
  return false;
}

static bool is_device_only(const Function *function) {
  return function && runs_only_on_device(function->flags);
}

bool holds_only_device_functions(const Source *source, uint32_t first_branch) {
  bool holds_any = false;
  for (uint32_t branch = first_branch; branch;
       branch = source->branches.items[branch].next_branch) {
    Span code = branch_code(source, branch);
    for (TokenId at = code.first; at < code.end; at++) {
      const Function *function = source_function_of(source, at);
      if (!function && token_kind(source, at) == TOK_SEMICOLON) continue;
      if (!is_device_only(function)) return false;
      holds_any = true;
      at = function->tokens.end - 1;
    }
  }
  return holds_any;
}

/* The other branches of a test for the HIP compiler are NVIDIA's, unless they may be host code. */
static bool separates_vendors(const Source *source, uint32_t first_branch, const Options *options) {
  TokenId first = branch_directive(source, first_branch)->next_code;
  const Function *function = source_function_of(source, first);
  if (is_device_only(function) && function->body && function->body < first) return true;
  if (holds_only_device_functions(source, first_branch)) return true;
  for (uint32_t branch = first_branch; branch; branch = source->branches.items[branch].next_branch)
    if (!value_is_false(taken(source, branch, (Build){options, true, TRUST_COMPILER})) &&
        (span_uses_hip(source, branch_code(source, branch)) ||
         span_uses_hip(source, branch_directives(source, branch))))
      return true;
  return false;
}

static void judge_vendor_test(const Source *source, uint32_t first_branch, const Options *options,
                              VendorBranch *vendor_branches) {
  Trust trust = separates_vendors(source, first_branch, options) ? TRUST_COMPILER : TRUST_SWITCHES;
  TokenId project_switch = 0;
  for (uint32_t branch = first_branch; branch;
       branch = source->branches.items[branch].next_branch) {
    if (!project_switch) project_switch = find_in_condition(source, branch, is_project_switch);
    Value on_amd = taken(source, branch, (Build){options, true, trust});
    Value on_nvidia = taken(source, branch, (Build){options, false, trust});
    Value surely_on_amd = taken(source, branch, (Build){options, true, TRUST_PLATFORM});
    VendorBranch *vendor_branch = &vendor_branches[branch];
    vendor_branch->is_for_nvidia = value_is_false(on_amd) && !value_is_false(on_nvidia);
    vendor_branch->is_for_amd = value_is_false(on_nvidia) && !value_is_false(on_amd);
    vendor_branch->is_conditional = !value_is_true(surely_on_amd);
    /* The project's own HIP layer, when a -D has switched it off, is left alone too. */
    vendor_branch->is_for_nvidia |= project_switch && value_is_false(surely_on_amd);
    if (vendor_branch->is_for_nvidia && !value_is_false(surely_on_amd))
      vendor_branch->project_switch = project_switch;
  }
}

static bool is_support_guard(Str name) { return str_starts_with(name, STR(SUPPORT_GUARD_PREFIX)); }

static void judge(const Source *source, uint32_t first_branch, const Options *options,
                  VendorBranch *vendor_branches) {
  bool mentions_hip = false;
  for (uint32_t branch = first_branch; branch;
       branch = source->branches.items[branch].next_branch) {
    const Directive *directive = branch_directive(source, branch);
    bool is_number = directive->operands.end == directive->operands.first + 1 &&
                     token_kind(source, directive->operands.first) == TOK_NUMBER;
    vendor_branches[branch].is_disabled =
        is_number && token_is(source, directive->operands.first, "0");
    vendor_branches[branch].is_generated = find_in_condition(source, branch, is_support_guard) != 0;
    vendor_branches[branch].is_conditional = !source->branches.items[branch].is_include_guard;
    mentions_hip |= vendor_branches[branch].is_conditional && branch_mentions_hip(source, branch);
  }
  if (mentions_hip) judge_vendor_test(source, first_branch, options, vendor_branches);
}

const VendorBranch *vendor_branches_find(Arena *arena, const Source *source,
                                         const Options *options) {
  VendorBranch *vendor_branches = ARENA_ARRAY(arena, VendorBranch, source->branches.len);
  for (uint32_t i = 1; i < source->branches.len; i++) {
    const Branch *branch = &source->branches.items[i];
    const VendorBranch *outer = &vendor_branches[branch->parent];
    VendorBranch *vendor_branch = &vendor_branches[i];
    if (branch->first_branch == i && !outer->is_for_nvidia)
      judge(source, i, options, vendor_branches);
    vendor_branch->is_for_nvidia |= outer->is_for_nvidia;
    vendor_branch->is_for_amd |= outer->is_for_amd;
    vendor_branch->is_generated |= outer->is_generated;
    vendor_branch->is_disabled |= outer->is_disabled;
    vendor_branch->is_conditional =
        (vendor_branch->is_conditional && !vendor_branch->is_generated) || outer->is_conditional;
  }
  return vendor_branches;
}
