/* Mistakes in a template that nvcc accepts, and Clang refuses from release 19 on. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "rules/context.h"

static bool is_in_unused_template(const CompilerError *self) {
  const Source *source = ported_file_source(self->ported_file);
  const Function *function = source_function_of(source, compiler_error_token(self));
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (note->classification.kind == MESSAGE_INSTANTIATION) return false;
  /* Clang names the current instantiation with the template's own parameters. */
  Str owner = compiler_error_class(self)->type;
  size_t less = str_find_char(owner, '<');
  if (!function || less == STR_NPOS) return false;
  Str scope = source->scopes.items[function->scope].name;
  return str_eq(str_slice(owner, 0, less), scope) ||
         ((function->flags & FUNCTION_TEMPLATE) &&
          str_contains(span_text(source, (Span){function->tokens.first, function->name}),
                       str_slice(owner, 0, less + 1)));
}

static void offer_to_remove_keyword(CompilerError *self) {
  enum { REACH = 4 };
  SourceToken token = error_token(self);
  for (TokenId at = token.id; at && token.id - at < REACH; at--) {
    if (token_keyword(token.source, at) != KW_TEMPLATE) continue;
    offer_repair(self, FIX_SAFE, STR("Remove `template`"));
    repair_replace(self, token.file,
                   (Range){token.source->tokens[at].start, token.source->tokens[at + 1].start},
                   STR(""));
    return;
  }
}

bool repair_old_template(CompilerError *self) {
  MessageKind kind = compiler_error_class(self)->kind;
  if (kind == MESSAGE_TEMPLATE_KEYWORD) {
    offer_to_remove_keyword(self);
    compiler_error_explain(self, "old-template",
                           "nvcc accepts `template` before a name that has no template arguments, "
                           "and Clang does not. Remove the keyword.");
    return true;
  }
  if (kind != MESSAGE_NO_MEMBER || !compiler_error_token(self) || !is_in_unused_template(self))
    return false;
  compiler_error_explain(self, "old-template",
                         "Clang checks a template even if nothing instantiates it, and nvcc does "
                         "not. Correct the member's name, or delete the function if it is unused.");
  return true;
}
