/* A call between the host and the device that nvcc allows, or never sees. */
#include "compiler/repairs/language/function_head.h"
#include "compiler/repairs/language/language.h"
#include "model/execution_space.h"

enum { BOTH_SIDES = FUNCTION_HOST | FUNCTION_DEVICE };

static bool depends_on_pass(const MacroDefinition *macro) {
  const Source *source = macro->source;
  for (uint32_t branch = macro->directive->branch; branch;
       branch = source->branches.items[branch].parent)
    if (tests_arch(source, branch)) return true;
  return false;
}

static bool says(const MacroDefinition *macro, Keyword keyword) {
  return find_keyword(macro->source, macro->directive->body, keyword) != 0;
}

/* Whether the macro gives `__device__` only where __CUDA_ARCH__ is defined. */
static bool is_device_in_one_pass(const MacroDefinitionVec *macros) {
  size_t with_device = 0;
  VEC_EACH (const MacroDefinition, macro, macros) {
    if (macro->directive->parameters || (says(macro, KW_DEVICE) && !depends_on_pass(macro)))
      return false;
    with_device += says(macro, KW_DEVICE);
  }
  return with_device && with_device < macros->len;
}

/* On a variable, the macro gives each side a copy of its own, which `__device__` would end. */
static bool marks_only_functions(const UnitFiles *unit, Str macro) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, macro) {
      if (token_in_directive(source, use) || is_preceded_by(source, use, TOK_RBRACKET)) continue;
      const Function *function = source_function_of(source, use);
      if (!function || use > function->name) return false;
    }
  }
  return true;
}

static void define_for_both_sides(CompilerError *self, const MacroDefinition *macro) {
  const Directive *directive = macro->directive;
  const Source *source = macro->source;
  SourceToken name = {macro->file, source, directive->operands.first};
  if (says(macro, KW_DEVICE)) {
    if (!says(macro, KW_HOST))
      repair_prefix(self, token_beside(name, find_keyword(source, directive->body, KW_DEVICE)),
                    STR("__host__ "));
    return;
  }
  Str body = span_text(source, directive->body);
  repair_surround(
      self, span_beside(name, directive->keyword - 1, directive->operands.end),
      str_format(self->unit->arena, "#ifdef __HIPCC__\n#define %.*s %s__device__%s%.*s\n#else",
                 STR_ARG(token_text(source, name.id)), says(macro, KW_HOST) ? "" : "__host__ ",
                 body.len ? " " : "", STR_ARG(body)),
      STR("#endif"));
}

static bool repair_macro_of_one_pass(CompilerError *self, const FunctionHead *callee) {
  const Source *source = callee->name.source;
  for (TokenId at = callee->specifiers.first; at < callee->specifiers.end; at++) {
    Str name = token_text(source, at);
    MacroDefinitionVec macros = macro_definitions(self->unit, name);
    if (!is_device_in_one_pass(&macros)) continue;
    offer_repair(self, marks_only_functions(self->unit, name) ? FIX_SAFE : FIX_REVIEW,
                 STR("Define the macro as __host__ __device__ in both passes"))
        ->check = STR("that the host reads no variable which this macro puts on the device");
    VEC_EACH (const MacroDefinition, macro, &macros) define_for_both_sides(self, macro);
    return explain_strictness(self, "Clang checks all calls in both its passes, so a function's "
                                    "execution space cannot depend on __CUDA_ARCH__.");
  }
  return false;
}

static bool is_constexpr(const UnitFiles *unit, const FunctionHead *head) {
  const Source *source = head->name.source;
  for (TokenId at = head->specifiers.first; at < head->specifiers.end; at++) {
    if (token_is(source, at, "constexpr")) return true;
    MacroDefinitionVec macros = macro_definitions(unit, token_text(source, at));
    VEC_EACH (const MacroDefinition, macro, &macros)
      if (str_contains(span_text(macro->source, macro->directive->body), STR("constexpr")))
        return true;
  }
  return false;
}

static bool is_defaulted(const FunctionHead *head) {
  const Source *source = head->name.source;
  TokenId at = token_skip(source, head->parameters);
  return match_sequence(source, at + token_is(source, at, "noexcept"), "= default") != 0;
}

static bool is_copy_constructor(const FunctionHead *head) {
  const Source *source = head->name.source;
  TokenId type = head->parameters + 1;
  while (token_keyword(source, type) == KW_QUALIFIER) type++;
  return str_eq(token_text(source, type), token_text(source, head->name.id));
}

/* Whether it does no more than copy members, so that it reads no device memory. */
static bool only_copies(const FunctionHead *head) {
  const Source *source = head->name.source;
  if (!head->body || !span_is_empty(span_inside(source, head->body))) return false;
  for (TokenId at = token_skip(source, head->parameters); at < head->body; at++) {
    TokenKind kind = token_kind(source, at);
    if (str_in(token_text(source, at), "* -> [ new &") ||
        (kind == TOK_LPAREN && source->tokens[at].parent > head->parameters))
      return false;
  }
  return true;
}

static bool is_in_launch(const CompilerError *self) {
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens)
    VEC_EACH (const Launch, launch, &token->source->launches)
      if (launch->arguments && launch->kernel.first <= token->id &&
          token->id <= token_partner(token->source, launch->arguments))
        return true;
  return false;
}

static void offer_both_sides(CompilerError *self, const FunctionHead *callee, FixKind kind) {
  if (!self->repair) offer_repair(self, kind, STR("Make it __host__ __device__"));
  if (kind == FIX_REVIEW) self->repair->kind = kind;
  self->repair->check =
      STR("that the host can run this function, and that it touches no device memory");
  repair_add_spaces(self, callee, BOTH_SIDES, NULL);
}

static bool repair_callee(CompilerError *self, const FunctionHead *callee) {
  if (!self->repair && repair_macro_of_one_pass(self, callee)) return true;
  if (callee->spaces != FUNCTION_DEVICE && callee->spaces != FUNCTION_HOST) return false;
  if (is_constexpr(self->unit, callee) || is_defaulted(callee)) {
    offer_both_sides(self, callee, FIX_SAFE);
    return explain_strictness(self, "nvcc lets both sides call a function that is constexpr or "
                                    "defaulted. Clang needs it to be __host__ __device__.");
  }
  bool is_destructor = token_kind(callee->name.source, callee->name.id) == TOK_TILDE;
  if (callee->spaces != FUNCTION_DEVICE || !(is_destructor || is_copy_constructor(callee)))
    return false;
  if (only_copies(callee))
    offer_both_sides(self, callee, FIX_SAFE);
  else if (!is_in_launch(self))
    return false;
  else if (!is_destructor)
    offer_both_sides(self, callee, FIX_REVIEW);
  return explain_strictness(self, "The host copies and destroys a kernel's arguments, so Clang "
                                  "needs their copy constructors and destructors on the host too.");
}

/* All overloads come to the caller's side at once, or the call could take the wrong one. */
bool repair_wrong_side(CompilerError *self) {
  bool is_known = false;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    Rejection rejection = note->classification.rejection;
    if (rejection != REJECTED_DEVICE_ONLY && rejection != REJECTED_HOST_ONLY &&
        !(error_is(self, MESSAGE_WRONG_SIDE) && note->classification.kind == MESSAGE_DECLARED_HERE))
      continue;
    FunctionHead callee = function_head_at(self, note);
    if (callee.name.id) is_known |= repair_callee(self, &callee);
  }
  return is_known;
}
