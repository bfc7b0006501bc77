/* A `#pragma unroll` with no loop or no valid count. nvcc warns, and ignores it. */
#include "compiler/repairs/language/language.h"

static bool is_unroll(const Source *source, const Directive *directive) {
  return directive && directive->kind == DIRECTIVE_PRAGMA &&
         str_in(token_text(source, directive->operands.first), "unroll nounroll");
}

static SourceSpan whole_directive(SourceToken beside, const Directive *directive) {
  return span_beside(beside, directive->keyword - 1, directive->operands.end);
}

static bool is_unroll_macro(const UnitFiles *unit, Str name) {
  MacroDefinitionVec macros = macro_definitions(unit, name);
  VEC_EACH (const MacroDefinition, macro, &macros) {
    Span body = macro->directive->body;
    Str text = span_text(macro->source, body);
    if (str_contains(text, STR("unroll")) &&
        (str_starts_with(text, STR("#")) || token_skip(macro->source, body.first + 1) == body.end))
      return true;
  }
  return false;
}

/* The pragma just before a token, as a directive, a `_Pragma` or a macro; else empty. */
static SourceSpan pragma_before(const CompilerError *self, SourceToken token) {
  const Source *source = token.source;
  const Directive *holder = source_directive_of(source, token.id);
  if (!holder || is_unroll(source, holder)) {
    TokenId next = holder ? holder->next_code : token.id;
    uint32_t offset = holder ? holder->range.start : source->tokens[token.id].start;
    for (size_t i = source_directive_from(source, offset);
         i && source->directives.items[i - 1].next_code == next; i--)
      if (is_unroll(source, &source->directives.items[i - 1]))
        return whole_directive(token, &source->directives.items[i - 1]);
  }
  TokenId last = token_before(source, token.id);
  TokenId name = token_kind(source, last) == TOK_RPAREN ? token_skip_back(source, last) : last;
  bool is_pragma = token_is(source, name, "_Pragma")
                       ? str_contains(token_text(source, name + 2), STR("unroll"))
                       : is_unroll_macro(self->unit, token_text(source, name));
  return is_pragma ? span_beside(token, name, token.id) : (SourceSpan){0};
}

static SourceSpan stray_pragma(const CompilerError *self, SourceToken token) {
  const Directive *holder = source_directive_of(token.source, token.id);
  if (error_is(self, MESSAGE_NOT_CONSTANT))
    return is_unroll(token.source, holder) ? whole_directive(token, holder) : (SourceSpan){0};
  bool ends_block = token_kind(token.source, token.id) == TOK_RBRACE;
  return error_is(self, MESSAGE_BAD_UNROLL) || ends_block ? pragma_before(self, token)
                                                          : (SourceSpan){0};
}

bool repair_stray_unroll(CompilerError *self) {
  if (!error_is(self, MESSAGE_BAD_UNROLL) && !error_is(self, MESSAGE_EXPECTED_CODE) &&
      !error_is(self, MESSAGE_NOT_CONSTANT))
    return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens) {
    SourceSpan pragma = stray_pragma(self, *token);
    if (span_is_empty(pragma.span)) continue;
    bool may_serve_others = error_is(self, MESSAGE_NOT_CONSTANT) && is_instantiated(self);
    offer_repair(self, may_serve_others ? FIX_REVIEW : FIX_SAFE, STR("Remove the pragma"))->check =
        STR("that the template's other instantiations are fast enough without unrolling");
    repair_delete(self, pragma);
    self->is_repaired_per_use = !token_in_directive(token->source, token->id);
    return explain_strictness(self,
                              "nvcc ignores this #pragma unroll, and Clang refuses it. Remove it.");
  }
  return false;
}
