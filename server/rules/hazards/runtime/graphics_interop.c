/* A GPU for computing has no graphics pipeline, so it can share nothing with OpenGL. */
#include "rules/flow/toolkit_uses.h"

static const Str REGISTERS[] = {
    STR_INIT("cudaGraphicsGLRegisterBuffer"), STR_INIT("cuGraphicsGLRegisterBuffer"),
    STR_INIT("hipGraphicsGLRegisterBuffer"),  STR_INIT("cudaGraphicsGLRegisterImage"),
    STR_INIT("cuGraphicsGLRegisterImage"),    STR_INIT("hipGraphicsGLRegisterImage"),
};

static void check(RuleContext *cx) {
  TokenId first = 0;
  for (size_t i = 0; i < COUNT_OF(REGISTERS); i++)
    EACH_USE (use, cx->source, REGISTERS[i]) {
      FlowSpan name = flow_start(cx, use, REACH_FILE);
      if ((!first || use < first) && is_called(cx->source, use) && flow_is_live(name.file, use) &&
          !is_declaration(cx->file, use) && flow_toolkit_name(name).len)
        first = use;
    }
  Str gpu = first ? options_gpu_without(cx->options, GPU_GRAPHICS) : STR("");
  if (gpu.len)
    report(cx, SEVERITY_WARNING, token_range(cx->source, first),
           "%.*s has no graphics pipeline, so this file cannot share OpenGL's objects there. Copy "
           "the data through the host, or target only Radeon GPUs with --arch",
           STR_ARG(gpu));
}

const Rule rule_graphics_interop = {.code = "graphics-interop", .check = check};
