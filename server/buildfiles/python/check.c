/*
 * A file that builds with PyTorch's CUDAExtension, load or load_inline. On ROCm that passes the
 * "nvcc" flags to hipcc, so each list of them gets a HIP version, chosen by torch.version.hip.
 */
#include "buildfiles/python/python.h"

typedef struct {
  Script *script;
  const PyTokenVec *tokens;
  Statement *lines;
  Statement *import_before; /* where `import torch` is missing; NULL if it is there */
  bool is_setup;            /* else most of its lists have nothing to do with a build */
} SetupPy;

/* Empty outside the file. */
static Str text_at(const SetupPy *self, size_t index) {
  return index < self->tokens->len ? script_text(self->script, self->tokens->items[index].range)
                                   : STR("");
}

static bool is_at(const SetupPy *self, size_t index, const char *words) {
  return str_in(text_at(self, index), words);
}

static bool is_string(const SetupPy *self, size_t index) {
  return index < self->tokens->len && self->tokens->items[index].kind == PY_STRING;
}

static void find_import(SetupPy *self) {
  const PyToken *tokens = self->tokens->items;
  for (size_t i = 0; i < self->tokens->len; i++) {
    if (!is_at(self, i, "import from") ||
        self->lines[tokens[i].statement].range.start != tokens[i].range.start)
      continue;
    if (is_at(self, i, "import") && is_at(self, i + 1, "torch") && !is_at(self, i + 2, "as")) {
      self->import_before = NULL;
      return;
    }
    if (!self->import_before && is_at(self, i + 1, "torch"))
      self->import_before = &self->lines[tokens[i].statement];
  }
}

/* Whose branch of `a if test else b` the tokens from `first` to `last` are. */
static Vendor vendor_in_expression(const SetupPy *self, size_t first, size_t last) {
  enum { REACH = 24 };
  const PyToken *tokens = self->tokens->items;
  bool is_else = is_at(self, first - 1, "else");
  if (!is_else && !is_at(self, last + 1, "if")) return VENDOR_ANY;
  for (size_t step = 2; step < REACH; step++) {
    size_t other = is_else ? first - step : last + step;
    if (!is_at(self, other, is_else ? "if" : "else")) continue;
    VendorCondition test = vendor_condition(
        self->script, is_else ? (Range){tokens[other].range.end, tokens[first - 1].range.start}
                              : (Range){tokens[last + 1].range.end, tokens[other].range.start});
    if (!is_else || !test.vendor) return test.vendor;
    return !test.is_decisive ? VENDOR_ANY : test.vendor == VENDOR_AMD ? VENDOR_NVIDIA : VENDOR_AMD;
  }
  return VENDOR_ANY;
}

static Vendor vendor_of(const SetupPy *self, size_t opener) {
  const PyToken *tokens = self->tokens->items;
  Vendor vendor = self->lines[tokens[opener].statement].vendor;
  for (size_t bracket = opener + 1; bracket && !vendor;) {
    vendor = vendor_in_expression(self, bracket - 1, tokens[bracket - 1].partner);
    bracket = tokens[bracket - 1].bracket;
  }
  return vendor;
}

/* The elements that are plain strings; anything else between them ends a flag's reach. */
static WordVec words_of_list(const SetupPy *self, size_t opener) {
  const PyToken *tokens = self->tokens->items;
  size_t closer = tokens[opener].partner;
  WordVec words = {0};
  for (size_t first = opener + 1, end; first < closer; first = end + 1) {
    for (end = first; end < closer && !is_at(self, end, ",");)
      end = (tokens[end].partner ? tokens[end].partner : end) + 1;
    if (end == first) continue;
    Range whole = {tokens[first].range.start, tokens[end - 1].range.end};
    Range inner = is_string(self, first) ? tokens[first].inner : whole;
    char quote = self->script->text.ptr[inner.start - 1];
    Str prefix = script_text(self->script, (Range){whole.start, inner.start});
    VEC_PUSH(self->script->arena, &words,
             (Word){inner, whole,
                    str_format(self->script->arena, "%c, %.*s", quote, STR_ARG(prefix)),
                    .literal = python_literal(self->script, &tokens[first]),
                    .is_expression = !is_string(self, first)});
  }
  return words;
}

/* Whether the name or key that the list goes to, shortly before it, has `word` in it. */
static bool is_assigned_to(const SetupPy *self, size_t opener, const char *word) {
  enum { REACH = 6 };
  const PyToken *tokens = self->tokens->items;
  for (size_t back = 1; back <= REACH && back <= opener; back++) {
    if (tokens[opener - back].statement != tokens[opener].statement ||
        is_at(self, opener - back, ","))
      break;
    if (str_contains_ignoring_case(text_at(self, opener - back), word)) return true;
  }
  return false;
}

static void check_libraries(const SetupPy *self, const WordVec *words) {
  Map linked = {0};
  VEC_EACH (const Word, word, words) {
    const Mapping *row = word->range.start > word->removal.start
                             ? library_row(self->script, word_text(self->script, word))
                             : NULL;
    if (row) check_library(self->script, word, row, "", &linked);
  }
}

/* `flags.append("-x")` becomes `flags.extend(["-x"])`, so that there is a list to choose. */
static void turn_into_list(const SetupPy *self, Statement *list, size_t opener) {
  Arena *arena = self->script->arena;
  const PyToken *tokens = self->tokens->items;
  list->is_bare_element = true;
  VEC_EACH (Fix *const, fix, &list->fixes) {
    fix_replace(arena, *fix, tokens[opener - 1].range, STR("extend"));
    if (script_keeps_both(self->script, list)) continue;
    Range inside = {list->range.start + 1, list->range.end - 1};
    fix_rewrite(arena, *fix, list->range, STR("([$0])"), &inside, 1);
  }
}

static void check_list(SetupPy *self, size_t opener, Statement *list) {
  Script *script = self->script;
  const PyToken *tokens = self->tokens->items;
  *list = (Statement){{tokens[opener].range.start, tokens[tokens[opener].partner].range.end},
                      .vendor = vendor_of(self, opener)};
  bool is_for_nvcc = is_assigned_to(self, opener, "nvcc") ||
                     is_assigned_to(self, opener, "cuda_cflags") ||
                     is_assigned_to(self, opener, "cuda_flags");
  if (list->vendor == VENDOR_NVIDIA || !(self->is_setup || is_for_nvcc)) return;
  script->current = list;
  WordVec words = words_of_list(self, opener);
  if (words.len && names_gpu_compiler(word_text(script, words.items))) return;
  if (is_assigned_to(self, opener, "libraries") || is_assigned_to(self, opener, "libs"))
    check_libraries(self, &words);
  check_flags(script, &words, &(FlagContext){is_for_nvcc});
  if (is_at(self, opener, "(")) turn_into_list(self, list, opener);
  VEC_EACH (Fix *const, fix, &list->fixes)
    if (self->import_before && script_keeps_both(script, list))
      script_add_before(script, *fix, self->import_before, STR("import torch"));
}

static bool opens_list(const SetupPy *self, size_t index) {
  enum { DEEPEST = 8 }; /* each level of a ported list holds all those inside it again */
  const PyToken *tokens = self->tokens->items;
  if (!tokens[index].partner || tokens[index].depth > DEEPEST) return false;
  if (is_at(self, index, "("))
    return is_at(self, index - 1, "append") && is_string(self, index + 1);
  bool is_subscript =
      index > 0 && tokens[index - 1].statement == tokens[index].statement &&
      (tokens[index - 1].kind == PY_NAME ? !is_at(self, index - 1, "return else in or and")
                                         : is_at(self, index - 1, "] )"));
  return is_at(self, index, "[") && !is_subscript && !is_at(self, index - 1, "in");
}

static void check_use_of_toolkit(SetupPy *self, size_t index) {
  Script *script = self->script;
  const PyToken *token = &self->tokens->items[index];
  if (self->lines[token->statement].vendor == VENDOR_NVIDIA) return;
  Str text = script_text(script, token->inner), program = str_cut(&text, ' ');
  bool is_key = is_at(self, index + 1, ": in") ||
                (is_at(self, index - 1, "[") && is_at(self, index + 1, "]")) ||
                is_at(self, index - 2, "get setdefault");
  if (names_gpu_compiler(program) && str_ends_with(program, STR("nvcc")) && !is_key &&
      token->bracket && !is_at(self, index - 2, "print"))
    script_report(script, &rule_build_compiler, SEVERITY_WARNING, token->inner,
                  "A ROCm machine has no nvcc. Run it only if torch.version.hip is None.");
}

void python_check(Script *script, const void *syntax) {
  SetupPy self = {script, syntax, script->statements.items};
  self.is_setup = str_contains(script->text, STR("CUDAExtension"));
  if (!self.is_setup && !str_contains(script->text, STR("extra_cuda_cflags")) &&
      !str_contains(script->text, STR("load_inline")))
    return;
  find_import(&self);
  /* The lists go after the lines, in room that is made first, as fixes point at both. */
  size_t line_count = script->statements.len;
  for (size_t i = 0; i < self.tokens->len; i++)
    if (opens_list(&self, i)) VEC_PUSH(script->arena, &script->statements, (Statement){0});
  if (self.import_before)
    self.import_before = script->statements.items + (self.import_before - self.lines);
  self.lines = script->statements.items;
  for (size_t i = 0, next = line_count; i < self.tokens->len; i++)
    if (opens_list(&self, i))
      check_list(&self, i, &script->statements.items[next++]);
    else if (is_string(&self, i))
      check_use_of_toolkit(&self, i);
}
