#include "rules/device_library/replacement_call.h"

#define DIRECTED "_rz _rd _ru"
#define DPX_TYPES "_s32 _u32 _s16x2 _u16x2"
#define DPX_RELU_TYPES "_s32_relu _s16x2_relu"

/* Each of `stems` with each of `endings` is an intrinsic: __NAME becomes hipls_NAME. */
typedef struct {
  const char *stems, *endings, *piece;
  const char *flaw;  /* of HIP's own function; NULL when HIP has none */
  const char *check; /* NULL when the meaning is the same */
} Family;

static const Family FAMILIES[] = {
    {"vabs vabsss vneg vnegss vadd vaddss vaddus vsub vsubss vsubus vabsdiffs vabsdiffu vsads "
     "vsadu "
     "vavgs vavgu vhaddu vmins vminu vmaxs vmaxu vseteq vsetne vsetlts vsetltu vsetles vsetleu "
     "vsetgts vsetgtu vsetges vsetgeu vcmpeq vcmpne vcmplts vcmpltu vcmples vcmpleu vcmpgts "
     "vcmpgtu "
     "vcmpges vcmpgeu",
     "2 4", "simd_intrinsics"},
    {"vimax3 vimin3 viaddmax viaddmin vibmax vibmin", DPX_TYPES, "dpx_intrinsics"},
    {"vimax3 vimin3 viaddmax viaddmin vimax vimin", DPX_RELU_TYPES, "dpx_intrinsics"},
    {"dp", "4a 2a_lo 2a_hi", "dot_intrinsics"},
    {"fadd fsub fmul fdiv frcp fsqrt dadd dsub dmul ddiv drcp dsqrt", DIRECTED,
     "rounding_intrinsics"},
    {"fmaf fmaf_ieee fma", DIRECTED, "rounding_fma_intrinsics"},
    {"fmaf_ieee", "_rn", "nearest_intrinsics"},
    {"fadd fsub fmul dadd dsub dmul", "_rn", "nearest_intrinsics",
     "can be fused into a multiply-add, which CUDA's never is"},
    {"fsqrt frsqrt", "_rn", "nearest_intrinsics",
     "is an approximation, and CUDA's is rounded correctly"},
    {"cvta_", "generic_to_shared shared_to_generic generic_to_global global_to_generic",
     "address_intrinsics"},
    {"nano", "sleep", "nanosleep", NULL,
     "the whole wave sleeps, for a time that follows the clock rate"},
};

static const Family *family_of(Str name) {
  if (name.ptr[name.len - 1] == '_') return NULL; /* __device__ and the like */
  for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
    for (Str endings = str_from(FAMILIES[i].endings); endings.len;) {
      Str ending = str_cut(&endings, ' ');
      if (str_ends_with(name, ending) &&
          str_in(str_slice(name, 0, name.len - ending.len), FAMILIES[i].stems))
        return &FAMILIES[i];
    }
  return NULL;
}

static void report_use(RuleContext *cx, TokenId use, const Family *family) {
  Range range = token_range(cx->source, use);
  Str name = token_text(cx->source, use);
  Str ported = str_concat(cx->arena, STR("hipls_"), str_skip(name, 2));
  Finding *finding =
      family->flaw
          ? report(cx, SEVERITY_WARNING, range, "HIP's %.*s %s", STR_ARG(name), family->flaw)
          : report(cx, SEVERITY_ERROR, range, "HIP has no %.*s", STR_ARG(name));
  finding->subject = name;
  Str title = str_format(cx->arena, "Replace with %s, and bring it along", ported.ptr);
  Fix *fix = family->check ? add_review_fix(cx, finding, title, str_from(family->check))
                           : add_safe_fix(cx, finding, title);
  fix_replace(cx->arena, fix, range, ported);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(family->piece), range.start);
  claim(cx, use);
}

static bool is_tested(const Source *source, TokenId use) {
  const Directive *directive = source_directive_of(source, use);
  return directive && directive->kind != DIRECTIVE_DEFINE;
}

/* A float holds every half, and rounding twice in one direction is as good as once. */
static Str by_way_of_float(Arena *arena, Str name) {
  if (name.len < 12 || !str_contains(name, STR("half"))) return STR("");
  Str rest = str_slice(name, 2, name.len - 3), rounding = str_skip(name, name.len - 3);
  Str from = str_cut(&rest, '2'), to = rest;
  if (str_is(from, "half") && str_in(to, "int uint ll ull") && str_in(rounding, "_rn _rd _ru"))
    return str_format(arena, "__float2%.*s%.*s(__half2float($0))", STR_ARG(to), STR_ARG(rounding));
  if (str_is(to, "half") && str_in(from, "int uint ll ull") && str_in(rounding, DIRECTED))
    return str_format(arena, "__float2half%.*s(__%.*s2float%.*s($0))", STR_ARG(rounding),
                      STR_ARG(from), STR_ARG(rounding));
  return STR("");
}

/* The functions of float are for the device alone; in host code, api-behaviour warns. */
static void check_half_conversion(RuleContext *cx, const Symbol *symbol) {
  Str pattern = by_way_of_float(cx->arena, symbol->name);
  for (TokenId use = pattern.len ? symbol->first_use : 0; use; use = cx->source->tokens[use].link) {
    Call call = call_at(cx->arena, cx->source, use);
    if (call.arguments.len != 1 || !runs_only_on_device(flags_around(cx->file, use)) ||
        !is_toolkit_use(cx, use))
      continue;
    replace_call(cx, use, &(ReplacementCall){symbol->name, pattern.ptr},
                 "does not round in HIP as its name says")
        ->severity = SEVERITY_WARNING;
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    Str name = symbol->name;
    if (name.len < 6 || !str_starts_with(name, STR("__"))) continue;
    check_half_conversion(cx, symbol);
    if (str_find_char(STR("vdfcn"), name.ptr[2]) == STR_NPOS) continue;
    const Family *family = family_of(str_skip(name, 2));
    for (TokenId use = family ? symbol->first_use : 0; use; use = source->tokens[use].link)
      if (!is_tested(source, use) && is_toolkit_use(cx, use)) report_use(cx, use, family);
  }
}

const Rule rule_math_intrinsic = {
    .code = "math-intrinsic",
    .check = check,
};
