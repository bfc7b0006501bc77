#include "model/options.h"

const char *severity_name(Severity severity) {
  static const char *const NAMES[] = {"off", "error", "warning", "information", "hint"};
  return NAMES[severity];
}

Options options_default(Arena *arena) {
  Options self = {.rocm = {VERSION(6, 2), true}, .rename_severity = SEVERITY_INFORMATION};
  VEC_PUSH(arena, &self.gpus, STR("gfx90a"));
  VEC_PUSH(arena, &self.gpus, STR("gfx1100"));
  self.build_gpus = self.gpus;
  return self;
}

bool options_target_lanes(const Options *self, unsigned lanes) {
  VEC_EACH (const Str, gpu, &self->gpus) {
    unsigned its_lanes = gpu_of(*gpu)->lanes;
    if (its_lanes == lanes || its_lanes == 0) return true;
  }
  return false;
}

Str options_gpu_without(const Options *self, GpuTrait trait) {
  VEC_EACH (const Str, gpu, &self->gpus)
    if (!(gpu_of(*gpu)->traits & trait)) return *gpu;
  return STR("");
}

bool options_define(const Options *self, Str name, Str *value) {
  VEC_EACH (const Str, define, &self->defines) {
    Str rest = *define;
    if (!str_eq(str_cut(&rest, '='), name)) continue;
    if (value) *value = define->len == name.len ? STR("1") : rest;
    return true;
  }
  return false;
}

Str options_rocm_name(Arena *arena, const Options *self) {
  return str_format(arena, "ROCm %d.%d", VERSION_ARG(self->rocm.version));
}
