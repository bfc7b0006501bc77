/* Where hipcc acts otherwise than nvcc: its defaults, its inputs and its version. */
#include "buildfiles/make/make.h"
#include "buildfiles/toolchain/pretended_toolkit.h"

#define INPUTS_FUNCTION "hip_inputs"
#define VERSION_COMMAND "PRINT_CUDA_VERSION"

static void require_definition(Makefile *self, Fix *fix, const char *name, Str lines) {
  if (!make_assigns(self, str_from(name)))
    script_add_before(self->script, fix, self->script->statements.items, lines);
}

/* The environment reaches hipcc however a recipe comes to run it. */
void make_require_compiler_defaults(Makefile *self) {
  Script *script = self->script;
  StrBuf gpus = {script->arena};
  VEC_EACH (const Str, gpu, &script->cx->options->build_gpus)
    strbuf_format(&gpus, "%s%.*s", gpus.len ? "," : "", STR_ARG(*gpu));
  Str lines =
      str_format(script->arena,
                 "# The AMD GPUs to build for, with commas between them.\n" MAKE_GPUS " ?= %s\n"
                 "export HCC_AMDGPU_TARGET = $(" MAKE_GPUS ")\n"
                 "# As nvcc does, always optimise device code, and assume no strict aliasing.\n"
                 "export HIPCC_COMPILE_FLAGS_APPEND += -fno-strict-aliasing -Wno-error \\\n"
                 "  --start-no-unused-arguments -Xarch_device -O3 --end-no-unused-arguments",
                 strbuf_str(&gpus).ptr);
  VEC_EACH (Finding *const, each, &script->cx->findings) {
    const Finding *finding = *each;
    if (finding->fixes.len &&
        (finding->rule == &rule_build_arch ||
         (finding->rule == &rule_build_compiler && str_is(finding->subject, "nvcc"))))
      require_definition(self, finding->fixes.items[0], MAKE_GPUS, lines);
  }
}

/* The prerequisites of the rule that the current recipe belongs to. */
static WordVec current_prerequisites(const Makefile *self) {
  const Script *script = self->script;
  if (!self->rule) return (WordVec){0};
  Range range = self->rule->range;
  while (range.start < range.end && script->text.ptr[range.start] != ':')
    range.start = script->text.ptr[range.start] == '$'
                      ? make_skip_reference(script->text, range.start, range.end)
                      : range.start + 1;
  range.start += range.start < range.end;
  WordVec words = make_split(script, range);
  words.len = words.len ? make_command_end(script, &words, 0) : 0;
  return words;
}

unsigned make_input_content(Makefile *self, const Word *word) {
  Str text = word_text(self->script, word);
  if (!str_in(text, "$< $^ $+ $?")) return make_word_content(self, word) & HOLDS_INPUT;
  WordVec inputs = current_prerequisites(self);
  unsigned content = 0;
  for (size_t i = 0; i < inputs.len && (i == 0 || !str_is(text, "$<")); i++)
    content |= make_word_content(self, &inputs.items[i]);
  return content & HOLDS_INPUT;
}

void make_check_input_order(Makefile *self, const WordVec *command) {
  Script *script = self->script;
  const Word *object = NULL;
  bool has_source = false, is_mixed = false;
  VEC_EACH (const Word, word, command) {
    Str text = word_text(script, word);
    if (str_is(text, "-x") || str_contains(text, STR(INPUTS_FUNCTION))) return;
    if (word > command->items && str_in(word_text(script, word - 1), "-o --output-file -Xlinker"))
      continue;
    unsigned content = make_input_content(self, word);
    if (content & HOLDS_SOURCE) {
      has_source = true;
      is_mixed = content & HOLDS_OBJECT;
      object = is_mixed ? word : NULL;
    } else if (content && has_source && !object) {
      object = word;
    }
  }
  if (!object) return;
  script->cx->rule = &rule_build_flag;
  Finding *finding =
      report(script->cx, SEVERITY_ERROR, object->removal,
             "After a source, hipcc compiles an object or an archive as if it were a "
             "source too. Put -x none before it.");
  Fix *fix = script_fix(script, finding, STR("Add -x none"), STR(""));
  fix_wrap(script->arena, fix, object->removal,
           is_mixed ? STR("$$(call " INPUTS_FUNCTION ",$0)") : STR("-x none $0"));
  if (is_mixed)
    require_definition(
        self, fix, INPUTS_FUNCTION,
        STR("# Puts objects after sources, and tells hipcc where they start.\n" INPUTS_FUNCTION
            " = $(filter-out %.o %.a %.so,$1) -x none $(filter %.o %.a %.so,$1)"));
}

/*
 * nvcc's result holds the device code alone, and is linked beside its inputs. Between --start-lib
 * and --end-lib, the linker leaves out their host code, since nothing refers to it.
 */
void make_check_device_link(Makefile *self, const WordVec *command) {
  Script *script = self->script;
  const Word *compiler = NULL, *flag = NULL;
  VEC_EACH (const Word, word, command) {
    if (!compiler && (make_word_content(self, word) & HOLDS_COMPILER)) compiler = word;
    if (compiler && str_in(word_text(script, word), "-dlink --device-link")) flag = word;
  }
  if (!flag) return;
  Finding *finding = script_report(script, &rule_build_flag, SEVERITY_ERROR, flag->range,
                                   "%.*s is an nvcc flag. With hipcc, make an object of the device "
                                   "code with a partial link.",
                                   STR_ARG(word_text(script, flag)));
  Fix *fix = script_fix(script, finding, STR("Link the device code by itself"), STR(""));
  fix_wrap(script->arena, fix, compiler->removal, STR("$0 -Wl,--start-lib"));
  fix_replace(script->arena, fix, flag->range, STR("-fgpu-rdc --hip-link -r -fuse-ld=lld"));
  for (const Word *word = compiler + 1; word <= VEC_LAST(command); word++) {
    if (!(make_word_content(self, word) & HOLDS_LINK_NAME)) continue;
    /* A partial link takes no shared library. */
    if (str_starts_with(word_text(script, word), STR("-l"))) {
      words_replace(script, fix, word, 1, &(StrVec){0});
      script_claim(script, word->removal);
    } else {
      fix_wrap(script->arena, fix, word->removal, STR("$$(filter-out -l%,$0)"));
    }
  }
  Range whole = {compiler->removal.start, VEC_LAST(command)->removal.end};
  fix_wrap(script->arena, fix, whole, STR("$0 -Wl,--end-lib"));
}

static Fix *replace_query(Script *script, Range range, const char *message, Str command) {
  Finding *finding =
      script_report(script, &rule_build_compiler, SEVERITY_WARNING, range, "%s", message);
  Fix *fix = script_fix(script, finding, STR("Print what the ported sources see"), STR(""));
  fix_replace(script->arena, fix, range, command);
  return fix;
}

static void check_query(Makefile *self, const Word *words, size_t count) {
  Script *script = self->script;
  while (count > 1 && str_contains(word_text(script, &words[count - 1]), STR(">"))) count--;
  Range range = {words->removal.start, words[count - 1].removal.end};
  Str text = script_text(script, range), program = word_text(script, words);
  if (count == 2 && (make_word_content(self, words) & HOLDS_COMPILER) &&
      !str_contains_ignoring_case(program, "hipcc") &&
      str_in(word_text(script, &words[1]), "--version -V")) {
    Fix *fix = replace_query(script, range,
                             "This command reads CUDA's version, which hipcc does not print. Print "
                             "release " PRETENDED_RELEASE ", which the ported sources see.",
                             STR("$(" VERSION_COMMAND ")"));
    require_definition(
        self, fix, VERSION_COMMAND,
        STR("# What the build sees in place of the version of NVIDIA's compiler.\n" VERSION_COMMAND
            " = printf '%s\\n' 'Cuda compiler driver' '' '' \\\n"
            "  'Cuda compilation tools, release " PRETENDED_RELEASE ", V" PRETENDED_RELEASE
            ".0' 'Build cuda_" PRETENDED_RELEASE ".r" PRETENDED_RELEASE "'"));
  }
  bool asks_smi = str_ends_with(program, STR("nvidia-smi")) &&
                  str_contains(text, STR("--query-gpu=compute_cap "));
  if (asks_smi || str_ends_with(text, STR("__nvcc_device_query")))
    replace_query(
        script, range,
        "This command reads an NVIDIA GPU's compute capability. Print " PRETENDED_CAPABILITY
        ", which the ported sources see.",
        !asks_smi ? STR("echo " PRETENDED_ARCHITECTURE)
        : str_contains(text, STR("noheader"))
            ? STR("echo " PRETENDED_CAPABILITY)
            : STR("printf '%s\\n' compute_cap " PRETENDED_CAPABILITY));
}

void make_check_toolkit_queries(Makefile *self, Range shell_command) {
  WordVec words = make_split(self->script, shell_command);
  for (size_t first = 0, end; first < words.len; first = end + 1) {
    end = make_command_end(self->script, &words, first);
    if (end > first) check_query(self, &words.items[first], end - first);
  }
}
