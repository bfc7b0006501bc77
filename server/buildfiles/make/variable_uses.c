/* What a Makefile's variables may hold, and which commands they end up in. */
#include "buildfiles/make/make.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"

enum { DEEPEST = 32 };

typedef struct {
  RangeVec values;
  unsigned content;
  bool is_evaluated, reaches_nvcc, reaches_host;
} Variable;

static Variable *variable_named(Makefile *self, Str name) {
  void **slot = map_slot(self->script->arena, &self->variables, name);
  if (!*slot) *slot = ARENA_NEW(self->script->arena, Variable);
  return *slot;
}

bool make_assigns(const Makefile *self, Str name) {
  const Variable *variable = map_get(&self->variables, name);
  return variable && variable->values.len;
}

bool make_is_for_nvcc(const Makefile *self, Str name) {
  const Variable *variable = map_get(&self->variables, name);
  return str_contains_ignoring_case(name, "nvcc") ||
         (variable && variable->reaches_nvcc && !variable->reaches_host);
}

static unsigned variable_content(Makefile *self, Str name, unsigned depth);

static Str without_slashes(Str text) {
  while (str_ends_with(text, STR("/"))) text.len--;
  return text;
}

static unsigned path_content(Makefile *self, Str text, unsigned depth) {
  if (text.len == 0) return 0;
  size_t length = text.ptr[0] == '$' ? make_skip_reference(text, 0, (uint32_t)text.len)
                                     : toolkit_root_length(text, 0);
  Str name = make_referenced_variable(str_slice(text, 0, length)),
      rest = without_slashes(str_skip(text, length));
  unsigned content = name.len                       ? variable_content(self, name, depth + 1)
                     : length && text.ptr[0] == '/' ? HOLDS_TOOLKIT
                                                    : 0;
  if (rest.len == 0) return content;
  bool is_headers = str_ends_with(rest, STR("include")) &&
                    (rest.len <= strlen("//include") || str_starts_with(rest, STR("/targets/")));
  return (content & HOLDS_TOOLKIT) && is_headers ? HOLDS_HEADERS : 0;
}

/* In $(SOURCES:.cu=.o) and $(patsubst %.cu,%.o,...), the last ending is that of the result. */
static unsigned input_content(Makefile *self, Range range, unsigned depth) {
  const char *text = self->script->text.ptr;
  unsigned by_ending = 0, by_variable = 0;
  bool has_ending = false;
  if (range.start == range.end || text[range.start] == '-') return 0;
  for (Range rest = range; rest.start < rest.end;) {
    Range name = script_next_name(self->script, &rest);
    Str word = script_text(self->script, name);
    if (word.len == 0 || name.start == range.start) continue;
    if (text[name.start - 1] == '.' && (name.end == range.end || text[name.end] != '/')) {
      has_ending = true;
      by_ending = str_in(word, "cu hip c cc cpp cxx") ? HOLDS_SOURCE
                  : str_in(word, "o a so obj")        ? HOLDS_OBJECT
                                                      : 0;
    } else if (name.start >= 2 && text[name.start - 2] == '$' && make_assigns(self, word)) {
      by_variable |= variable_content(self, word, depth + 1);
    }
  }
  return has_ending ? by_ending : by_variable & HOLDS_INPUT;
}

static unsigned word_content(Makefile *self, const Word *word, unsigned depth) {
  Str text = word_text(self->script, word), flag = flag_name(text);
  if (names_gpu_compiler(text)) return HOLDS_COMPILER;
  text = make_without_echo_switch(text);
  if (str_starts_with(text, STR("$(shell ")) && str_contains(text, STR(" nvcc")) &&
      !str_contains(text, STR("-")))
    return str_contains(text, STR("dirname")) ? HOLDS_TOOLKIT : HOLDS_COMPILER;
  if (str_in(flag, "dc device-c")) return HOLDS_RDC | HOLDS_NO_LINK;
  if (str_in(flag, "rdc relocatable-device-code fgpu-rdc dlink device-link"))
    return str_ends_with(text, STR("false")) ? 0 : HOLDS_RDC;
  if (str_in(flag, "c compile dw E M MM S ptx cubin fatbin lib version cuda-device-only"))
    return HOLDS_NO_LINK;
  if (str_starts_with(text, STR("-l")) && !nvcc_flag_named(flag, true, NULL))
    return HOLDS_LINK_NAME;
  if (str_in(flag, "Ofast ffast-math")) return flag.ptr[0] == 'O' ? HOLDS_OFAST : HOLDS_FAST_MATH;
  if (str_contains(text, STR(",-")) && !str_starts_with(text, STR("-Wl,"))) return HOLDS_COMMAS;
  if (str_starts_with(text, STR("$(subst ")) && str_contains_ignoring_case(text, "comma"))
    return HOLDS_COMMAS;
  return path_content(self, text, depth) | input_content(self, word->range, depth);
}

static unsigned variable_content(Makefile *self, Str name, unsigned depth) {
  Variable *variable = variable_named(self, name);
  if (variable->is_evaluated || depth > DEEPEST) return variable->content;
  variable->is_evaluated = true;
  unsigned content = is_toolkit_variable(name) || (variable->values.len == 0 &&
                                                   str_in(name, "CUDA_DIR CUDADIR CUDAPATH"))
                         ? HOLDS_TOOLKIT
                     : str_in(name, "NVCC CUDACC NVXX HIPCC") ? HOLDS_COMPILER
                                                              : 0;
  VEC_EACH (const Range, value, &variable->values) {
    WordVec words = make_split(self->script, *value);
    VEC_EACH (const Word, word, &words)
      content |= word_content(self, word, depth) &
                 (words.len == 1 ? ~0U : ~(unsigned)(HOLDS_TOOLKIT | HOLDS_HEADERS));
  }
  return variable->content = content;
}

unsigned make_variable_content(Makefile *self, Str name) { return variable_content(self, name, 0); }
unsigned make_word_content(Makefile *self, const Word *word) { return word_content(self, word, 0); }

static void mark_references(Makefile *self, Range range, bool is_for_nvcc, unsigned depth) {
  const char *text = self->script->text.ptr;
  while (range.start < range.end && depth < DEEPEST) {
    Range name = script_next_name(self->script, &range);
    Variable *variable = name.start >= 2 && text[name.start - 2] == '$' && name.start < name.end
                             ? map_get(&self->variables, script_text(self->script, name))
                             : NULL;
    bool *reaches = !variable     ? NULL
                    : is_for_nvcc ? &variable->reaches_nvcc
                                  : &variable->reaches_host;
    if (!reaches || *reaches) continue;
    *reaches = true;
    VEC_EACH (const Range, value, &variable->values)
      mark_references(self, *value, is_for_nvcc, depth + 1);
  }
}

static void record_commands(Makefile *self, Range recipe) {
  WordVec words = make_split(self->script, recipe);
  for (size_t first = 0, end; first<words.len; first = end> first ? end : first + 1) {
    end = make_command_end(self->script, &words, first);
    if (end == first || str_in(word_text(self->script, &words.items[first]), "echo @echo"))
      continue;
    unsigned content = 0;
    for (size_t i = first; i < end; i++) content |= make_word_content(self, &words.items[i]);
    for (size_t i = first; i < end; i++) {
      const NvccFlag *flag =
          i > first ? nvcc_flag_named(flag_name(word_text(self->script, &words.items[i - 1])),
                                      false, NULL)
                    : NULL;
      bool is_hosts = flag && nvcc_flag_action(flag) == FLAG_FOR_HOST;
      mark_references(self, words.items[i].range, (content & HOLDS_COMPILER) && !is_hosts, 0);
    }
  }
}

void make_find_variable_uses(Makefile *self) {
  const Statement *statements = self->script->statements.items;
  for (size_t i = 0; i < self->lines->len; i++) {
    const MakeLine *line = &self->lines->items[i];
    if (line->kind != LINE_ASSIGNMENT || line->name.start == line->name.end ||
        statements[i].vendor == VENDOR_NVIDIA)
      continue;
    Variable *variable = variable_named(self, script_text(self->script, line->name));
    VEC_PUSH(self->script->arena, &variable->values, line->value);
  }
  VEC_EACH (const MakeLine, line, self->lines)
    if (line->kind == LINE_RECIPE || line->kind == LINE_RULE) record_commands(self, line->value);
}
