/*
 * Two declarations of one function with different execution spaces. nvcc merges the spaces, while
 * to Clang they are part of the function's signature.
 */
#include "compiler/repairs/language/function_head.h"
#include "compiler/repairs/language/language.h"

static bool same_parameters(const FunctionHead *a, const FunctionHead *b, Arena *arena) {
  return split_at_commas(arena, a->name.source, span_inside(a->name.source, a->parameters)).len ==
         split_at_commas(arena, b->name.source, span_inside(b->name.source, b->parameters)).len;
}

/* The declaration that the function at the error was meant to match, if the notes agree on it. */
static FunctionHead earlier_declaration(const CompilerError *self, const FunctionHead *later) {
  FunctionHead found = {0};
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    MessageKind kind = note->classification.kind;
    if (kind != MESSAGE_NEAR_MATCH && note->classification.rejection != REJECTED_OTHER_SPACE &&
        !(kind == MESSAGE_PREVIOUS && error_is(self, MESSAGE_OTHER_SPACE)))
      continue;
    FunctionHead head = function_head_at(self, note);
    if (!head.name.id ||
        (kind == MESSAGE_NEAR_MATCH && !same_parameters(&head, later, self->unit->arena)))
      continue;
    if (found.name.id && found.spaces != head.spaces) return (FunctionHead){0};
    if (!found.name.id) found = head;
  }
  return found;
}

static bool is_of_template(const CompilerError *self) {
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (note->classification.rejection == REJECTED_OTHER_SPACE) return true;
  return false;
}

static bool is_virtual(const FunctionHead *head) {
  return str_contains(span_text(head->name.source, head->specifiers), STR("virtual"));
}

bool repair_space_mismatch(CompilerError *self) {
  if (!error_is(self, MESSAGE_OTHER_SPACE) && !error_note(self, MESSAGE_NEAR_MATCH) &&
      !is_of_template(self))
    return false;
  FunctionHead later = function_head_at(self, &self->diagnostic->message);
  FunctionHead earlier = later.name.id ? earlier_declaration(self, &later) : later;
  if (!earlier.name.id || earlier.spaces == later.spaces) return false;

  /* A template or a base's method has other users, who may need it on the host. */
  bool is_shared = is_of_template(self) ||
                   (is_virtual(&earlier) && !qualifier_of(later.name.source, later.name.id));
  unsigned spaces = earlier.spaces | later.spaces;
  if (is_shared && !earlier.spaces && !(spaces & FUNCTION_KERNEL)) spaces |= FUNCTION_HOST;
  if (!(spaces & FUNCTION_KERNEL) || spaces == FUNCTION_KERNEL) {
    bool widens = is_shared && spaces != earlier.spaces;
    offer_repair(self, widens ? FIX_REVIEW : FIX_SAFE,
                 STR("Give both declarations the same execution space"))
        ->check = STR("that this function can run on both the host and the device");
    repair_add_spaces(self, &later, spaces, &earlier);
    repair_add_spaces(self, &earlier, spaces, NULL);
  }
  return explain_strictness(self, "Clang needs the same __host__, __device__ or __global__ on each "
                                  "declaration, specialisation and override of a function.");
}
