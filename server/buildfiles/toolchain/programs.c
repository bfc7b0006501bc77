/* nvcc and NVIDIA's other programs, and the old names of HIP's platforms. */
#include "buildfiles/toolchain/toolchain.h"
#include "mappings/lists/nvidia_programs.h"

/* Without its folder, the signs that start a recipe, or .exe. */
static Str program_name(Str word) {
  size_t start = word.len;
  while (start && (is_word_char(word.ptr[start - 1]) || word.ptr[start - 1] == '-' ||
                   word.ptr[start - 1] == '.'))
    start--;
  if (start && !strchr("/\\@`", word.ptr[start - 1])) return STR("");
  Str name = str_skip(word, start);
  if (str_ends_with(name, STR(".exe"))) name.len -= 4;
  return name;
}

bool names_gpu_compiler(Str word) { return str_in(program_name(word), "nvcc hipcc"); }

bool names_other_nvidia_tool(Str word) {
  for (size_t i = 0; i < COUNT_OF(NVIDIA_PROGRAMS); i++)
    if (str_is_among(program_name(word), NVIDIA_PROGRAMS[i].names)) return true;
  return false;
}

void check_program(Script *script, const Word *word) {
  Str text = word_text(script, word);
  if (str_ends_with(text, STR("`"))) text.len--;
  Str name = program_name(text);
  if (name.len == 0) return;
  uint32_t start = (uint32_t)(name.ptr - script->text.ptr);
  Range range = {start, start + (uint32_t)name.len};
  if (script->claimed[start]) return;
  if (str_is(name, "nvcc")) script_rename(script, &rule_build_compiler, range, STR("hipcc"));
  for (size_t i = 0; i < COUNT_OF(NVIDIA_PROGRAMS); i++)
    if (str_is_among(name, NVIDIA_PROGRAMS[i].names))
      script_report(script, &rule_build_compiler, SEVERITY_WARNING, range,
                    "%.*s is an NVIDIA program. %s", STR_ARG(name), NVIDIA_PROGRAMS[i].advice);
}

void check_hip_platform(Script *script) {
  Range rest = script->current->range;
  if (!str_contains(script_text(script, rest), STR("HIP_PLATFORM"))) return;
  enum { REACH = 3 }; /* names between the variable and its value, as in `STREQUAL` */
  VEC(Range) names = {0};
  while (rest.start < rest.end) VEC_PUSH(script->arena, &names, script_next_name(script, &rest));
  for (size_t i = 0; i < names.len; i++) {
    Range range = names.items[i];
    Str value = script_text(script, range);
    if (!str_in(value, "hcc nvcc") || script->claimed[range.start]) continue;
    bool is_compared = script->current->condition.end && i + 1 < names.len &&
                       str_is(script_text(script, names.items[i + 1]), "HIP_PLATFORM");
    for (size_t back = 1; back < REACH && back <= i; back++)
      is_compared |=
          str_is(script_text(script, names.items[i - back]), "HIP_PLATFORM") &&
          (back == 1 || str_in(script_text(script, names.items[i - 1]), "STREQUAL MATCHES"));
    if (!is_compared) continue;
    Str hip = str_is(value, "hcc") ? STR("amd") : STR("nvidia");
    Finding *finding =
        script_report(script, &rule_legacy_hip, SEVERITY_WARNING, range,
                      "%.*s is an old value of HIP_PLATFORM, which ROCm no longer sets. Use %s.",
                      STR_ARG(value), hip.ptr);
    /* It suits both builds, so it needs no guard. */
    Fix *fix =
        add_safe_fix(script->cx, finding, str_concat(script->arena, STR("Replace with "), hip));
    fix_replace(script->arena, fix, range, hip);
  }
}
