/* Mistakes in a template that nvcc accepts, and Clang refuses from release 19 on. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "syntax/match.h"

/* Clang names the current instantiation with the template's own parameters. */
static bool is_in_unused_template(const CompilerError *self, SourceToken member) {
  const Source *source = member.source;
  const Function *function = source_function_of(source, member.id);
  Str owner = compiler_error_class(self)->types[0].canonical;
  size_t less = str_find_char(owner, '<');
  if (!function || less == STR_NPOS || error_note(self, MESSAGE_INSTANTIATION) ||
      !is_in_template(self, member))
    return false;
  size_t start = less;
  while (start && is_word_char(owner.ptr[start - 1])) start--;
  Str name = str_slice(owner, start, less);
  for (uint32_t scope = function->scope; scope; scope = source->scopes.items[scope].parent)
    if (str_eq(source->scopes.items[scope].name, name)) return true;
  return str_contains(span_text(source, (Span){function->tokens.first, function->name}),
                      str_slice(owner, start, less + 1));
}

/*
 * The type of a comma expression is unknown until the template is instantiated, so the member is
 * looked up only then, as by nvcc. `void()` keeps an overloaded comma out.
 */
static void offer_to_defer_lookup(CompilerError *self) {
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, member, &tokens) {
    Span object = object_of(member->source, member->id);
    if (span_is_empty(object)) continue;
    offer_repair(self, FIX_SAFE, STR("Look for the member only when the template is used"));
    repair_wrap(self, span_beside(*member, object.first, object.end), STR("(void(), "), STR(")"));
    return;
  }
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
  SourceToken member = token_written_at(self, self->diagnostic->message.place);
  if (kind != MESSAGE_NO_MEMBER || !member.id || !is_in_unused_template(self, member)) return false;
  offer_to_defer_lookup(self);
  compiler_error_explain(self, "old-template",
                         "Clang checks a template even if nothing instantiates it, and nvcc does "
                         "not. Correct the member's name, or delete the function if it is unused.");
  return true;
}
