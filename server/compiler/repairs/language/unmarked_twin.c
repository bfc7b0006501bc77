/*
 * A function that is `__device__` in one declaration and unmarked in another. Clang takes them for
 * two overloads without a word, and objects only to a call from or to the unmarked one.
 */
#include "compiler/repairs/language/function_head.h"
#include "compiler/repairs/language/language.h"

/* Passes the names of parameters and their default values. */
static TokenId next_type_token(const Source *source, TokenId open, TokenId at) {
  TokenId close = token_partner(source, open);
  if (token_is_identifier(source, at) && declares_local(source, at)) at++;
  if (token_kind(source, at) != TOK_ASSIGN) return at;
  while (at < close && token_kind(source, at) != TOK_COMMA) at = token_skip(source, at);
  return at;
}

static bool spells_same_parameters(const FunctionHead *a, const FunctionHead *b) {
  const Source *left = a->name.source, *right = b->name.source;
  TokenId i = a->name.id, j = b->name.id, end = token_partner(left, a->parameters);
  for (; i <= end; i++, j++) {
    if (i > a->parameters) i = next_type_token(left, a->parameters, i);
    if (j > b->parameters) j = next_type_token(right, b->parameters, j);
    if (!str_eq(token_text(left, i), token_text(right, j))) return false;
  }
  return end && token_is(left, i, "const") == token_is(right, j, "const");
}

/* The innermost class or namespace, whether it qualifies the name or lies around it. */
static Str owner_of(const Source *source, const Function *function) {
  Str record = class_of_method(source, function);
  return record.len ? record : source->scopes.items[function->scope].name;
}

static bool is_conditional(const Source *source, const Function *function) {
  uint32_t branch = source_branch_at(source, source->tokens[function->name].start);
  return branch && !source->branches.items[branch].is_include_guard;
}

/*
 * The other declaration, if one of the two is the definition. CUDA cannot overload by execution
 * space, so they are one function, unless an #if chooses between them.
 */
static FunctionHead device_twin(const UnitFiles *unit, const FunctionHead *head,
                                const Function *function) {
  Str name = token_text(head->name.source, head->name.id);
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Function *other = source_function_of(source, use);
      if (!other || other->name != use || !other->body == !function->body ||
          is_conditional(source, other) ||
          !str_eq(owner_of(source, other), owner_of(head->name.source, function)))
        continue;
      FunctionHead twin = function_head_of(unit, (SourceToken){(*file)->ported_file, source, use});
      if (twin.spaces & FUNCTION_DEVICE && spells_same_parameters(head, &twin)) return twin;
    }
  }
  return (FunctionHead){0};
}

/* `inside` is any token of the unmarked function. */
static bool mark_like_twin(CompilerError *self, SourceToken inside) {
  const Function *function = inside.id ? source_function_of(inside.source, inside.id) : NULL;
  if (!function) return false;
  FunctionHead head = function_head_of(self->unit, token_beside(inside, function->name));
  if (!head.name.id || head.spaces) return false;
  FunctionHead twin = device_twin(self->unit, &head, function);
  if (!twin.name.id) return false;
  offer_repair(self, FIX_SAFE, STR("Give both declarations the same execution space"));
  repair_add_spaces(self, &head, twin.spaces, function->body ? &twin : NULL);
  self->is_repaired_per_use = true;
  return explain_strictness(self, "Clang needs __device__ on each declaration of a function, and "
                                  "not on one alone.");
}

bool repair_unmarked_twin(CompilerError *self) {
  SourceToken call = token_written_at(self, self->diagnostic->message.place);
  if (error_is(self, MESSAGE_WRONG_SIDE) && mark_like_twin(self, call)) return true;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    Rejection rejection = note->classification.rejection;
    if ((rejection == REJECTED_DEVICE_ONLY && mark_like_twin(self, call)) ||
        (rejection == REJECTED_HOST_ONLY &&
         mark_like_twin(self, token_written_at(self, note->place))))
      return true;
  }
  return false;
}
