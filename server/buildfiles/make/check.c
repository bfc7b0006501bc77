/* Checks a Makefile's commands and values, and the arguments of the functions in them. */
#include "buildfiles/make/make.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"

typedef struct {
  bool is_for_nvcc, is_command;
  unsigned depth;
} Place;

static void check_text(Makefile *self, Range range, Place place);

/* nvcc kept these flags from the device, whose numbers they would change. */
static Str adapt_variable(const void *makefile, Str reference) {
  Makefile *self = *(Makefile *const *)makefile;
  Str name = make_referenced_variable(reference);
  unsigned content = name.len ? make_variable_content(self, name) : 0;
  if ((content & HOLDS_COMMAS) || (name.len == 0 && str_contains_ignoring_case(reference, "comma")))
    return STR("");
  if (content & HOLDS_FAST_MATH)
    reference =
        str_format(self->script->arena, "$(patsubst -ffast-math,-Xarch_host -ffast-math,%.*s)",
                   STR_ARG(reference));
  if (content & HOLDS_OFAST)
    reference =
        str_format(self->script->arena, "$(patsubst -Ofast,-O3 -Xarch_host -ffast-math,%.*s)",
                   STR_ARG(reference));
  return reference;
}

static uint32_t next_comma(Str text, uint32_t at, uint32_t end) {
  while (at < end && text.ptr[at] != ',')
    at = text.ptr[at] == '$' ? make_skip_reference(text, at, end) : at + 1;
  return at;
}

/* `call` puts `text` before each of `flags`, as $(addprefix -Xcompiler ,$(FLAGS)) does. */
static bool check_prefixing(Makefile *self, Range call, Str text, Str flags) {
  Script *script = self->script;
  const NvccFlag *flag = nvcc_flag_named(flag_name(text), false, NULL);
  if (!flag || nvcc_flag_action(flag) != FLAG_FOR_HOST) return false;
  Str adapted = adapt_variable(&self, flags);
  Finding *finding = script_report(
      script, &rule_build_flag, SEVERITY_ERROR, call,
      "%.*s is an nvcc flag. With hipcc, pass the host flags directly.", STR_ARG(text));
  finding->subject = text;
  fix_replace(
      script->arena,
      script_fix(script, finding, str_concat(script->arena, STR("Replace with "), flags), STR("")),
      call, adapted.len ? adapted : flags);
  return true;
}

static void check_call(Makefile *self, Range call, Place place) {
  Script *script = self->script;
  Range rest = {call.start + 2, call.end - 1};
  Range name_range = script_next_name(script, &rest);
  Str name = script_text(script, name_range);
  Str pattern = script_text(script, rest);
  if (name_range.start == call.start + 2 && str_starts_with(pattern, STR(":%=")) &&
      str_ends_with(pattern, STR("%")))
    check_prefixing(self, call, str_trim(str_slice(pattern, 3, pattern.len - 1)),
                    str_format(script->arena, "$(%.*s)", STR_ARG(name)));
  if (name_range.start != call.start + 2 || rest.start == rest.end ||
      !strchr(" \t-", script->text.ptr[rest.start]))
    return;
  if (str_in(name, "info warning error")) {
    script_claim(script, call);
    return;
  }
  if (str_is(name, "shell")) make_check_toolkit_queries(self, rest);
  uint32_t comma = next_comma(script->text, rest.start, rest.end);
  if (str_is(name, "addprefix") && comma < rest.end &&
      check_prefixing(self, call, str_trim(str_slice(script->text, rest.start, comma)),
                      str_trim(str_slice(script->text, comma + 1, rest.end))))
    return;
  /* The leading arguments of these are patterns, or names; the last one may hold commas. */
  size_t patterns = str_in(name, "subst patsubst")                                       ? 2
                    : str_in(name, "filter findstring addprefix addsuffix foreach call") ? 1
                                                                                         : 0;
  size_t commas = str_in(name, "shell eval strip wildcard") ? 0
                  : str_in(name, "if foreach")              ? 2
                  : patterns                                ? patterns
                                                            : SIZE_MAX;
  place =
      (Place){place.is_for_nvcc && !str_is(name, "shell"), str_is(name, "shell"), place.depth + 1};
  for (size_t i = 0; rest.start <= rest.end; i++) {
    uint32_t end = i < commas ? next_comma(script->text, rest.start, rest.end) : rest.end;
    if (i >= patterns) check_text(self, (Range){rest.start, end}, place);
    rest.start = end + 1;
  }
}

static void check_calls_in(Makefile *self, Range range, Place place) {
  Str text = self->script->text;
  for (uint32_t at = range.start; at < range.end;) {
    uint32_t end = text.ptr[at] == '$' ? make_skip_reference(text, at, range.end) : at + 1;
    if (end > at + 3 && !self->script->claimed[at]) check_call(self, (Range){at, end}, place);
    at = end;
  }
}

static bool file_uses_rdc(Makefile *self) {
  if (self->has_looked_for_rdc) return self->uses_rdc;
  self->has_looked_for_rdc = true;
  VEC_EACH (const MakeLine, line, self->lines) {
    WordVec words = make_split(self->script, line->value);
    VEC_EACH (const Word, word, &words)
      self->uses_rdc |= (make_word_content(self, word) & HOLDS_RDC) != 0;
  }
  return self->uses_rdc;
}

/* nvcc links device code by itself. */
static void check_link(Makefile *self, const WordVec *command, unsigned content) {
  Script *script = self->script;
  const Word *compiler = command->items;
  while (!(make_word_content(self, compiler) & HOLDS_COMPILER)) compiler++;
  bool has_objects = false;
  VEC_EACH (const Word, word, command) {
    Str text = word_text(script, word);
    has_objects |= str_in(text, "$^ $+") || str_ends_with(text, STR(".o")) ||
                   str_contains_ignoring_case(text, "obj");
  }
  if ((content & (HOLDS_RDC | HOLDS_NO_LINK)) || !has_objects || !file_uses_rdc(self)) return;
  script->cx->rule = &rule_build_flag;
  Finding *finding = report(script->cx, SEVERITY_ERROR, compiler->removal,
                            "Unlike nvcc, hipcc does not link relocatable device code by itself. "
                            "Add -fgpu-rdc --hip-link to this command.");
  fix_wrap(script->arena, script_fix(script, finding, STR("Add -fgpu-rdc --hip-link"), STR("")),
           compiler->removal, STR("$0 -fgpu-rdc --hip-link"));
}

/* LIBRARIES = cudart cublas, to which -l is added later. */
static void check_bare_libraries(Makefile *self, const MakeLine *line) {
  Script *script = self->script;
  Str name = script_text(script, line->name);
  if (!str_contains_ignoring_case(name, "lib") ||
      name_has_part(name, "dir dirs path paths src srcs obj objs name"))
    return;
  Map linked = {0};
  WordVec words = make_split(script, line->value);
  VEC_EACH (const Word, word, &words) {
    Str text = word_text(script, word);
    bool may_be_own = str_is(text, "cuda") && !name_has_part(name, "libs libraries");
    const Mapping *row =
        script->claimed[word->range.start] || may_be_own ? NULL : library_row(script, text);
    if (row) check_library(script, word, row, "", &linked);
  }
}

static void check_command(Makefile *self, const WordVec *command, Place place) {
  Script *script = self->script;
  Str program = word_text(script, command->items);
  if (str_in(program, "echo @echo printf @printf")) {
    script_claim(script, (Range){command->items->removal.start, VEC_LAST(command)->removal.end});
    return;
  }
  unsigned content = 0;
  VEC_EACH (const Word, word, command) content |= make_word_content(self, word);
  place.is_for_nvcc |=
      (content & HOLDS_COMPILER) && !str_in(program, "test [ if which command type");
  if (place.is_command && place.depth == 0 && (content & HOLDS_COMPILER))
    check_link(self, command, content);
  if (place.is_command && (content & HOLDS_COMPILER) && !(content & HOLDS_NO_LINK)) {
    make_check_input_order(self, command);
    make_check_device_link(self, command);
  }
  if ((content & HOLDS_COMPILER) || !names_other_nvidia_tool(make_without_echo_switch(program)))
    check_flags(script, command, &(FlagContext){place.is_for_nvcc, adapt_variable, &self});
  for (size_t i = 0; i < command->len; i++) {
    make_check_header_flag(self, command, i);
    check_program(script, &command->items[i]);
    check_library_file(script, &command->items[i]);
    check_calls_in(self, command->items[i].range, place);
  }
}

static void check_text(Makefile *self, Range range, Place place) {
  enum { DEEPEST = 16 };
  if (place.depth > DEEPEST) return;
  WordVec words = make_split(self->script, range);
  for (size_t first = 0; first < words.len;) {
    size_t end = make_command_end(self->script, &words, first);
    words.items[first].is_first = true;
    if (end > first) check_command(self, &(WordVec){words.items + first, end - first}, place);
    first = end + (end == first);
  }
}

void make_check(Script *script, const void *syntax) {
  if (str_starts_with(script->text, STR("# CMAKE generated file"))) return;
  Makefile self = {script, syntax};
  make_find_variable_uses(&self);
  for (size_t i = 0; i < self.lines->len; i++) {
    const MakeLine *line = &self.lines->items[i];
    script->current = &script->statements.items[i];
    if (line->kind == LINE_RULE) self.rule = script->current;
    check_hip_platform(script);
    if (script->current->vendor == VENDOR_NVIDIA || make_check_toolkit_assignment(&self, line))
      continue;
    bool is_command = line->kind == LINE_RECIPE || line->kind == LINE_RULE;
    if (line->kind == LINE_CONDITION)
      check_calls_in(&self, line->value, (Place){0});
    else
      check_text(&self, line->value,
                 (Place){make_is_for_nvcc(&self, script_text(script, line->name)), is_command});
    check_bare_libraries(&self, line);
    make_check_toolkit(&self, line);
  }
  make_check_host_compiles(&self);
  make_require_compiler_defaults(&self);
}
