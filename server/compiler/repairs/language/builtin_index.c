/* `threadIdx` and its like used whole. In CUDA they are a uint3 or a dim3; in HIP they are not. */
#include "compiler/repairs/language/language.h"

/* The variable whose type the error is about; else empty. */
static Str index_named(const CompilerError *self) {
  Str name = compiler_error_class(self)->builtin_index;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (!name.len) name = note->classification.builtin_index;
  return str_in(name, "threadIdx blockIdx blockDim gridDim") ? name : STR("");
}

/* The values that the code at the token passes on: arguments, or what is assigned or returned. */
static SpanVec values_at(const CompilerError *self, SourceToken token) {
  const Source *source = token.source;
  TokenId name = token.id;
  while (name_after_scope(source, name)) name = name_after_scope(source, name);
  SpanVec values = call_at(self->unit->arena, source, name).arguments;
  if (values.len) return values;
  VEC_PUSH(self->unit->arena, &values, (Span){token.id, postfix_end(source, token.id)});
  VEC_PUSH(self->unit->arena, &values, assigned_value(source, token.id));
  if (token_kind(source, token.id) != TOK_NAME) {
    VEC_PUSH(self->unit->arena, &values, operand_before(source, token.id));
    VEC_PUSH(self->unit->arena, &values, operand_after(source, token.id));
  }
  return values;
}

static bool wants_uint3(const CompilerError *self) {
  bool wants = hip_vector_length(compiler_error_class(self)->types[1].canonical) == 3;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    wants |= hip_vector_length(note->classification.types[1].canonical) == 3;
  return wants;
}

static bool convert_at(CompilerError *self, const CompilerMessage *message, Str index) {
  /* HIP does not turn a dim3 into a uint3 either. */
  const char *maker = str_ends_with(index, STR("Idx")) || wants_uint3(self) ? "make_uint3" : "dim3";
  SourceTokenVec tokens = message_tokens(self, message);
  VEC_EACH (const SourceToken, token, &tokens) {
    SpanVec values = values_at(self, *token);
    VEC_EACH (const Span, value, &values) {
      TokenId name = sole_identifier(token->source, strip_parentheses(token->source, *value));
      if (!name || !str_eq(token_text(token->source, name), index)) continue;
      if (!self->repair) offer_repair(self, FIX_SAFE, STR("Convert it element by element"));
      repair_replace(self, token->file, token_range(token->source, name),
                     str_format(self->unit->arena, "%s(%.*s.x, %.*s.y, %.*s.z)", maker,
                                STR_ARG(index), STR_ARG(index), STR_ARG(index)));
    }
    if (self->repair) return true;
  }
  return false;
}

bool repair_builtin_index(CompilerError *self) {
  Str index = index_named(self);
  if (!index.len) return false;
  bool is_done = convert_at(self, &self->diagnostic->message, index);
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (!is_done && note->classification.kind == MESSAGE_INSTANTIATION)
      is_done = convert_at(self, note, index);
  if (is_done)
    compiler_error_explain(
        self, "vector-type",
        "In HIP, %.*s has a type of its own. Build a vector from its x, y and z.", STR_ARG(index));
  return is_done;
}
