/* Finds the device code and NVRTC's options among the strings of a Python file. */
#include "buildfiles/python/modules.h"
#include "buildfiles/python/python.h"
#include "strings/device_text.h"
#include "strings/hiprtc.h"

typedef struct {
  StringChecker *checker;
  const Script *script;
  const PyToken *tokens;
  size_t count;
} PyStrings;

/* Empty outside the file. */
static Str text_at(const PyStrings *self, size_t index) {
  return index < self->count ? script_text(self->script, self->tokens[index].range) : STR("");
}

static bool is_at(const PyStrings *self, size_t index, const char *words) {
  return str_in(text_at(self, index), words);
}

static bool is_kind(const PyStrings *self, size_t index, PyTokenKind kind) {
  return index < self->count && self->tokens[index].kind == kind;
}

static bool on_one_line(const PyStrings *self, size_t a, size_t b) {
  return a < self->count && b < self->count &&
         self->tokens[a].statement == self->tokens[b].statement;
}

/* What the operator or method after the token does with the fields of a string. */
static FieldSyntax fields_after(const PyStrings *self, size_t last) {
  if (is_at(self, last + 1, "%")) return FIELDS_PERCENT;
  if (!is_at(self, last + 1, ".")) return FIELDS_NONE;
  if (is_at(self, last + 2, "format format_map")) return FIELDS_BRACES;
  return is_at(self, last + 2, "replace") ? FIELDS_UNKNOWN : FIELDS_NONE;
}

/* The same for the brackets around the tokens, over which it moves `*first`. */
static FieldSyntax fields_around(const PyStrings *self, size_t *first, size_t last) {
  FieldSyntax fields = FIELDS_NONE;
  while (is_at(self, *first - 1, "(") && is_at(self, last + 1, ")")) {
    --*first;
    if (is_at(self, *first - 1, "Template")) {
      Str text = self->script->text;
      bool is_other = str_contains(text, STR("jinja")) || str_contains(text, STR("mako"));
      return fields_of_both(fields, is_other ? FIELDS_UNKNOWN : FIELDS_DOLLAR);
    }
    if (is_at(self, *first - 1, "dedent"))
      *first -= is_at(self, *first - 2, ".") ? 3 : 1;
    else if (is_kind(self, *first - 1, PY_NAME) && !is_at(self, *first - 1, "return"))
      break;
    fields = fields_of_both(fields, fields_after(self, ++last));
  }
  return fields;
}

/* How the text is filled in later, also through the variable that it is assigned to. */
static FieldSyntax later_fields(const PyStrings *self, size_t first, size_t last) {
  FieldSyntax fields = fields_around(self, &first, last), by_name = FIELDS_NONE;
  if (is_at(self, first - 2, "+") && is_at(self, first - 1, "="))
    first--;
  else if (!is_at(self, first - 1, "="))
    return fields;
  Str name = text_at(self, is_at(self, first - 3, ":") && !self->tokens[first].bracket &&
                                   is_at(self, first - 2, "str")
                               ? first - 4
                               : first - 2);
  for (size_t i = 0; i < self->count; i++) {
    if (!str_eq(text_at(self, i), name)) continue;
    size_t use = i;
    FieldSyntax there = fields_of_both(fields_after(self, i), fields_around(self, &use, i));
    if (there != by_name) by_name = fields_of_both(by_name, there);
  }
  return fields_of_both(fields, by_name);
}

/* The literal that continues the text of `index`, at once or after `+ value +`; else 0. */
static size_t next_literal(const PyStrings *self, size_t index, bool *follows_value) {
  size_t at = index + 1;
  *follows_value = false;
  while (is_at(self, at, "+")) {
    if (is_kind(self, ++at, PY_STRING)) break;
    *follows_value = true;
    while (on_one_line(self, index, at) && !is_at(self, at, "if else for and or") &&
           (is_kind(self, at, PY_NAME) || is_at(self, at, ".") || self->tokens[at].partner))
      at = (self->tokens[at].partner ? self->tokens[at].partner : at) + 1;
    if (!is_at(self, at, "+")) return 0;
  }
  return is_kind(self, at, PY_STRING) && on_one_line(self, index, at) ? at : 0;
}

static StringLiteral literal_at(const PyStrings *self, size_t index, bool follows_value) {
  const PyToken *token = &self->tokens[index];
  Str opener = script_text(self->script, (Range){token->range.start, token->inner.start});
  return (StringLiteral){token->range,
                         token->inner,
                         str_contains_ignoring_case(opener, "f") ? FIELDS_BRACES : FIELDS_NONE,
                         .is_raw = str_contains_ignoring_case(opener, "r"),
                         .is_python = true,
                         .can_break = token->bracket != 0,
                         .follows_value = follows_value};
}

/* Returns the last literal of the text that begins at `first`. */
static size_t check_chain(const PyStrings *self, size_t first) {
  StringLiteralVec literals = {0};
  size_t last = first, run = 0; /* `run` is where the last adjacent literals begin */
  bool follows_value = false, may_be_code = false;
  for (size_t at = first;;) {
    if (at > last + 1) run = literals.len;
    may_be_code |= has_device_word(text_at(self, at));
    VEC_PUSH(self->script->arena, &literals, literal_at(self, at, follows_value));
    last = at;
    at = next_literal(self, at, &follows_value);
    if (!at) break;
  }
  bool is_docstring = !on_one_line(self, first - 1, first);
  if (!may_be_code || is_docstring || is_at(self, first - 2, "print") ||
      self->script->statements.items[self->tokens[first].statement].vendor == VENDOR_NVIDIA)
    return last;
  FieldSyntax later = later_fields(self, first, last);
  for (size_t i = 0; i < literals.len; i++) {
    StringLiteral *literal = &literals.items[i];
    if (i >= run) literal->fields = fields_of_both(literal->fields, fields_after(self, last));
    /* What is filled twice is read as it is filled first, and no edit writes either's signs. */
    if (literal->fields && later) literal->is_filled_again = true;
    if (!literal->fields) literal->fields = later;
  }
  check_kernel_string(self->checker, literals);
  return last;
}

/* Whether the string is in a tuple or list that goes to a name such as `options`. */
static bool is_option(const PyStrings *self, size_t index) {
  size_t opener = (size_t)self->tokens[index].bracket - 1, name = opener - 2;
  if (!self->tokens[index].bracket || !is_at(self, index - 1, "( [ ,")) return false;
  if (is_at(self, opener - 1, "append") || is_at(self, name, "+"))
    name--;
  else if (is_at(self, opener - 1, ",") && self->tokens[opener].bracket)
    return is_at(self, (size_t)self->tokens[opener].bracket - 2, "RawKernel RawModule");
  else if (!is_at(self, opener - 1, "="))
    return false;
  return str_contains_ignoring_case(text_at(self, name), "opt") &&
         !str_contains_ignoring_case(text_at(self, name), "nvcc");
}

static bool uses_cupy(Str text) {
  return str_contains(text, STR("RawKernel")) || str_contains(text, STR("RawModule"));
}

bool python_compiles_kernels(Str text) {
  return uses_cupy(text) || str_contains(text, STR("load_inline")) ||
         str_contains(text, STR("extra_cuda_cflags"));
}

void python_check_strings(StringChecker *checker, const Script *script, const PyTokenVec *tokens) {
  if (!python_compiles_kernels(script->text)) return;
  PyStrings self = {checker, script, tokens->items, tokens->len};
  bool has_cupy = uses_cupy(script->text),
       has_hipcc = str_contains(script->text, STR("load_inline"));
  for (size_t i = 0; i < self.count; i++)
    has_hipcc |= is_at(&self, i, "backend") && is_at(&self, i + 2, "'nvcc' \"nvcc\"");
  checker->compiler = has_cupy == has_hipcc ? STRINGS_FOR_UNKNOWN
                      : has_cupy            ? STRINGS_FOR_HIPRTC
                                            : STRINGS_FOR_HIPCC;
  for (size_t i = 0; i < self.count; i++) {
    if (!is_kind(&self, i, PY_STRING)) continue;
    if (has_cupy && is_option(&self, i) &&
        script->statements.items[self.tokens[i].statement].vendor != VENDOR_NVIDIA &&
        !is_at(&self, self.tokens[self.tokens[i].bracket - 1].partner + 1, "if"))
      check_rtc_option(checker->cx, self.tokens[i].inner, is_at(&self, i + 1, ", ) ]"));
    i = check_chain(&self, i);
  }
}
