#include "model/spelled_types.h"
#include "rules/context.h"

static const Str READS[] = {
    STR_INIT("tex1Dfetch"),   STR_INIT("tex1D"),      STR_INIT("tex2D"),
    STR_INIT("tex3D"),        STR_INIT("tex2DLod"),   STR_INIT("tex1DLayered"),
    STR_INIT("tex2DLayered"), STR_INIT("texCubemap"), STR_INIT("tex2Dgather"),
    STR_INIT("tex2DGrad"),    STR_INIT("tex3DLod"),   STR_INIT("tex1DLod"),
};

/* With the number of arguments before the boundary mode. */
static const struct {
  Str name;
  size_t arguments;
} SURFACE_CALLS[] = {
    {STR_INIT("surf1Dwrite"), 3},        {STR_INIT("surf2Dwrite"), 4},
    {STR_INIT("surf3Dwrite"), 5},        {STR_INIT("surf1DLayeredwrite"), 4},
    {STR_INIT("surf2DLayeredwrite"), 5}, {STR_INIT("surf2Dread"), 4},
    {STR_INIT("surf3Dread"), 5},         {STR_INIT("surf2DLayeredread"), 5},
};

static const Str LAYERED_SURFACE_CALLS[] = {
    STR_INIT("surf1DLayeredread"),      STR_INIT("surf1DLayeredwrite"),
    STR_INIT("surf2DLayeredread"),      STR_INIT("surf2DLayeredwrite"),
    STR_INIT("surfCubemapLayeredread"), STR_INIT("surfCubemapLayeredwrite"),
};

static Str gpu_without_images(const Options *options) {
  VEC_EACH (const Str, gpu, &options->gpus)
    if (str_starts_with(*gpu, STR("gfx94")) || str_starts_with(*gpu, STR("gfx95"))) return *gpu;
  return STR("");
}

static void check_hardware(RuleContext *cx, Str name, Str gpu) {
  EACH_USE (use, cx->source, name)
    if (call_open(cx->source, use) && is_toolkit_use(cx, use))
      report(cx, SEVERITY_ERROR, token_range(cx->source, use), "%.*s has no texture hardware. %s",
             STR_ARG(gpu),
             str_is(name, "tex1Dfetch") ? "Pass the kernel the pointer, and index it"
                                        : "Index plain memory, and clamp and interpolate by hand");
}

static void check_surface_call(RuleContext *cx, TokenId use, size_t count) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (!call.open || is_own_name(cx->file, use)) return;
  bool returns_value = token_kind(source, use + 1) == TOK_LT &&
                       str_ends_with(token_text(source, use), STR("read")) && call.arguments.len &&
                       token_kind(source, call.arguments.items[0].first) != TOK_AMP &&
                       type_of(cx->file, call.arguments.items[0]).pointers == 0;
  if (returns_value) {
    Str name = token_text(source, use);
    Finding *finding =
        report(cx, SEVERITY_ERROR, token_range(source, use),
               "HIP's %.*s returns nothing, and takes the address of a variable", STR_ARG(name));
    if (call.arguments.len != count - 1) return;
    Fix *fix = add_safe_fix(cx, finding, STR("Read through a function that returns the value"));
    fix_replace(cx->arena, fix, finding->range, str_concat(cx->arena, STR("hipls_"), name));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("surface_reads"), finding->range.start);
    return;
  }
  if (call.arguments.len != count + 1) return;
  Span mode = call.arguments.items[count];
  claim_span(cx, mode);
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, mode),
                            "HIP's %.*s takes no boundary mode", STR_ARG(token_text(source, use)));
  Fix *fix = str_ends_with(span_text(source, mode), STR("Trap"))
                 ? add_safe_fix(cx, finding, STR("Remove the mode"))
                 : add_review_fix(cx, finding, STR("Remove the mode"),
                                  STR("keep the coordinates in range"));
  fix_delete_argument(cx->arena, fix, source, &call.arguments, count);
}

static void check_layers(RuleContext *cx, Str name) {
  EACH_USE (use, cx->source, name)
    if (call_open(cx->source, use) && !is_own_name(cx->file, use))
      report(cx, SEVERITY_WARNING, token_range(cx->source, use),
             "HIP's %.*s takes the layer for a mipmap level, so it misses the layer. Use a 3D "
             "array, with the layer as z",
             STR_ARG(name));
}

static void check(RuleContext *cx) {
  if (!is_gpu_code(cx)) return;
  Str gpu = gpu_without_images(cx->options);
  for (size_t i = 0; gpu.len && i < COUNT_OF(READS); i++) check_hardware(cx, READS[i], gpu);
  for (size_t i = 0; i < COUNT_OF(SURFACE_CALLS); i++) {
    if (gpu.len) check_hardware(cx, SURFACE_CALLS[i].name, gpu);
    EACH_USE (use, cx->source, SURFACE_CALLS[i].name)
      check_surface_call(cx, use, SURFACE_CALLS[i].arguments);
  }
  for (size_t i = 0; !gpu.len && i < COUNT_OF(LAYERED_SURFACE_CALLS); i++)
    check_layers(cx, LAYERED_SURFACE_CALLS[i]);
}

const Rule rule_texture_use = {
    .code = "texture-use",
    .check = check,
};
