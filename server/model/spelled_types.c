#include "model/spelled_types.h"

#include "base/strbuf.h"
#include "model/lookup.h"
#include "model/name_owner.h"
#include "syntax/evaluate.h"

enum { DEEPEST = 8, LONGEST = 256 };

static const Type UNKNOWN = {0};
static const Str RANK_NAMES[] = {STR_INIT(""),      STR_INIT("int"),           STR_INIT("unsigned"),
                                 STR_INIT("long"),  STR_INIT("unsigned long"), STR_INIT("float"),
                                 STR_INIT("double")};

Rank type_rank(Type type) {
  if (type.pointers || type.name.len == 0) return RANK_NONE;
  for (Rank rank = RANK_INT; rank <= RANK_DOUBLE; rank++)
    if (str_eq(type.name, RANK_NAMES[rank])) return rank;
  bool is_small =
      str_in(type.name, "bool char short") || str_starts_with(type.name, STR("unsigned "));
  return is_small ? RANK_INT : RANK_NONE;
}

static Str standard_name(Str name) {
  if (str_in(name, "size_t uint64_t uintptr_t ulong ulonglong"))
    return RANK_NAMES[RANK_UNSIGNED_LONG];
  if (str_in(name, "int64_t ptrdiff_t ssize_t intptr_t longlong")) return STR("long");
  if (str_in(name, "uint32_t uint")) return STR("unsigned");
  if (str_in(name, "uint16_t ushort")) return STR("unsigned short");
  if (str_in(name, "uint8_t uchar")) return STR("unsigned char");
  return str_in(name, "int32_t int16_t int8_t") ? STR("int") : name;
}

int vector_length(Str name, Str *element) {
  if (name.len < 4) return 0;
  int length = name.ptr[name.len - 1] - '0';
  Str stem = str_slice(name, 0, name.len - 1);
  if (length < 1 || length > 4 ||
      !str_in(stem, "float double int uint char uchar short ushort long ulong longlong ulonglong"))
    return 0;
  if (element) *element = standard_name(stem);
  return length;
}

/* The type that all the project's declarations of a name agree on. */
static Type agreed_type(FileModel *file, Str name, DeclarationKind kind, bool is_member) {
  Type agreed = UNKNOWN;
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    Type type = declared->type;
    if (kind == DECLARES_ALIAS && declared->declares == DECLARES_MACRO && !declared->parameters.len)
      type = (Type){declared->value};
    else if (declared->declares != kind || declared->kind != DECLARED_IN_SCOPE ||
             (is_member && !declared->is_member))
      continue;
    if (!type.name.len ||
        (agreed.name.len && (!str_eq(agreed.name, type.name) || agreed.pointers != type.pointers)))
      return UNKNOWN;
    agreed = type;
  }
  return agreed;
}

static Type resolved(FileModel *file, Type type) {
  for (int depth = 0; type.name.len && depth < DEEPEST; depth++) {
    Type meaning = agreed_type(file, type.name, DECLARES_ALIAS, false);
    if (!meaning.name.len || str_eq(meaning.name, type.name)) break;
    type = (Type){meaning.name, type.pointers + meaning.pointers};
  }
  return (Type){standard_name(type.name), type.pointers};
}

static Type expression_type(FileModel *file, Span span, int depth);

static Type literal_type(Str text) {
  uint64_t value;
  bool has_u = str_find_char(text, 'u') != STR_NPOS || str_find_char(text, 'U') != STR_NPOS;
  bool has_l = str_find_char(text, 'l') != STR_NPOS || str_find_char(text, 'L') != STR_NPOS;
  if (!integer_value(text, &value))
    return (Type){to_lower(text.ptr[text.len - 1]) == 'f' ? STR("float") : STR("double")};
  if (has_l || value > UINT32_MAX) return (Type){RANK_NAMES[RANK_LONG + has_u]};
  return (Type){RANK_NAMES[RANK_INT + (has_u || value > INT32_MAX)]};
}

static Type variable_type(FileModel *file, TokenId name, int depth) {
  const Source *source = file->source;
  if (is_macro_parameter(source, source_directive_of(source, name), name)) return UNKNOWN;
  TokenId declaration = local_declaration_of(file, name);
  if (!declaration) {
    Str text = token_text(source, name);
    if (str_in(text, "threadIdx blockIdx")) return (Type){STR("uint3")};
    if (str_in(text, "blockDim gridDim")) return (Type){STR("dim3")};
    const Declared *macro = macro_named(file, text);
    if (!macro) return resolved(file, agreed_type(file, text, DECLARES_VARIABLE, false));
    bool is_number = macro->value.len && is_digit(macro->value.ptr[0]) &&
                     str_find_char(macro->value, ' ') == STR_NPOS;
    return is_number ? literal_type(macro->value) : UNKNOWN;
  }
  Type type = declarator_type(source, declaration);
  if (!str_is(type.name, "auto")) return resolved(file, type);
  if (token_kind(source, declaration + 1) != TOK_ASSIGN) return UNKNOWN;
  return expression_type(
      file, (Span){declaration + 2, statement_around(source, declaration).end - 1}, depth + 1);
}

static Type combined(Type left, TokenKind operation, Type right) {
  if (operation == TOK_SHL || operation == TOK_SHR) return left;
  if (left.pointers && !right.pointers && (operation == TOK_PLUS || operation == TOK_MINUS))
    return left;
  Rank a = type_rank(left), b = type_rank(right);
  return a && b ? (Type){RANK_NAMES[a > b ? a : b]} : UNKNOWN;
}

static Type call_type(FileModel *file, TokenId name, int depth) {
  const Source *source = file->source;
  Str text = token_text(source, name);
  TokenId open = call_open(source, name);
  if (str_in(text, "sizeof alignof strlen")) return (Type){RANK_NAMES[RANK_UNSIGNED_LONG]};
  if (str_ends_with(text, STR("_cast")))
    return resolved(file, written_type(source, (Span){name + 2, open - 1}));
  if (str_starts_with(text, STR("make_")) && vector_length(str_skip(text, 5), NULL))
    return (Type){str_skip(text, 5)};
  if (str_in(text, "fabsf sqrtf expf logf powf fminf fmaxf floorf ceilf sinf cosf"))
    return (Type){STR("float")};
  if (str_is(text, "tiled_partition") && open > name + 1) return (Type){STR("thread_block_tile")};
  if (str_is(text, "this_thread_block")) return (Type){STR("thread_block")};
  if (str_is(text, "this_grid")) return (Type){STR("grid_group")};
  if (str_is(text, "coalesced_threads")) return (Type){STR("coalesced_group")};
  if (str_in(text, "abs fabs") && open)
    return expression_type(file, span_inside(source, open), depth + 1);
  if (str_in(text, "min max hipls_min hipls_max") && open == name + 1) {
    SpanVec two = split_at_commas(file->arena, source, span_inside(source, open));
    Type common = two.len == 2 ? combined(expression_type(file, two.items[0], depth + 1), TOK_STAR,
                                          expression_type(file, two.items[1], depth + 1))
                               : UNKNOWN;
    if (common.name.len) return common;
  }
  Type converted = resolved(file, (Type){text});
  if (type_rank(converted) || str_is(text, "dim3")) return converted;
  return resolved(file, agreed_type(file, text, DECLARES_FUNCTION, false));
}

static Type member_type(FileModel *file, Type object, TokenId member) {
  Str name = token_text(file->source, member), element;
  if (token_kind(file->source, member + 1) == TOK_LPAREN)
    return str_is(object.name, "vector") && str_is(name, "size")
               ? (Type){RANK_NAMES[RANK_UNSIGNED_LONG]}
               : UNKNOWN;
  if (vector_length(object.name, &element)) return (Type){element};
  if (str_is(object.name, "dim3")) return (Type){STR("unsigned")};
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member && str_eq(seen->declared->scope, object.name) &&
        seen->declared->declares == DECLARES_VARIABLE)
      return resolved(file, seen->declared->type);
  return UNKNOWN;
}

static Type pointed_to(Type type) {
  return type.pointers ? (Type){type.name, type.pointers - 1} : UNKNOWN;
}

/* The type in `(type) operand`; unknown for any other parenthesis. */
static Type cast_type(FileModel *file, TokenId open) {
  const Source *source = file->source;
  if (token_kind(source, open) != TOK_LPAREN) return UNKNOWN;
  Type type = resolved(file, written_type(source, span_inside(source, open)));
  TokenKind next = token_kind(source, token_skip(source, open));
  bool is_surely_type = type.pointers || type_rank(type);
  return is_surely_type || next == TOK_NAME || next == TOK_NUMBER ? type : UNKNOWN;
}

static Type postfix_type(FileModel *file, Span span, int depth) {
  const Source *source = file->source;
  TokenId at = span.first + (token_kind(source, span.first) == TOK_SCOPE);
  while (token_kind(source, at + 1) == TOK_SCOPE && at + 2 < span.end) at += 2;
  TokenKind kind = token_kind(source, at);
  TokenId open = kind == TOK_NAME ? call_open(source, at) : 0;
  if (open >= span.end) open = 0;
  Type type = kind == TOK_NUMBER   ? literal_type(token_text(source, at))
              : kind == TOK_LPAREN ? expression_type(file, span_inside(source, at), depth + 1)
              : open               ? call_type(file, at, depth)
              : kind == TOK_NAME   ? variable_type(file, at, depth)
                                   : UNKNOWN;
  for (at = token_skip(source, open ? open : at); at < span.end && type.name.len;) {
    if (token_kind(source, at) == TOK_LBRACKET) {
      type = pointed_to(type);
    } else if (is_member_access(source, at + 1)) {
      type = member_type(file, type, ++at);
      at += token_kind(source, at + 1) == TOK_LPAREN;
    } else {
      return UNKNOWN;
    }
    at = token_skip(source, at);
  }
  return type;
}

/* Of the operand at `*at`, which moves past it. */
static Type operand_type(FileModel *file, TokenId *at, TokenId end, int depth) {
  const Source *source = file->source;
  TokenId first = *at;
  TokenKind kind = token_kind(source, first);
  Type cast = cast_type(file, first);
  if (depth > DEEPEST) {
    *at = end;
    return UNKNOWN;
  }
  if (!cast.name.len && kind != TOK_AMP && kind != TOK_STAR && kind != TOK_MINUS) {
    TokenId after = postfix_end(source, first);
    *at = after > first && after < end ? after : end;
    return after > first ? postfix_type(file, (Span){first, *at}, depth) : UNKNOWN;
  }
  *at = token_skip(source, first);
  Type type = operand_type(file, at, end, depth + 1);
  if (cast.name.len) return cast;
  if (kind == TOK_STAR) return pointed_to(type);
  return (Type){type.name, type.pointers + (kind == TOK_AMP)};
}

static Type expression_type(FileModel *file, Span span, int depth) {
  const Source *source = file->source;
  if (span_is_empty(span) || depth > DEEPEST || span.end - span.first > LONGEST) return UNKNOWN;
  TokenId at = span.first;
  Type type = operand_type(file, &at, span.end, depth);
  bool adds_to_pointer = false;
  while (at < span.end) {
    TokenKind operation = token_kind(source, at++);
    int precedence = binary_precedence(operation);
    if (precedence <= binary_precedence(TOK_AND) || precedence == binary_precedence(TOK_EQ) ||
        precedence == binary_precedence(TOK_LT))
      return UNKNOWN;
    Type right = operand_type(file, &at, span.end, depth);
    bool binds_tighter = precedence > binary_precedence(TOK_PLUS);
    if (!adds_to_pointer || !binds_tighter) type = combined(type, operation, right);
    adds_to_pointer = type.pointers > 0;
  }
  return type;
}

Type type_of(FileModel *file, Span expression) { return expression_type(file, expression, 0); }

Type parameter_type(FileModel *file, Span parameter) {
  Type type = written_type(file->source, parameter);
  if (!type.name.len && !span_is_empty(parameter))
    type = declarator_type(file->source, parameter.end - 1);
  return resolved(file, type);
}
