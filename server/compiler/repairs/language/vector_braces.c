/* Braces that suit CUDA's vectors, which are plain structs, but not HIP's constructors. */
#include "base/strbuf.h"
#include "compiler/repairs/language/language.h"
#include "syntax/declared_type.h"

#define REVIEW_OF_GENERIC_CODE                                                                     \
  STR("that every use of this template or macro has such a vector here")

static SpanVec items_of(const CompilerError *self, SourceToken brace) {
  SpanVec items =
      split_at_commas(self->unit->arena, brace.source, span_inside(brace.source, brace.id));
  if (items.len && span_is_empty(*VEC_LAST(&items))) items.len--;
  return items;
}

/* Whether the commas that can be seen are all that the compiler sees. */
static bool is_countable(const CompilerError *self, SourceToken brace) {
  const Source *source = brace.source;
  Span inside = span_inside(source, brace.id);
  for (TokenId at = inside.first; at < inside.end; at = token_skip(source, at)) {
    if (token_kind(source, at) == TOK_ELLIPSIS || token_is(source, at, "__VA_ARGS__")) return false;
    if (!token_is_identifier(source, at)) continue;
    MacroDefinitionVec macros = macro_definitions(self->unit, token_text(source, at));
    VEC_EACH (const MacroDefinition, macro, &macros)
      if (split_at_commas(self->unit->arena, macro->source, macro->directive->body).len > 1)
        return false;
  }
  return !span_is_empty(inside) && !source_crosses_branches(source, span_range(source, inside));
}

static void offer(CompilerError *self, SourceToken brace, Str title) {
  bool may_differ = token_in_directive(brace.source, brace.id) || is_instantiated(self);
  offer_repair(self, may_differ ? FIX_REVIEW : FIX_SAFE, title)->check = REVIEW_OF_GENERIC_CODE;
}

static Str zeros(const CompilerError *self, int count, const char *each) {
  StrBuf text = {self->unit->arena};
  for (int i = 0; i < count; i++) strbuf_add(&text, str_from(each));
  return strbuf_str(&text);
}

/* The element that an item sets, if it comes in turn `next`; -1 if that is unclear. */
static int element_of(const Source *source, Span item, int next) {
  if (token_kind(source, item.first) != TOK_DOT) return next;
  Str field = token_text(source, item.first + 1);
  if (!str_in(field, "x y z w") || token_kind(source, item.first + 2) != TOK_ASSIGN) return -1;
  int index = (int)str_find_char(STR("xyzw"), field.ptr[0]);
  return index < next ? -1 : index;
}

static bool write_all_elements(CompilerError *self, SourceToken brace, int length) {
  const Source *source = brace.source;
  if (token_kind(source, brace.id) != TOK_LBRACE || !is_countable(self, brace)) return false;
  SpanVec items = items_of(self, brace);
  int next = 0;
  VEC_EACH (const Span, item, &items)
    if ((next = element_of(source, *item, next) + 1) == 0) return false;
  if (next > length || (next == length && token_kind(source, brace.id + 1) != TOK_DOT))
    return false;
  /* HIP has a constructor for one number, so a value that fits none is no number. */
  if (next == 1 && token_kind(source, brace.id + 1) != TOK_DOT &&
      !error_is(self, MESSAGE_EXPLICIT_CONSTRUCTOR))
    return false;
  offer(self, brace, STR("Write out each element"));
  next = 0;
  VEC_EACH (const Span, item, &items) {
    int index = element_of(source, *item, next);
    if (token_kind(source, item->first) == TOK_DOT)
      repair_replace(
          self, brace.file,
          (Range){source->tokens[item->first].start, source->tokens[item->first + 3].start},
          zeros(self, index - next, "0, "));
    next = index + 1;
  }
  if (next < length)
    repair_insert(self, brace.file, span_range(source, *VEC_LAST(&items)).end,
                  zeros(self, length - next, ", 0"));
  return true;
}

/* The braces that the token opens or stands before: `{`, `name{` or `name = {`. */
static SourceToken braces_at(SourceToken token) {
  bool is_brace = token_kind(token.source, token.id) == TOK_LBRACE;
  return token_beside(token, is_brace ? token.id : initializer_braces(token.source, token.id));
}

/* The one argument in braces of the call, or the value of the assignment, at the token. */
static SourceToken braces_of_argument(const CompilerError *self, SourceToken token) {
  const Source *source = token.source;
  if (token_kind(source, token.id) == TOK_ASSIGN) return token_beside(token, token.id + 1);
  TokenId name = token.id, found = 0;
  while (name_after_scope(source, name)) name = name_after_scope(source, name);
  Call call = call_at(self->unit->arena, source, name);
  VEC_EACH (const Span, argument, &call.arguments) {
    if (token_kind(source, argument->first) != TOK_LBRACE) continue;
    if (found) return token_beside(token, 0);
    found = argument->first;
  }
  return token_beside(token, found);
}

/* The length of the vector that each candidate wants in place of the braces; 0 if they differ. */
static int length_of_candidates(const CompilerError *self) {
  int length = 0;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    if (note->classification.rejection != REJECTED_LIST) continue;
    int wanted = hip_vector_length(note->classification.types[1].canonical);
    if (!wanted || (length && wanted != length)) return 0;
    length = wanted;
  }
  return length;
}

/* Clang names no type here, so all that the tokens can do is turn `{0}` into `{}`. */
static bool write_single_value(CompilerError *self, SourceToken brace) {
  const Source *source = brace.source;
  if (token_kind(source, brace.id) != TOK_LBRACE) return false;
  int length = hip_vector_length(self->diagnostic->declared_type);
  TokenId value = sole_token(source, span_inside(source, brace.id), TOK_NUMBER);
  if (!str_in(token_text(source, value), "0 0u 0U 0. 0.0 0.f 0.0f"))
    return length && write_all_elements(self, brace, length);
  offer(self, brace, STR("Leave the braces empty"));
  repair_replace(self, brace.file, token_range(source, value), STR(""));
  return true;
}

static bool is_vector_from_number(const Classification *message) {
  for (Str words = message->types[0].canonical; words.len;)
    if (!str_in(str_cut(&words, ' '),
                "const volatile signed unsigned bool char short int long float double"))
      return false;
  return message->kind == MESSAGE_NO_CONVERSION && hip_vector_length(message->types[1].canonical);
}

/* After its first error in a list, Clang has lost count of the members. */
static bool is_first_in_list(const CompilerError *self, SourceToken item) {
  VEC_EACH (const Diagnostic, other, &self->parse->diagnostics) {
    if (!is_vector_from_number(&other->message.classification)) continue;
    SourceToken at = token_spelled_at(self, other->message.place);
    if (at.id && at.file == item.file && at.id < item.id &&
        at.source->tokens[at.id].parent == item.source->tokens[item.id].parent)
      return false;
  }
  return true;
}

/* `float2 table[] = {1, 2, 3, 4}`: numbers alone, for an array of the vectors themselves. */
static bool is_flat_table(const CompilerError *self, SourceToken brace) {
  const Source *source = brace.source;
  Span inside = span_inside(source, brace.id);
  for (TokenId at = inside.first; at < inside.end; at++)
    if (token_kind(source, at) == TOK_NAME || token_kind(source, at) == TOK_LBRACE) return false;
  TokenId name = brace.id - 1 - is_preceded_by(source, brace.id, TOK_ASSIGN);
  while (token_kind(source, name) == TOK_RBRACKET) name = token_skip_back(source, name);
  Str vector = compiler_error_class(self)->types[1].written;
  if (str_starts_with(vector, STR("const "))) str_cut(&vector, ' ');
  return token_is_identifier(source, name) && str_eq(declarator_type(source, name).name, vector);
}

static bool add_inner_braces(CompilerError *self, SourceToken item, int length) {
  const Source *source = item.source;
  SourceToken brace = token_beside(item, source->tokens[item.id].parent);
  if (token_kind(source, brace.id) != TOK_LBRACE || !is_countable(self, brace)) return false;
  SpanVec items = items_of(self, brace);
  size_t first = 0;
  while (first < items.len && !span_has(items.items[first], item.id)) first++;
  if (first == items.len || token_kind(source, span_last(*VEC_LAST(&items))) == TOK_SEMICOLON ||
      token_kind(source, items.items[first].first) == TOK_DOT)
    return false;
  if (!is_first_in_list(self, item)) return true;
  offer(self, brace, STR("Put braces around the vector's elements"));
  bool is_table = is_flat_table(self, brace);
  do {
    size_t end = first + (size_t)length < items.len ? first + (size_t)length : items.len;
    repair_wrap(
        self, span_beside(item, items.items[first].first, items.items[end - 1].end), STR("{"),
        str_concat(self->unit->arena, zeros(self, length - (int)(end - first), ", 0"), STR("}")));
    first = end;
  } while (is_table && first < items.len);
  return true;
}

static bool is_about_vector(const CompilerError *self) {
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (str_ends_with(note->place.file, STR("/amd_hip_vector_types.h"))) return true;
  return false;
}

static bool repair_at(CompilerError *self, SourceToken token) {
  const Classification *message = compiler_error_class(self);
  if (message->kind == MESSAGE_EXPLICIT_CONSTRUCTOR)
    return is_about_vector(self) && write_single_value(self, braces_at(token));
  if (is_vector_from_number(message))
    return add_inner_braces(self, token, hip_vector_length(message->types[1].canonical));
  int length =
      message->kind == MESSAGE_NO_CONSTRUCTOR ? hip_vector_length(message->types[0].canonical) : 0;
  if (length) return write_all_elements(self, braces_at(token), length);
  length = length_of_candidates(self);
  return length && write_all_elements(self, braces_of_argument(self, token), length);
}

bool repair_vector_braces(CompilerError *self) {
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens) {
    if (!repair_at(self, *token)) continue;
    compiler_error_explain(self, "vector-type",
                           "HIP's vectors have constructors, so each needs its own braces, with "
                           "every element in order.");
    return true;
  }
  return false;
}
