#include "rules/device_library/product_paths.h"

#define SLOW "ordinary arithmetic, which is many times slower than a tensor core"

/* The GPUs after RDNA 4 have other instructions under the name WMMA. */
static MatrixInstructions path_of(Str name) {
  const Gpu *gpu = gpu_find(name);
  return !gpu || str_starts_with(name, STR("gfx125")) ? MATRIX_NONE : gpu->matrix;
}

Str describe_product_paths(RuleContext *cx, bool suits_matrix_cores) {
  static const char *const PATHS[] = {
      [MATRIX_NONE] = SLOW,
      [MATRIX_MFMA] = "MFMA where both warps of a wavefront multiply together",
      [MATRIX_WMMA] = "WMMA",
  };
  if (!suits_matrix_cores) return STR("This product then uses " SLOW);
  StrBuf out = {cx->arena};
  bool has_matrix_cores = false, flushes = false;
  for (unsigned path = COUNT_OF(PATHS); path-- > 0;) {
    StrBuf gpus = {cx->arena};
    VEC_EACH (const Str, gpu, &cx->options->gpus) {
      if (path_of(*gpu) != path) continue;
      strbuf_format(&gpus, "%s%.*s", gpus.len ? " and " : "", STR_ARG(*gpu));
      flushes |= str_starts_with(*gpu, STR("gfx90a"));
    }
    if (!gpus.len) continue;
    has_matrix_cores |= path != MATRIX_NONE;
    strbuf_format(&out, "%s %s, %s %s", out.len ? "; on" : "On", strbuf_str(&gpus).ptr,
                  out.len ? "they use" : "half and bfloat16 products use", PATHS[path]);
  }
  if (has_matrix_cores)
    strbuf_add(&out, STR(". Moving data between lanes makes that slower than code for rocWMMA, and "
                         "other products use " SLOW));
  if (flushes) strbuf_add(&out, STR(". The MFMA of gfx90a reads subnormal factors as 0"));
  return strbuf_str(&out);
}
