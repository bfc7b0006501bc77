/* `std::array::at` in device code. It can throw, which Clang refuses, and nvcc leaves out. */
#include "compiler/repairs/language/function_head.h"
#include "compiler/repairs/language/language.h"
#include "syntax/declared_type.h"

static bool is_at_call(const Source *source, TokenId name) {
  return token_is(source, name, "at") && is_method_call(source, name) && call_open(source, name);
}

static void subscript(CompilerError *self, SourceToken name) {
  const Source *source = name.source;
  if (is_preceded_by(source, name.id, TOK_ARROW)) {
    repair_replace(self, name.file, token_range(source, name.id), STR("operator[]"));
    return;
  }
  repair_replace(self, name.file, span_range(source, (Span){name.id - 1, name.id + 2}), STR("["));
  repair_replace(self, name.file, token_range(source, token_partner(source, name.id + 1)),
                 STR("]"));
}

/* The one declaration of `object` in the function; 0 if it has none, or several. */
static TokenId sole_declaration(const Source *source, const Function *function, TokenId object) {
  TokenId found = 0;
  EACH_USE (use, source, token_text(source, object)) {
    if (!span_has(function->tokens, use) || !declares_local(source, use)) continue;
    if (found) return 0;
    found = use;
  }
  return found;
}

/* Host code would lose its check, and another instantiation may have an `at` of its own. */
static void offer_subscripts(CompilerError *self, SourceToken name) {
  const Source *source = name.source;
  const Function *function = source_function_of(source, name.id);
  unsigned spaces =
      function ? function_head_of(self->unit, token_beside(name, function->name)).spaces : 0;
  TokenId object = sole_identifier(source, object_of(source, name.id));
  TokenId declaration = function && object ? sole_declaration(source, function, object) : 0;
  bool is_array = !is_generic(self, name) ||
                  (declaration && str_is(declarator_type(source, declaration).name, "array"));
  offer_repair(self, runs_only_on_device(spaces) && is_array ? FIX_SAFE : FIX_REVIEW,
               STR("Use a subscript"))
      ->check =
      STR("that the object is always a std::array, and no host code relies on the exception");
  if (!declaration) {
    subscript(self, name);
    return;
  }
  /* Clang names one call in a parse. */
  EACH_USE (use, source, token_text(source, object))
    if (use > declaration && span_has(local_scope(source, declaration), use) &&
        !is_member_access(source, use) && is_at_call(source, member_of(source, use)))
      subscript(self, token_beside(name, member_of(source, use)));
}

bool repair_array_at(CompilerError *self) {
  const CompilerMessage *call = error_note(self, MESSAGE_CALLED_BY);
  if (!call || !error_is(self, MESSAGE_WRONG_SIDE) ||
      !str_ends_with(self->diagnostic->message.place.file, STR("/array")))
    return false;
  SourceTokenVec tokens = message_tokens(self, call);
  VEC_EACH (const SourceToken, name, &tokens) {
    if (!is_at_call(name->source, name->id)) continue;
    offer_subscripts(self, *name);
    break;
  }
  return explain_strictness(self, "std::array::at can throw, which device code cannot. Use a "
                                  "subscript.");
}
