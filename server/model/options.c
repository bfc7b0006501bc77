#include "model/options.h"

const char *severity_name(Severity severity) {
  static const char *const NAMES[] = {"off", "error", "warning", "information", "hint"};
  return NAMES[severity];
}

Options options_default(Arena *arena) {
  Options self = {.rocm = {VERSION(6, 2), true}, .rename_severity = SEVERITY_INFORMATION};
  VEC_PUSH(arena, &self.gpus, STR("gfx90a"));
  VEC_PUSH(arena, &self.gpus, STR("gfx1100"));
  return self;
}

unsigned gpu_lanes(Str gpu) {
  Str name = str_cut(&gpu, ':'); /* features follow: gfx90a:xnack+ */
  if (!str_starts_with(name, STR("gfx"))) return 0;
  Str number = str_skip(name, 3);
  for (size_t i = 0; i < number.len; i++)
    if (!is_digit(number.ptr[i]) && (i < 2 || number.ptr[i] < 'a' || number.ptr[i] > 'f')) return 0;
  if (number.len == 3 && number.ptr[0] >= '6') return 64;
  return number.len == 4 && number.ptr[0] == '1' ? 32 : 0;
}

bool options_target_lanes(const Options *self, unsigned lanes) {
  VEC_EACH (const Str, gpu, &self->gpus)
    if (gpu_lanes(*gpu) == lanes) return true;
  return false;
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
