#include "mappings/lists/texture_functions.h"
#include "model/spelled_types.h"
#include "rules/context.h"

static const Str LAYERED_SURFACE_CALLS[] = {
    STR_INIT("surf1DLayeredread"),      STR_INIT("surf1DLayeredwrite"),
    STR_INIT("surf2DLayeredread"),      STR_INIT("surf2DLayeredwrite"),
    STR_INIT("surfCubemapLayeredread"), STR_INIT("surfCubemapLayeredwrite"),
};

static void check_hardware(RuleContext *cx, Str name, Str gpu) {
  EACH_USE (use, cx->source, name)
    if (call_open(cx->source, use) && is_toolkit_use(cx, use))
      report(cx, SEVERITY_ERROR, token_range(cx->source, use), "%.*s has no texture hardware. %s",
             STR_ARG(gpu),
             str_is(name, "tex1Dfetch") ? "Pass the pointer to the kernel, and index it there"
                                        : "Use ordinary memory, and clamp and interpolate by hand");
}

static void check_surface_call(RuleContext *cx, TokenId use, size_t count) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (!call.open || is_own_name(cx->file, use)) return;
  bool returns_value = is_followed_by(source, use, TOK_LT) &&
                       str_ends_with(token_text(source, use), STR("read")) && call.arguments.len &&
                       token_kind(source, call.arguments.items[0].first) != TOK_AMP &&
                       type_of(cx->file, call.arguments.items[0]).pointers == 0;
  if (returns_value) {
    Str name = token_text(source, use);
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, use),
                              "HIP's %.*s does not return the value. Pass the address of a "
                              "variable as the first argument",
                              STR_ARG(name));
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
                            "HIP's %.*s takes no boundary mode. Remove this argument",
                            STR_ARG(token_text(source, use)));
  Fix *fix = str_ends_with(span_text(source, mode), STR("Trap"))
                 ? add_safe_fix(cx, finding, STR("Remove the boundary mode"))
                 : add_review_fix(
                       cx, finding, STR("Remove the boundary mode"),
                       STR("HIP has no boundary mode; check that the coordinates stay in range"));
  fix_delete_argument(cx->arena, fix, source, &call.arguments, count);
}

static void check_layers(RuleContext *cx, Str name) {
  EACH_USE (use, cx->source, name)
    if (call_open(cx->source, use) && !is_own_name(cx->file, use))
      report(
          cx, SEVERITY_WARNING, token_range(cx->source, use),
          "HIP's %.*s treats the layer as a mipmap level, so it accesses the wrong data. Use a 3D "
          "array, with the layer as z",
          STR_ARG(name));
}

static void check(RuleContext *cx) {
  if (!is_gpu_code(cx)) return;
  Str gpu = options_gpu_without(cx->options, GPU_TEXTURES);
  for (size_t i = 0; i < COUNT_OF(TEXTURE_FUNCTIONS); i++) {
    const TextureFunctionsRow *row = &TEXTURE_FUNCTIONS[i];
    if (gpu.len) check_hardware(cx, row->name, gpu);
    if (!row->arguments) continue;
    EACH_USE (use, cx->source, row->name) check_surface_call(cx, use, row->arguments);
  }
  for (size_t i = 0; !gpu.len && i < COUNT_OF(LAYERED_SURFACE_CALLS); i++)
    check_layers(cx, LAYERED_SURFACE_CALLS[i]);
}

const Rule rule_texture_use = {
    .code = "texture-use",
    .check = check,
};
