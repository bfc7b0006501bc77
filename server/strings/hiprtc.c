#include "strings/hiprtc.h"

const Rule rule_rtc_option = {
    .code = "rtc-option",
    .trigger_words = "jitify hiprtcCreateProgram hiprtcCompileProgram",
};

bool hiprtc_has_built_in(Str header) {
  return str_in(header, "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_fp16.h hip/hip_complex.h "
                        "hip/hip_vector_types.h hip/hip_cooperative_groups.h") ||
         str_in(header, "hip/hip_math_constants.h hip/device_functions.h hip/hip_version.h");
}

bool hiprtc_adapt(Arena *arena, Str *code) {
  StrBuf out = {arena};
  for (Str rest = *code; rest.len;) {
    Str line = str_cut(&rest, '\n');
    if (str_starts_with(line, STR("#include <"))) {
      Str header = str_skip(line, strlen("#include <"));
      if (!hiprtc_has_built_in(str_cut(&header, '>'))) return false;
    } else {
      strbuf_format(&out, "%.*s\n", STR_ARG(line));
    }
  }
  *code = strbuf_str(&out);
  return true;
}

/* One option stands for one, as a C program passes their number. hipRTC skips an empty one. */
static const struct {
  const char *names;  /* without dashes */
  const char *values; /* NULL for any */
  const char *hip;    /* NULL if there is none */
} OPTIONS[] = {
    {"use_fast_math", NULL, "-fgpu-approx-transcendentals"},
    {"ftz", "true", "-fgpu-flush-denormals-to-zero"},
    {"fmad", "false", "-ffp-contract=off"},
    {"prec-div prec-sqrt", "false", "-fno-hip-fp32-correctly-rounded-divide-sqrt"},
    {"ftz", "false", ""},
    {"fmad prec-div prec-sqrt", "true", ""},
    {"lineinfo generate-line-info", NULL, "-gline-tables-only"},
    {"G device-debug", NULL, "-g"},
    {"disable-warnings", NULL, "-w"},
    {"rdc relocatable-device-code", "false", ""},
    {"maxrregcount extra-device-vectorization restrict Xptxas ptxas-options diag-suppress dopt "
     "split-compile device-int128 minimal pch builtin-move-forward builtin-initializer-list "
     "expt-relaxed-constexpr extended-lambda expt-extended-lambda",
     NULL, ""},
    {"rdc relocatable-device-code dc device-c dlto dlink-time-opt", NULL, NULL},
    {"default-device device-as-default-execution-space", NULL, NULL},
};

static void replace_option(RuleContext *cx, Range range, const char *hip) {
  Str option = str_range(cx->source->text, range);
  Finding *finding =
      hip[0]
          ? report(cx, SEVERITY_ERROR, range, "hipRTC refuses %.*s. Use %s.", STR_ARG(option), hip)
          : report(cx, SEVERITY_ERROR, range,
                   "hipRTC refuses %.*s, and needs nothing in its place.", STR_ARG(option));
  finding->subject = option;
  if (cx->options->header_style) return;
  Str title = hip[0] ? str_format(cx->arena, "Replace with %s", hip) : STR("Empty the option");
  fix_replace(cx->arena, add_safe_fix(cx, finding, title), range, str_from(hip));
}

static bool is_plain_value(Str value) {
  for (size_t i = 0; i < value.len; i++)
    if (!is_word_char(value.ptr[i]) && value.ptr[i] != '-' && value.ptr[i] != ',') return false;
  return value.len == 0 || value.ptr[value.len - 1] != '_';
}

void check_rtc_option(RuleContext *cx, Range contents, bool is_whole) {
  Str option = str_range(cx->source->text, contents);
  if (!str_starts_with(option, STR("-"))) return;
  Str value = str_skip(option, str_starts_with(option, STR("--")) ? 2 : 1);
  Str name = str_cut(&value, '=');
  bool has_sign = str_find_char(option, '=') != STR_NPOS;
  bool takes_next = !has_sign && str_in(name, "Xptxas ptxas-options maxrregcount diag-suppress");
  is_whole &= is_plain_value(value) && (value.len || !has_sign) && !takes_next;
  cx->rule = &rule_rtc_option;
  if (has_sign && str_in(name, "include-path pre-include")) {
    replace_option(cx, (Range){contents.start, contents.end - (uint32_t)value.len},
                   str_is(name, "include-path") ? "-I" : "--include=");
  } else if (str_in(name, "arch gpu-architecture") &&
             (str_starts_with(value, STR("compute_")) || str_starts_with(value, STR("sm_")))) {
    if (is_whole)
      replace_option(cx, contents, "");
    else
      report(cx, SEVERITY_ERROR, contents,
             "hipRTC knows no NVIDIA architecture. Leave this option out, and it compiles for the "
             "current GPU.");
  }
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
    if (!str_in(name, OPTIONS[i].names) ||
        (OPTIONS[i].values && is_whole && !str_in(value, OPTIONS[i].values)))
      continue;
    if (is_whole && OPTIONS[i].hip)
      replace_option(cx, contents, OPTIONS[i].hip);
    else
      report(cx, SEVERITY_ERROR, contents,
             "hipRTC refuses the option %.*s. `hipls explain rtc-option` says what to use.",
             STR_ARG(name));
    return;
  }
}
