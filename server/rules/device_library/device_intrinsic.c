#include "rules/device_library/replacement_call.h"

#define UNFUSED "the compiler may now fuse this with a neighbouring operation"
#define FROM_BFLOAT16(to) {STR_INIT("__bfloat162" to), "__float2" to "(__bfloat162float($0))"}
#define DEVICE_SCOPE(name) {STR_INIT(name "_block"), name}

static const ReplacementCall REPLACEMENTS[] = {
    {STR_INIT("__ldca"), "hipls_load", "cache_hints"},
    {STR_INIT("__ldcs"), "hipls_load", "cache_hints"},
    {STR_INIT("__ldlu"), "hipls_load", "cache_hints"},
    {STR_INIT("__stcs"), "hipls_store", "cache_hints"},
    {STR_INIT("__stwb"), "hipls_store", "cache_hints"},
    {STR_INIT("__ldcg"), "hipls_ldcg", "coherent_access"},
    {STR_INIT("__ldcv"), "hipls_ldcv", "coherent_access"},
    {STR_INIT("__stcg"), "hipls_stcg", "coherent_access"},
    {STR_INIT("__stwt"), "hipls_stwt", "coherent_access"},
    {STR_INIT("__isShared"), "hipls_is_shared", "address_spaces"},
    {STR_INIT("__isLocal"), "hipls_is_local", "address_spaces"},
    {STR_INIT("__isGlobal"), "hipls_is_global", "address_spaces"},
    {STR_INIT("__pipeline_memcpy_async"), "hipls_pipeline_memcpy_async", "pipeline_copy"},
    {STR_INIT("__pipeline_commit"), "hipls_pipeline_commit", "pipeline_copy"},
    {STR_INIT("__pipeline_wait_prior"), "hipls_pipeline_wait_prior", "pipeline_copy"},

    {STR_INIT("__trap"), "__builtin_trap"},
    {STR_INIT("__brkpt"), "__builtin_debugtrap"},
    {STR_INIT("syncthreads_and"), "__syncthreads_and"},
    {STR_INIT("syncthreads_or"), "__syncthreads_or"},
    {STR_INIT("syncthreads_count"), "__syncthreads_count"},
    {STR_INIT("__fmaf_ieee_rn"), "fmaf"},
    {STR_INIT("__tanhf"), "tanhf"},
    {STR_INIT("umin"), "hipls_umin", "integer_min_max"},
    {STR_INIT("umax"), "hipls_umax", "integer_min_max"},
    {STR_INIT("llmin"), "hipls_llmin", "integer_min_max"},
    {STR_INIT("llmax"), "hipls_llmax", "integer_min_max"},
    {STR_INIT("ullmin"), "hipls_ullmin", "integer_min_max"},
    {STR_INIT("ullmax"), "hipls_ullmax", "integer_min_max"},

    DEVICE_SCOPE("atomicAdd"),
    DEVICE_SCOPE("atomicSub"),
    DEVICE_SCOPE("atomicExch"),
    DEVICE_SCOPE("atomicMin"),
    DEVICE_SCOPE("atomicMax"),
    DEVICE_SCOPE("atomicInc"),
    DEVICE_SCOPE("atomicDec"),
    DEVICE_SCOPE("atomicCAS"),
    DEVICE_SCOPE("atomicAnd"),
    DEVICE_SCOPE("atomicOr"),
    DEVICE_SCOPE("atomicXor"),
    {STR_INIT("atomicInc_system"), "hipls_atomic_inc_system", "system_counters"},
    {STR_INIT("atomicDec_system"), "hipls_atomic_dec_system", "system_counters"},

    {STR_INIT("__float2bfloat16_rn"), "__float2bfloat16"},
    {STR_INIT("__float2bfloat162_rn"), "__bfloat162bfloat162(__float2bfloat16($0))"},
    {STR_INIT("__floats2bfloat162_rn"), "__float22bfloat162_rn(make_float2($0, $1))"},
    {STR_INIT("make_bfloat162"), "__halves2bfloat162"},
    FROM_BFLOAT16("int_rn"),
    FROM_BFLOAT16("int_rz"),
    FROM_BFLOAT16("int_rd"),
    FROM_BFLOAT16("int_ru"),
    FROM_BFLOAT16("ll_rn"),
    FROM_BFLOAT16("ll_rz"),
    {STR_INIT("__int2bfloat16_rn"), "__float2bfloat16(__int2float_rn($0))", NULL,
     "an integer above 2^24 is now rounded twice"},
    {STR_INIT("__uint2bfloat16_rn"), "__float2bfloat16(__uint2float_rn($0))", NULL,
     "an integer above 2^24 is now rounded twice"},
    {STR_INIT("__short2bfloat16_rn"), "__float2bfloat16(short($0))"},
    {STR_INIT("__double2half"), "__float2half(float($0))", NULL, "the value is now rounded twice"},
    {STR_INIT("__hmax2"), "hipls_hmax2", "half_pairs"},
    {STR_INIT("__hmin2"), "hipls_hmin2", "half_pairs"},
    {STR_INIT("htanh"), "hipls_htanh", "half_pairs"},
    {STR_INIT("h2tanh"), "hipls_h2tanh", "half_pairs"},
    {STR_INIT("__hadd_rn"), "__hadd", NULL, UNFUSED},
    {STR_INIT("__hsub_rn"), "__hsub", NULL, UNFUSED},
    {STR_INIT("__hmul_rn"), "__hmul", NULL, UNFUSED},
    {STR_INIT("__hadd2_rn"), "__hadd2", NULL, UNFUSED},
    {STR_INIT("__hsub2_rn"), "__hsub2", NULL, UNFUSED},
    {STR_INIT("__hmul2_rn"), "__hmul2", NULL, UNFUSED},
};

/* The headers of the __pipeline functions, unless the file wants the C++ classes in them too. */
static void drop_pipeline_headers(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Directive *directive = include_directive(cx->file, i);
    Str name = cx->file->summary->includes.items[i].name;
    if (cx->file->resolved[i] || !str_in(name, "cuda_pipeline.h cuda_pipeline_primitives.h") ||
        source_first_use(source, STR("experimental")))
      continue;
    claim(cx, directive->operands.first);
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, directive->operands.first),
                              "HIP has no %.*s; the port copies without it", STR_ARG(name));
    fix_delete_directive(cx->arena, add_safe_fix(cx, finding, STR("Remove this #include")), source,
                         directive);
  }
}

static void check(RuleContext *cx) {
  if (cx->file->kind == FILE_HOST_UNIT && !is_gpu_code(cx)) return;
  replace_calls(cx, REPLACEMENTS, COUNT_OF(REPLACEMENTS));
  drop_pipeline_headers(cx);
}

const Rule rule_device_intrinsic = {
    .code = "device-intrinsic",
    .check = check,
    .trigger_words = "syncthreads_and syncthreads_or syncthreads_count",
};
