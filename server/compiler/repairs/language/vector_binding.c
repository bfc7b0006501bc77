/* A structured binding of a vector, whose elements lie in a union up to ROCm 6. */
#include "base/strbuf.h"
#include "compiler/repairs/language/language.h"

/* The `;` of the declaration, or the `{` of the loop that it is the head of; else 0. */
static TokenId place_of_names(const Source *source, TokenId open) {
  TokenId parent = source->tokens[open].parent;
  if (token_kind(source, parent) != TOK_LPAREN) {
    TokenId last = span_last(statement_around(source, open));
    return token_kind(source, last) == TOK_SEMICOLON ? last : 0;
  }
  TokenId body = token_skip(source, parent);
  bool is_range_loop = token_kind(source, token_skip(source, open)) == TOK_COLON;
  return is_range_loop && token_kind(source, body) == TOK_LBRACE ? body : 0;
}

static void offer_references(CompilerError *self, SourceToken open, int length) {
  Arena *arena = self->unit->arena;
  const Source *source = open.source;
  SpanVec names = split_at_commas(arena, source, span_inside(source, open.id));
  TokenId place = place_of_names(source, open.id);
  if (!place || (int)names.len != length) return;
  Str vector = derived_name(self, token_beside(open, open.id + 1), "vector");
  StrBuf text = {arena};
  for (int i = 0; i < length; i++)
    strbuf_format(&text, "%s&%.*s = %s.%c", i ? ", " : " auto ",
                  STR_ARG(span_text(source, names.items[i])), vector.ptr, "xyzw"[i]);
  strbuf_add_char(&text, ';');
  bool may_differ = token_in_directive(source, open.id) || is_instantiated(self);
  offer_repair(self, may_differ ? FIX_REVIEW : FIX_SAFE, STR("Name each element"))->check =
      STR("that every use of this template or macro takes a vector apart");
  bool touches = is_word_char(source->text.ptr[source->tokens[open.id].start - 1]);
  repair_replace(self, open.file, span_range(source, (Span){open.id, token_skip(source, open.id)}),
                 touches ? str_concat(arena, STR(" "), vector) : vector);
  repair_insert(self, open.file, source->tokens[place].end, strbuf_str(&text));
}

bool repair_vector_binding(CompilerError *self) {
  int length = hip_vector_length(compiler_error_class(self)->types[0].canonical);
  if (!error_is(self, MESSAGE_UNION_BINDING) || !length) return false;
  SourceToken open = error_token(self);
  if (open.id && token_kind(open.source, open.id) == TOK_LBRACKET)
    offer_references(self, open, length);
  compiler_error_explain(self, "vector-type",
                         "HIP's vectors cannot be taken apart by a structured binding. Name each "
                         "element.");
  return true;
}
