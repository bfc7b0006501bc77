#include "rules/values/spelled_layout.h"

#include "model/constants.h"
#include "model/lookup.h"
#include "model/spelled_types.h"
#include "syntax/match.h"

/* A struct may hold another many times over, so the work is limited and not only the depth. */
enum { DEEPEST = 8, MOST_MEMBERS = 512, LONGEST_ARRAY = 1 << 24, LARGEST = 1 << 30 };

typedef enum { CUDA, HIP, VENDOR_COUNT } Vendor;

/* A size of 0 means that it is unknown. */
typedef struct {
  size_t size[VENDOR_COUNT], alignment[VENDOR_COUNT];
} Layout;

typedef struct {
  FileModel *file;
  LayoutChange change;
  size_t members;
} Reader;

static Layout same_for_both(size_t size, size_t alignment) {
  return (Layout){{size, size}, {alignment, alignment}};
}

static size_t scalar_size(Str name) {
  if (str_in(name, "bool char uchar int8_t uint8_t") || str_is(name, "unsigned char")) return 1;
  if (str_in(name, "short ushort int16_t uint16_t half __half __nv_bfloat16") ||
      str_is(name, "unsigned short"))
    return 2;
  if (str_in(name, "int unsigned uint int32_t uint32_t float half2 __half2")) return 4;
  bool is_wide = str_in(name, "long ulong longlong ulonglong double size_t int64_t uint64_t") ||
                 str_is(name, "unsigned long");
  return is_wide ? 8 : 0;
}

static Str without_alignment(Str name) {
  return str_ends_with(name, STR("_16a")) ? str_slice(name, 0, name.len - 4) : name;
}

/* The support code declares these as typedefs of the vectors, with another alignment. */
static bool is_realigned(Str name) {
  return str_starts_with(name, STR("hipls_")) && str_in(str_skip(name, 6), WIDE_VECTORS);
}

static Layout builtin_layout(Str name) {
  if (str_in(without_alignment(name), WIDE_VECTORS)) return (Layout){{32, 32}, {16, 32}};
  if (is_realigned(name)) return same_for_both(32, 16);
  size_t length = (size_t)vector_length(name, NULL);
  size_t element = scalar_size(length ? str_slice(name, 0, name.len - 1) : name);
  return same_for_both(element * (length ? length : 1),
                       length % 2 || !length ? element : element * length);
}

/* Through the typedefs that have one meaning. The name is empty if one has several. */
static Type underlying(FileModel *file, Type type) {
  for (int depth = 0; depth < DEEPEST && type.name.len && !is_realigned(type.name); depth++) {
    VisibleVec declarations = lookup_declared(file, type.name);
    if (declarations.len != 1) break;
    const Declared *only = declarations.items[0].declared;
    bool is_macro = only->declares == DECLARES_MACRO && !only->parameters.len;
    if (!is_macro && (only->declares != DECLARES_ALIAS || !only->type.name.len)) break;
    if (only->type.pointers) return (Type){0}; /* it may be an array */
    type.name = is_macro ? only->value : only->type.name;
  }
  return type;
}

static bool is_pointer(const Source *source, TokenId declarator) {
  TokenId before = declarator - 1;
  while (token_keyword(source, before) == KW_QUALIFIER) before--;
  return token_kind(source, before) == TOK_STAR || token_kind(source, before) == TOK_AMP;
}

Str wide_vector_of(FileModel *file, TokenId declarator) {
  Str name = underlying(file, declarator_type(file->source, declarator)).name;
  bool is_wide = str_in(without_alignment(name), WIDE_VECTORS) &&
                 !is_pointer(file->source, declarator) && lookup_declared(file, name).len == 0;
  return is_wide ? without_alignment(name) : STR("");
}

static TokenId name_of(const Source *source, const Scope *record) {
  if (record->name.len) {
    TokenId at = record->tokens.first;
    while (at && !str_eq(token_text(source, at), record->name)) at = token_before(source, at);
    return at;
  }
  TokenId after = token_after(source, record->tokens.end);
  return token_is_identifier(source, after) ? after : 0;
}

/* The struct of this file that has that name, or that a typedef gives it; else 0. */
static uint32_t record_named(FileModel *file, Str name) {
  const Source *source = file->source;
  uint32_t found = 0;
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    if (!seen->is_here || seen->declared->declares == DECLARES_FUNCTION) continue;
    TokenId token = seen->declared->token;
    TokenId open = is_preceded_by(source, token, TOK_RBRACE)   ? token_partner(source, token - 1)
                   : is_followed_by(source, token, TOK_LBRACE) ? token + 1
                                                               : 0;
    uint32_t scope = open ? source_scope_of(source, open + 1) : 0;
    if (!scope || source->scopes.items[scope].tokens.first != open) continue;
    if (found && found != scope) return 0;
    found = scope;
  }
  return found;
}

static Layout record_layout(Reader *self, uint32_t scope, int depth);

static Layout member_layout(Reader *self, TokenId name, int depth) {
  const Source *source = self->file->source;
  Str type = underlying(self->file, declarator_type(source, name)).name;
  Layout layout = {0};
  if (is_pointer(source, name))
    layout = same_for_both(8, 8);
  else if (is_realigned(type) || lookup_declared(self->file, type).len == 0)
    layout = builtin_layout(type);
  else if (depth < DEEPEST && record_named(self->file, type))
    layout = record_layout(self, record_named(self->file, type), depth + 1);
  if (wide_vector_of(self->file, name).len) VEC_PUSH(self->file->arena, &self->change.causes, name);

  TokenId at = name + 1;
  for (; token_kind(source, at) == TOK_LBRACKET; at = token_skip(source, at)) {
    Value length = constant_value(self->file, span_inside(source, at));
    if (!length.is_known || length.number < 1 || length.number > LONGEST_ARRAY ||
        layout.size[HIP] > LARGEST)
      return (Layout){0};
    for (Vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
      layout.size[vendor] *= (size_t)length.number;
  }
  return token_kind(source, at) == TOK_COLON ? (Layout){0} : layout;
}

static size_t rounded_up(size_t size, size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static void append_member(Reader *self, Layout *record, Layout member, TokenId name, int depth) {
  size_t offsets[VENDOR_COUNT];
  for (Vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
    offsets[vendor] = rounded_up(record->size[vendor], member.alignment[vendor]);
    record->size[vendor] = offsets[vendor] + member.size[vendor];
    if (member.alignment[vendor] > record->alignment[vendor])
      record->alignment[vendor] = member.alignment[vendor];
  }
  if (depth == 0 && !self->change.moved && offsets[CUDA] != offsets[HIP])
    self->change = (LayoutChange){0, name, offsets[CUDA], offsets[HIP], self->change.causes};
}

/* Whether its words may place a member in a way that its type does not show. */
static bool is_irregular(const Source *source, Span statement) {
  for (TokenId at = statement.first; at < statement.end; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_ASSIGN) break;
    if (token_keyword(source, at) == KW_ATTRIBUTE || kind == TOK_LPAREN || kind == TOK_LT ||
        (kind == TOK_LBRACE && find_keyword(source, statement, KW_RECORD)) ||
        match_sequence(source, at, "long double"))
      return true;
  }
  return false;
}

/* False if the statement may declare a member whose place is unknown. */
static bool read_members(Reader *self, Layout *record, Span statement, int depth) {
  const Source *source = self->file->source;
  if (str_in(token_text(source, statement.first), "static typedef using friend static_assert"))
    return true;
  if (is_irregular(source, statement)) return false;
  bool has_member = false;
  for (TokenId at = statement.first + 1; at < statement.end; at = token_skip(source, at)) {
    TokenKind next = token_kind(source, at + 1);
    if (!token_is_identifier(source, at) || next == TOK_NAME || next == TOK_STAR ||
        next == TOK_AMP || next == TOK_SCOPE)
      continue;
    Layout member = member_layout(self, at, depth);
    if (!member.size[CUDA] || ++self->members > MOST_MEMBERS) return false;
    append_member(self, record, member, at, depth);
    has_member = true;
    while (at < statement.end && token_kind(source, at) != TOK_COMMA) at = token_skip(source, at);
  }
  return has_member || span_is_empty(statement);
}

/* `struct {` or `struct Name {`: no union, base class, attribute or template. */
static bool has_plain_head(const Source *source, TokenId open) {
  TokenId keyword = open - 1 - token_is_identifier(source, open - 1);
  TokenId after = token_partner(source, open) + 1;
  return str_in(token_text(source, keyword), "struct class") &&
         !is_preceded_by(source, keyword, TOK_GT) && token_keyword(source, after) != KW_ATTRIBUTE &&
         (token_kind(source, after) != TOK_NAME || token_kind(source, after + 1) != TOK_NAME);
}

static Layout record_layout(Reader *self, uint32_t scope, int depth) {
  const Source *source = self->file->source;
  Span body = source->scopes.items[scope].tokens;
  if (!token_partner(source, body.first) || !has_plain_head(source, body.first) ||
      source_crosses_branches(source, span_range(source, (Span){body.first, body.end + 1})))
    return (Layout){0};
  for (TokenId at = body.first + 1; at < body.end; at = token_skip(source, at))
    if (token_is(source, at, "virtual")) return (Layout){0};

  Layout record = same_for_both(0, 1);
  for (TokenId at = body.first + 1; at < body.end;) {
    const Function *function = source_function_of(source, at);
    Span statement = {at, at};
    if (token_keyword(source, at) == KW_ACCESS) {
      at += 2;
    } else if (function) {
      at = function->tokens.end;
    } else {
      while (statement.end < body.end && token_kind(source, statement.end) != TOK_SEMICOLON)
        statement.end = token_skip(source, statement.end);
      if (!read_members(self, &record, statement, depth)) return (Layout){0};
      at = statement.end + 1;
    }
  }
  for (Vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
    record.size[vendor] = rounded_up(record.size[vendor], record.alignment[vendor]);
  return record;
}

LayoutChange layout_change_of(FileModel *file, uint32_t scope) {
  assert(scope < file->source->scopes.len);
  const Scope *record = &file->source->scopes.items[scope];
  /* #pragma pack may be in force. */
  if (record->kind != SCOPE_RECORD ||
      source_first_use(file->source, STR("pack")) > file->source->code_end)
    return (LayoutChange){0};
  Reader self = {file};
  Layout layout = record_layout(&self, scope, 0);
  if (!self.change.moved) {
    self.change.cuda = layout.size[CUDA];
    self.change.hip = layout.size[HIP];
  }
  if (self.change.cuda == self.change.hip) return (LayoutChange){0};
  self.change.name = name_of(file->source, record);
  return self.change;
}
