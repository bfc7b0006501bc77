#include "rules/language/vector_initializers.h"

#include "model/spelled_types.h"
#include "model/vector_names.h"

/* The range of each element's value; empty for one that is left out. False if that is unclear. */
static bool read_elements(RuleContext *cx, const SpanVec *items, int length, Range *values) {
  const Source *source = cx->source;
  int next = 0;
  VEC_EACH (const Span, item, items) {
    Span value = *item;
    if (span_is_empty(value)) continue;
    if (token_kind(source, value.first) == TOK_DOT) {
      Str field = token_text(source, value.first + 1);
      size_t index = field.len == 1 ? str_find_char(STR("xyzw"), field.ptr[0]) : STR_NPOS;
      if (index == STR_NPOS || (int)index < next) return false;
      next = (int)index;
      value.first += 3;
    }
    if (next >= length) return false;
    values[next++] = span_range(source, value);
  }
  return true;
}

/* A macro may list several elements, and so may a pack. */
static bool may_be_list(RuleContext *cx, Span value) {
  const Source *source = cx->source;
  for (TokenId at = value.first; at < value.end; at = token_skip(source, at)) {
    if (token_kind(source, at) == TOK_ELLIPSIS || token_kind(source, at) == TOK_LBRACE) return true;
    if (!token_is_identifier(source, at)) continue;
    Str name = token_text(source, at);
    VisibleVec declarations = lookup_declared(cx->file, name);
    if (!declarations.len && name.len > 1 && is_all_capitals(name)) return true;
    VEC_EACH (const Visible, seen, &declarations)
      if (seen->declared->declares == DECLARES_MACRO) return true;
  }
  return false;
}

static void check_unknown_value(RuleContext *cx, Span value, Str vector) {
  const Source *source = cx->source;
  if (!targets_before(cx->file, VERSION(7, 0)) || token_is(source, value.first, "hipls_initial") ||
      may_be_list(cx, value))
    return;
  StrVec vectors = {0};
  add_vectors_named(cx->file, type_of(cx->file, value).name, &vectors);
  if (vectors.len) return;
  Range range = span_range(source, value);
  Finding *finding = report(cx, SEVERITY_INFORMATION, range,
                            "If this value is a number, ROCm 6 puts it into every element, but "
                            "CUDA sets only x. Pass it through hipls_initial, which the fix adds");
  Fix *fix = add_safe_fix(cx, finding, STR("Use hipls_initial"));
  fix_wrap(cx->arena, fix, range,
           str_format(cx->arena, "hipls_initial<%.*s>($0)", STR_ARG(vector)));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("first_element"), range.start);
}

static void check_braces(RuleContext *cx, TokenId open, Str vector, int length, bool is_copy) {
  const Source *source = cx->source;
  Span inside = span_inside(source, open);
  if (span_is_empty(inside) || source_crosses_branches(source, span_range(source, inside))) return;
  /* In `struct Cell : float4 {…}`, the braces hold members. */
  if (token_kind(source, span_last(inside)) == TOK_SEMICOLON ||
      source_scope_of(source, inside.first) != source_scope_of(source, open - 1))
    return;
  SpanVec items = split_at_commas(cx->arena, source, inside);
  if (span_is_empty(*VEC_LAST(&items))) items.len--;
  bool is_designated = token_kind(source, inside.first) == TOK_DOT;
  if (!is_designated && (int)items.len >= length) return;
  bool is_single = items.len == 1 && !is_designated;
  /* One value in braces may be a whole vector, or a macro that lists the elements. */
  if (is_single && !type_rank(type_of(cx->file, items.items[0]))) {
    if (!is_copy) check_unknown_value(cx, items.items[0], vector);
    return;
  }
  Value number = is_single ? constant_value(cx->file, items.items[0]) : (Value){0};
  Range values[4] = {0};
  if ((!is_copy && value_is_false(number)) || !read_elements(cx, &items, length, values)) return;

  Range range = span_range(source, (Span){open, inside.end + 1});
  Finding *finding = is_single && !is_copy
                         ? report(cx, SEVERITY_WARNING, range,
                                  "ROCm 6 puts this one value into every element, but CUDA sets "
                                  "only x. Write out each element")
                         : report(cx, SEVERITY_ERROR, range,
                                  "HIP's vectors have constructors, which take every element in "
                                  "order. Write out each element");
  StrBuf pattern = {cx->arena};
  Range kept[4];
  size_t count = 0;
  for (int i = 0; i < length; i++) {
    strbuf_add(&pattern, i ? STR(", ") : STR("{"));
    strbuf_format(&pattern, values[i].end ? "$%zu" : "0", count);
    if (values[i].end) kept[count++] = values[i];
  }
  strbuf_add_char(&pattern, '}');
  fix_rewrite(cx->arena, add_safe_fix(cx, finding, STR("Write out each element")), range,
              strbuf_str(&pattern), kept, count);
}

/* The type that `name{…}` initialises, where `name` is that type, a variable or a member. */
static Str initialized_type(RuleContext *cx, TokenId name, bool is_copy) {
  const Source *source = cx->source;
  TokenId before = token_before(source, qualified_start(source, name));
  if (token_kind(source, before) == TOK_ARROW || is_member_access(source, name) ||
      token_keyword(source, before) == KW_RECORD || token_keyword(source, before) == KW_ENUM ||
      token_keyword(source, before) == KW_NAMESPACE)
    return STR("");
  if (is_declaration(cx->file, name)) {
    Type type = declarator_type(source, name);
    return type.pointers ? STR("") : type.name;
  }
  if (is_copy) return STR("");
  const Function *function = source_function_of(source, name);
  if (!function || name < function->parameters || name > function->body ||
      source->tokens[name].parent != source->tokens[function->name].parent)
    return token_text(source, name);
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, name));
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member && seen->declared->declares == DECLARES_VARIABLE &&
        !seen->declared->type.pointers &&
        str_eq(seen->declared->scope, token_text(source, function->name)))
      return seen->declared->type.name;
  return STR("");
}

static bool is_template_parameter(const Source *source, Str name) {
  EACH_USE (use, source, name)
    if (follows_word(source, use, "class typename") && follows_word(source, use - 1, "< ,"))
      return true;
  return false;
}

/* A macro's parameter, or a member of a scope in which the project declares no such name. */
static bool is_foreign(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  TokenId qualifier = qualifier_of(source, type);
  if (!qualifier) return is_macro_parameter(source, source_directive_of(source, type), type);
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, type));
  VEC_EACH (const Visible, seen, &declarations)
    if (str_eq(seen->declared->scope, token_text(source, qualifier))) return false;
  return true;
}

/* A local alias is found from the use at `place`. */
static StrVec vectors_at(RuleContext *cx, Str type, TokenId place) {
  const Source *source = cx->source;
  enum { LONGEST_DECLARATION = 32 };
  TokenId spelt = place;
  while (spelt && place - spelt < LONGEST_DECLARATION && !str_eq(token_text(source, spelt), type))
    spelt = token_before(source, spelt);
  bool is_near = token_is_identifier(source, spelt) && str_eq(token_text(source, spelt), type);
  TokenId local = is_near ? local_declaration_of(cx->file, spelt) : 0;
  if (local) {
    Type meaning = follows_keyword(source, local, KW_USING)
                       ? written_type(source, assigned_value(source, local))
                   : token_keyword(source, statement_start(source, local)) == KW_TYPEDEF
                       ? declarator_type(source, local)
                       : (Type){0};
    type = meaning.pointers ? STR("") : meaning.name;
  }
  StrVec vectors = vectors_surely_named(cx->file, type, place);
  bool is_another =
      vectors.len && (is_template_parameter(source, type) || (is_near && is_foreign(cx, spelt)));
  return is_another ? (StrVec){0} : vectors;
}

static void check_initializer(RuleContext *cx, TokenId open) {
  const Source *source = cx->source;
  bool is_copy = is_preceded_by(source, open, TOK_ASSIGN);
  TokenId name = open - 1 - is_copy, close = token_partner(source, open);
  if (!token_is_identifier(source, name) || close <= open + 1 ||
      token_kind(source, close - 1) == TOK_SEMICOLON ||
      parsed_file_is_off_limits(&cx->file->parsed, source->tokens[open].start))
    return;
  Str type = initialized_type(cx, name, is_copy);
  StrVec vectors = vectors_at(cx, type, name);
  int length = vectors.len ? vector_length(vectors.items[0], NULL) : 0;
  VEC_EACH (const Str, vector, &vectors)
    if (vector_length(*vector, NULL) != length) return;
  if (length) check_braces(cx, open, vectors.len == 1 ? vectors.items[0] : type, length, is_copy);
}

void check_vector_initializers(RuleContext *cx) {
  const Source *source = cx->source;
  for (TokenId at = 1; at < source->token_count; at++)
    if (token_kind(source, at) == TOK_LBRACE) check_initializer(cx, at);
}
