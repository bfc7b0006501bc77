/* A template calls a function that is declared after it, which nvcc finds and Clang does not. */
#include "base/strbuf.h"
#include "compiler/repairs/language/language.h"

/* Whether the name needs something between the caller and the function, or the port changes it. */
static bool is_unknown_before(SourceToken word, TokenId limit) {
  const Source *source = word.source;
  if (analysis_name_at(word.file->analysis, source->tokens[word.id].start)) return true;
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (declaration->kind != DECLARES_FUNCTION &&
        source->tokens[declaration->name].start > source->tokens[limit].start &&
        source->tokens[declaration->name].symbol == source->tokens[word.id].symbol)
      return true;
  return false;
}

/* Whether the head of `callee` can be repeated, as it is, before `caller`. */
static bool can_declare_before(SourceToken at, const Function *callee, const Function *caller) {
  const Source *source = at.source;
  Range between = span_range(source, (Span){caller->tokens.first, callee->tokens.end});
  if (!callee->body || callee->scope != caller->scope || qualifier_of(source, callee->name) ||
      source->tokens[callee->name].parent != source->tokens[caller->name].parent ||
      source_crosses_branches(source, between))
    return false;
  for (size_t i = source_directive_from(source, between.start);
       i < source->directives.len && source->directives.items[i].range.start < between.end; i++)
    if (source->directives.items[i].kind == DIRECTIVE_INCLUDE) return false;
  for (TokenId id = callee->tokens.first; id < callee->body; id++)
    if (str_in(token_text(source, id), "= auto") ||
        (token_is_identifier(source, id) &&
         is_unknown_before(token_beside(at, id), caller->tokens.first)))
      return false;
  return true;
}

/* All the later overloads are declared, or the template could call the wrong one. */
static void offer_declarations(CompilerError *self, SourceToken call, const Function *caller) {
  const Source *source = call.source;
  StrBuf text = {self->unit->arena};
  bool is_used_outside_templates = false;
  EACH_USE (use, source, token_text(source, call.id)) {
    const Function *function = source_function_of(source, use);
    if (use < caller->tokens.end || token_in_directive(source, use)) continue;
    if (!function || function->name != use) {
      is_used_outside_templates |= !function || !(function->flags & FUNCTION_TEMPLATE);
      continue;
    }
    /* Other code on the way must go on seeing only the overloads that it sees now. */
    if (is_used_outside_templates || !can_declare_before(call, function, caller)) return;
    strbuf_format(&text, "%.*s;\n",
                  STR_ARG(span_text(source, (Span){function->tokens.first, function->body})));
  }
  if (text.len == 0) return;
  offer_repair(self, FIX_SAFE, STR("Declare the function before the template"));
  repair_prefix(self, token_beside(call, caller->tokens.first),
                str_replace_all(self->unit->arena, strbuf_str(&text), STR("\r"), STR("")));
}

bool repair_late_declaration(CompilerError *self) {
  if (!error_is(self, MESSAGE_DECLARED_TOO_LATE)) return false;
  SourceToken call = token_written_at(self, self->diagnostic->message.place);
  const Function *caller = call.id ? source_function_of(call.source, call.id) : NULL;
  if (caller && str_eq(token_text(call.source, call.id), compiler_error_class(self)->name))
    offer_declarations(self, call, caller);
  return explain_strictness(self, "nvcc lets a template call a function that is declared after it, "
                                  "and Clang does not. Declare the function before the template.");
}
