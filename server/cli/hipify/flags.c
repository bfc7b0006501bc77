#include "cli/hipify/flags.h"

#include <stdio.h>

typedef enum {
  NOTHING,
  SWITCH,
  EXAMINE,
  TEXT,
  LIST,
  SETTING, /* hipls's own: it cannot be abbreviated, or it would spoil abbreviations that work */
} Effect;

typedef struct {
  const char *name;
  Effect effect;
  size_t field;
  const char *help;
} HipifyFlag;

#define FIELD(name) offsetof(HipifyFlags, name)

static const HipifyFlag FLAGS[] = {
    {"cuda-kernel-execution-syntax", NOTHING, 0, "keep launches as <<<...>>> (the default)"},
    {"examine", EXAMINE, 0, "-no-output and -print-stats"},
    {"exclude-dirs", LIST, FIELD(excluded_folders), "skip the files below these folders"},
    {"exclude-files", LIST, FIELD(excluded_files), "skip these files"},
    {"experimental", SWITCH, FIELD(experimental), "also port names that only a newer ROCm has"},
    {"help", SWITCH, FIELD(help), "show this text"},
    {"hip-kernel-execution-syntax", SWITCH, FIELD(launch_macros), "launch with hipLaunchKernelGGL"},
    {"inplace", SWITCH, FIELD(in_place), "port each file in place, and keep FILE.prehip"},
    {"miopen", SWITCH, FIELD(miopen), "give cuDNN's names the nearest of MIOpen's"},
    {"no-output", SWITCH, FIELD(no_output), "write no ported text"},
    {"o", TEXT, FIELD(output), "write the ported text to this file"},
    {"print-stats", SWITCH, FIELD(print_stats), "count what was ported, on standard error"},
    {"quiet-warnings", SWITCH, FIELD(quiet), "do not list what is left to do"},
    {"roc", SWITCH, FIELD(roc), "port to rocBLAS, MIOpen and the other roc libraries"},
    {"version", SWITCH, FIELD(version), "show the HIP release that the port is for"},
    {"whitelist", LIST, FIELD(whitelist), "do not warn of these names"},
    {"arch", SETTING, 0, "as for `hipls port`"},
    {"rocm-path", SETTING, 0, "as for `hipls port`"},
    {"rocm-version", SETTING, 0, "as for `hipls port`"},
};

void hipify_print_help(void) {
  (void)fputs("USAGE: hipls hipify [OPTIONS] INPUT_FILE...\n\nPorts CUDA to HIP, with the flags of "
              "hipify-perl. Each takes one dash or two.\n\n",
              stderr);
  for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
    const HipifyFlag *flag = &FLAGS[i];
    int width = fprintf(stderr, "  -%s%s", flag->name,
                        flag->effect == LIST   ? "=A,B"
                        : flag->effect >= TEXT ? "=VALUE"
                                               : "");
    (void)fprintf(stderr, "%*s%s\n", 34 - width, "", flag->help);
  }
}

/* Any case will do, and any start of a name that no other shares. Sets `*matches`. */
static const HipifyFlag *find_flag(Str name, size_t *matches) {
  const HipifyFlag *found = NULL;
  *matches = 0;
  for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
    Str full = str_from(FLAGS[i].name);
    if (str_eq_ignoring_case(name, full)) return &FLAGS[i];
    if (FLAGS[i].effect == SETTING || name.len > full.len ||
        !str_eq_ignoring_case(name, str_slice(full, 0, name.len)))
      continue;
    found = &FLAGS[i];
    ++*matches;
  }
  return *matches == 1 ? found : NULL;
}

static void apply(HipifyFlags *self, Invocation *invocation, const HipifyFlag *flag, Str value) {
  void *field = (char *)self + flag->field;
  switch (flag->effect) {
  case NOTHING: break;
  case SWITCH: *(bool *)field = true; break;
  case EXAMINE: self->no_output = self->print_stats = true; break;
  case TEXT: *(Str *)field = value; break;
  case LIST:
    while (value.len) VEC_PUSH(invocation->arena, (StrVec *)field, str_cut(&value, ','));
    break;
  case SETTING:
    invocation_set(invocation, str_format(invocation->arena, "--%s", flag->name), value);
    break;
  }
}

bool hipify_flags_parse(HipifyFlags *self, Invocation *invocation) {
  StrVec words = invocation->operands;
  invocation->operands = (StrVec){0};
  bool takes_flags = true;
  for (size_t i = 0; i < words.len; i++) {
    Str word = words.items[i];
    if (takes_flags && str_is(word, "--")) {
      takes_flags = false;
      continue;
    }
    if (!takes_flags || word.len < 2 || word.ptr[0] != '-') {
      VEC_PUSH(invocation->arena, &invocation->operands, word);
      continue;
    }
    Str value = str_skip(word, word.ptr[1] == '-' ? 2 : 1), name = str_cut(&value, '=');
    size_t matches;
    const HipifyFlag *flag = find_flag(name, &matches);
    if (!flag) { /* hipify-perl goes on too, and scripts may count on that */
      (void)fprintf(stderr, matches ? "Option %.*s is ambiguous\n" : "Unknown option: %.*s\n",
                    STR_ARG(name));
      continue;
    }
    if (flag->effect >= TEXT && str_find_char(word, '=') == STR_NPOS) {
      if (++i == words.len) {
        complain("-%s needs a value", flag->name);
        return false;
      }
      value = words.items[i];
    }
    apply(self, invocation, flag, value);
  }
  invocation_set(invocation, STR("--style"), STR("rewrite"));
  if (self->roc) invocation_set(invocation, STR("--libraries"), STR("roc"));
  return true;
}
