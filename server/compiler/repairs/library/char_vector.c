/* An element of char1 to char4, which is a signed char in CUDA and a char in HIP. */
#include "base/lines.h"
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"

#define PROBLEM "The elements of char1 to char4 are char in HIP, and signed char in CUDA."

static bool loses_sign(const Classification *message) {
  Str from = message->types[0].canonical, to = message->types[1].canonical;
  if (str_starts_with(from, STR("const "))) str_cut(&from, ' ');
  if (str_starts_with(to, STR("const "))) str_cut(&to, ' ');
  return (str_is(from, "char") || str_is(from, "char *")) &&
         str_starts_with(to, STR("signed char"));
}

/* The `vector` of `vector.x` or `&vector->x`. */
static SourceSpan vector_of(SourceSpan element) {
  if (span_is_empty(element.span)) return element;
  TokenId member = span_last(strip_parentheses(element.source, element.span));
  bool is_element = member && str_in(token_text(element.source, member), "x y z w");
  element.span = is_element ? object_of(element.source, member) : (Span){0};
  return element;
}

static void offer_signed_view(CompilerError *self, SourceSpan vector) {
  if (span_is_empty(vector.span)) return;
  if (!self->repair) offer_repair(self, FIX_SAFE, STR("Read the elements as signed char"));
  repair_pass_through(self, vector, "hipls_signed", "signed_elements");
}

static bool repair_binding(CompilerError *self, SourceSpan operand, TypeName target) {
  if (!span_is_empty(operand.span) && may_have_other_types(self, operand)) {
    offer_signed_view(self, vector_of(operand));
  } else if (!span_is_empty(operand.span)) {
    /* Of a variable that is a reference, Clang names the type that it refers to. */
    Str type = str_ends_with(target.canonical, STR("char"))
                   ? str_concat(self->unit->arena, target.canonical, STR(" &"))
                   : target.canonical;
    offer_repair(self, FIX_SAFE, str_concat(self->unit->arena, STR("Cast to "), type));
    repair_cast(self, operand, type);
  }
  compiler_error_explain(self, "char-vector", PROBLEM " Cast this one.");
  return true;
}

static bool is_signed_char(const UnitFiles *unit, const Source *source, Span type) {
  if (match_sequence(source, type.first, "signed char")) return type.end == type.first + 2;
  TokenId name = span_last(type);
  if (!token_is_identifier(source, name) || qualified_start(source, name) != type.first)
    return false;
  if (token_is(source, name, "int8_t")) return true;
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *other = ported_file_source((*file)->ported_file);
    EACH_USE (use, other, token_text(source, name))
      if ((use > 3 && match_sequence(other, use - 3, "typedef signed char")) ||
          match_sequence(other, token_after(other, use), "= signed char ;"))
        return true;
  }
  return false;
}

/* Whether the function is free, is defined here, and takes just a signed char. */
static bool can_forward_to(const UnitFiles *unit, const Source *source, const Function *function) {
  if (!function || !function->body || qualifier_of(source, function->name) ||
      source->scopes.items[function->scope].kind == SCOPE_RECORD)
    return false;
  Span parameter = span_inside(source, function->parameters);
  if (token_is(source, parameter.first, "const")) parameter.first++;
  return !span_is_empty(parameter) &&
         (is_signed_char(unit, source, parameter) ||
          (token_is_identifier(source, span_last(parameter)) &&
           is_signed_char(unit, source, (Span){parameter.first, span_last(parameter)})));
}

/* The call is ambiguous, so no overload takes a char yet, and no other call can change. */
static bool offer_char_overload(CompilerError *self) {
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    SourceToken name = token_spelled_at(self, note->place);
    if (note->classification.kind != MESSAGE_CANDIDATE || !name.id) continue;
    const Source *source = name.source;
    const Function *function = source_function_of(source, name.id);
    if (!can_forward_to(self->unit, source, function) || (function->flags & FUNCTION_TEMPLATE))
      continue;
    Range whole = span_range(source, function->tokens);
    Str head =
        str_slice(name.file->ported, position_to_ported(&name.file->map, whole.start),
                  position_to_ported(&name.file->map, source->tokens[function->parameters].start));
    offer_repair(self, FIX_SAFE, STR("Add an overload for char"));
    repair_insert(self, name.file, whole.end,
                  str_format(self->unit->arena,
                             "\n%.*s%.*s(char value) { return %.*s((signed char)value); }",
                             STR_ARG(line_indent(source->text, whole.start)), STR_ARG(head),
                             STR_ARG(token_text(source, function->name))));
    return true;
  }
  return false;
}

static bool repair_ambiguity(CompilerError *self) {
  SourceCall call = failed_call(self);
  if (!offer_char_overload(self))
    for (unsigned place = 1; place <= call.call.arguments.len; place++)
      offer_signed_view(self, vector_of(failed_argument(&call, place)));
  if (self->repair)
    compiler_error_explain(self, "char-vector",
                           PROBLEM " If an argument is one of them, cast it to signed char.");
  return self->repair != NULL;
}

bool repair_char_vector(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  bool is_call = error->kind == MESSAGE_NO_MATCHING_CALL || error->kind == MESSAGE_AMBIGUOUS_CALL;
  if ((!is_call && error->kind != MESSAGE_BAD_CONVERSION) || !self->is_in_place ||
      !unit_names_any(self->unit,
                      "char1 char2 char3 char4 make_char1 make_char2 make_char3 make_char4"))
    return false;
  if (error->kind == MESSAGE_AMBIGUOUS_CALL) return repair_ambiguity(self);
  if (!is_call)
    return loses_sign(error) && repair_binding(self, converted_operand(self), error->types[1]);
  SourceCall call = failed_call(self);
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (note->classification.argument && loses_sign(&note->classification))
      return repair_binding(self, failed_argument(&call, note->classification.argument),
                            note->classification.types[1]);
  return false;
}
