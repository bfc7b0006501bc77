/* Parts of a declaration that stand where only nvcc, or the compilers that it runs, take them. */
#include "compiler/repairs/language/language.h"

static bool is_names(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_kind(source, at) != TOK_NAME) return false;
  return !span_is_empty(span) && !source_crosses_branches(source, span_range(source, span));
}

static Str with_blank(const CompilerError *self, const Source *source, Span span) {
  return str_concat(self->unit->arena, span_text(source, span), STR(" "));
}

/* `operator() __device__ (int i)` */
static bool move_before_operator(CompilerError *self, SourceToken keyword) {
  const Source *source = keyword.source;
  if (token_keyword(source, keyword.id) != KW_OPERATOR) return false;
  Span words = {token_skip(source, keyword.id + 1), token_skip(source, keyword.id + 1)};
  while (token_kind(source, words.end) == TOK_NAME) words.end++;
  if (!is_names(source, words) || token_kind(source, words.end) != TOK_LPAREN) return false;
  offer_repair(self, FIX_SAFE, STR("Move it before the operator's name"));
  repair_prefix(self, token_beside(keyword, qualified_start(source, keyword.id)),
                with_blank(self, source, words));
  repair_replace(self, keyword.file,
                 (Range){source->tokens[words.first - 1].end, source->tokens[words.end].start},
                 STR(""));
  return true;
}

/* `__shared__ alignas(16) float cells[4]`. The words move, as the argument may hold CUDA's names.
 */
static bool move_after_alignment(CompilerError *self, SourceToken attribute) {
  const Source *source = attribute.source;
  if (!token_is(source, attribute.id, "alignas") || !is_called(source, attribute.id)) return false;
  Span words = {statement_start(source, attribute.id), attribute.id};
  if (!is_names(source, words) || find_keyword(source, words, KW_TYPEDEF)) return false;
  offer_repair(self, FIX_SAFE, STR("Put `alignas` first"));
  repair_delete(self, span_beside(attribute, words.first, words.end));
  repair_prefix(self, token_beside(attribute, token_skip(source, attribute.id + 1)),
                with_blank(self, source, words));
  return true;
}

/* `__device__ __shared__ int count;` in a function. */
static bool remove_device(CompilerError *self, SourceToken keyword) {
  const Source *source = keyword.source;
  if (token_keyword(source, keyword.id) != KW_DEVICE ||
      !find_keyword(source, statement_around(source, keyword.id), KW_SHARED))
    return false;
  offer_repair(self, FIX_SAFE, STR("Remove `__device__`"));
  repair_delete(self, span_beside(keyword, keyword.id, keyword.id + 1));
  return true;
}

/* `struct Box { void Box::clear(); };` */
static bool remove_qualifier(CompilerError *self, SourceToken name) {
  if (!qualifier_of(name.source, name.id)) return false;
  offer_repair(self, FIX_SAFE, STR("Remove the qualifier"));
  repair_delete(self, span_beside(name, qualified_start(name.source, name.id), name.id));
  return true;
}

static bool is_restrict(const Source *source, Span span) {
  return span.end == span.first + 1 &&
         str_in(token_text(source, span.first), "__restrict__ __restrict");
}

/* `const __restrict__ float *cells`. A macro for the word stays, as its other uses are right. */
static bool remove_restrict(CompilerError *self, SourceToken keyword) {
  const Directive *directive = source_directive_of(keyword.source, keyword.id);
  bool is_word = is_restrict(keyword.source, span_of(keyword.id)) &&
                 !(directive && is_restrict(keyword.source, directive->body));
  MacroDefinitionVec macros = macro_definitions(self->unit, token_text(keyword.source, keyword.id));
  VEC_EACH (const MacroDefinition, macro, &macros)
    is_word |= is_restrict(macro->source, macro->directive->body);
  if (!is_word) return false;
  offer_repair(self, FIX_SAFE, STR("Remove the qualifier"));
  repair_delete(self, span_beside(keyword, keyword.id, keyword.id + 1));
  return true;
}

static const struct {
  MessageKind kind;
  bool (*offer)(CompilerError *self, SourceToken token);
  const char *explanation;
} FORMS[] = {
    {MESSAGE_OPERATOR_AS_DATA, move_before_operator,
     "Clang takes __host__ and __device__ only before the name of an operator."},
    {MESSAGE_MISPLACED_ATTRIBUTE, move_after_alignment,
     "Clang takes alignas only at the start of a declaration."},
    {MESSAGE_DEVICE_LOCAL, remove_device,
     "__device__ adds nothing to __shared__, and Clang refuses it in a function."},
    {MESSAGE_MISPLACED_RESTRICT, remove_restrict,
     "nvcc ignores __restrict__ on what is no pointer, and Clang refuses it."},
    {MESSAGE_EXTRA_QUALIFICATION, remove_qualifier,
     "Clang does not take the name of a class or namespace on a declaration inside it."},
};

bool repair_misplaced_specifier(CompilerError *self) {
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
    if (!error_is(self, FORMS[i].kind)) continue;
    SourceTokenVec tokens = error_tokens(self);
    VEC_EACH (const SourceToken, token, &tokens)
      if (FORMS[i].offer(self, *token)) return explain_strictness(self, FORMS[i].explanation);
  }
  return false;
}
