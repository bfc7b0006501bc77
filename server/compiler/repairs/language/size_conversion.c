/* A conversion between uint3 and dim3, which CUDA has in both directions and HIP in neither. */
#include "compiler/repairs/language/language.h"

static bool is_dim3(Str type) { return str_is(type, "dim3") || str_is(type, "const dim3"); }

static bool is_uint3(Str type) {
  return hip_vector_length(type) == 3 && str_contains(type, STR("<unsigned int,"));
}

/* The function that makes the target; NULL if the message is about another conversion. */
static const char *maker_for(const Classification *message) {
  Str from = message->types[0].canonical, to = message->types[1].canonical;
  if (str_ends_with(to, STR(" &"))) to.len -= STR(" &").len;
  return is_uint3(from) && is_dim3(to)   ? "dim3"
         : is_dim3(from) && is_uint3(to) ? "make_uint3"
                                         : NULL;
}

/* Only names and members can be evaluated three times. */
static bool can_repeat(const CompilerError *self, SourceSpan value) {
  const Source *source = value.source;
  for (TokenId at = value.span.first; at < value.span.end; at++)
    if (token_kind(source, at) == TOK_NAME
            ? macro_definer(self->unit, token_text(source, at)) != NULL
            : !is_member_access(source, at + 1))
      return false;
  return !span_is_empty(value.span);
}

static SourceSpan value_of(const CompilerError *self, const Classification *conversion) {
  const Diagnostic *diagnostic = self->diagnostic;
  SourceToken name = token_written_at(self, diagnostic->message.place);
  if (!name.id || error_note(self, MESSAGE_EXPANDED_FROM)) return (SourceSpan){0};
  if (!error_is(self, MESSAGE_NO_MATCHING_CALL))
    return diagnostic->ranges.len ? span_written_at(self, *VEC_LAST(&diagnostic->ranges))
                                  : (SourceSpan){0};
  while (name_after_scope(name.source, name.id)) name.id = name_after_scope(name.source, name.id);
  Call call = call_at(self->unit->arena, name.source, name.id);
  Span argument = call_argument(&call, conversion->argument - 1);
  return span_beside(name, argument.first, argument.end);
}

bool repair_size_conversion(CompilerError *self) {
  const Classification *conversion = compiler_error_class(self);
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (!maker_for(conversion)) conversion = &note->classification;
  const char *maker = maker_for(conversion);
  if (!maker) return false;
  SourceSpan value = value_of(self, conversion);
  if (can_repeat(self, value)) {
    Str text = span_text(value.source, value.span);
    offer_repair(self, is_instantiated(self) ? FIX_REVIEW : FIX_SAFE,
                 STR("Convert it element by element"))
        ->check = STR("that every instantiation of this template has a uint3 or a dim3 here");
    repair_replace(self, value.file, span_range(value.source, value.span),
                   str_format(self->unit->arena, "%s(%.*s.x, %.*s.y, %.*s.z)", maker, STR_ARG(text),
                              STR_ARG(text), STR_ARG(text)));
  }
  compiler_error_explain(self, "vector-type",
                         "HIP does not convert between uint3 and dim3. Convert each element.");
  return true;
}
