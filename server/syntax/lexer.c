/* Bytes to tokens. */
#include "base/strbuf.h"
#include "base/utf8.h"
#include "syntax/blocks.h"
#include "syntax/byte_roles.h"
#include "syntax/passes.h"
#include "syntax/scan.h"
#include "syntax/symbols.h"

typedef VEC(Token) Stream;

typedef struct {
  Arena *arena;
  Source *source;
  Bytes text;
  Blocks blocks;
  Stream code, directives;
  Stream *out;
} Lexer;

static uint32_t offset_of(const Lexer *lexer, const char *at) {
  return (uint32_t)(at - lexer->text.begin);
}

static inline Token *emit(Lexer *lexer, TokenKind kind, const char *start, const char *end) {
  VEC_PUSH(lexer->arena, lexer->out,
           (Token){offset_of(lexer, start), offset_of(lexer, end), .kind = (uint8_t)kind});
  return VEC_LAST(lexer->out);
}

/* The character at `*at`, which first moves past any splice; NUL at the end. */
static inline char peek(const Lexer *lexer, const char **at) {
  if (*at < lexer->text.end && **at == '\\') *at = scan_splices(lexer->text, *at);
  return (char)(*at < lexer->text.end ? **at : '\0');
}

static inline bool accept(const Lexer *lexer, const char **at, char wanted) {
  const char *next = *at;
  if (peek(lexer, &next) != wanted) return false;
  *at = next + 1;
  return true;
}

static const char *number_end(const Lexer *lexer, const char *start) {
  const char *end = start + 1;
  for (char previous = *start;;) {
    const char *at = end;
    char c = peek(lexer, &at);
    char exponent = to_lower(previous);
    bool is_sign = (c == '+' || c == '-') && (exponent == 'e' || exponent == 'p');
    bool is_separator = c == '\'' && at + 1 < lexer->text.end && is_word_char(at[1]);
    if (!is_name_byte(c) && c != '.' && !is_sign && !is_separator) break;
    previous = c;
    end = at + 1;
  }
  return end;
}

static const char *lex_number(Lexer *lexer, const char *start) {
  const char *end = number_end(lexer, start);
  emit(lexer, TOK_NUMBER, start, end);
  return end;
}

static const char *lex_quoted(Lexer *lexer, const char *start, const char *quote) {
  const char *end = scan_quoted(lexer->text, quote + 1, *quote);
  emit(lexer, *quote == '"' ? TOK_STRING : TOK_CHAR, start, end);
  return end;
}

/* A literal such as u8"…" or R"(…)"; NULL when `prefix` is an ordinary name. */
static const char *lex_prefixed_literal(Lexer *lexer, const char *start, Str prefix,
                                        const char *quote) {
  if (str_in(prefix, "L u U u8")) return lex_quoted(lexer, start, quote);
  if (*quote != '"' || !str_in(prefix, "R LR uR UR u8R")) return NULL;
  const char *end = scan_raw_string(lexer->text, quote + 1);
  if (end) emit(lexer, TOK_STRING, start, end);
  return end;
}

/* Continues a name that a splice interrupts at `*end`. */
static Str join_spliced_name(Lexer *lexer, Str head, const char **end) {
  StrBuf name = {lexer->arena};
  for (const char *at = *end; is_name_byte(peek(lexer, &at)); *end = ++at) {
    if (name.len == 0) strbuf_add(&name, head);
    strbuf_add_char(&name, *at);
  }
  return name.len ? strbuf_str(&name) : head;
}

static inline const char *lex_name(Lexer *lexer, const char *start) {
  const char *limit = lexer->text.end, *end = start;
  while (end < limit && (role_of(*end)->groups & BYTE_WORD)) end++;
  Str name = {start, (size_t)(end - start)};
  if (end < limit && *end == '\\') name = join_spliced_name(lexer, name, &end);
  if (end < limit && (*end == '"' || *end == '\'')) {
    const char *after = lex_prefixed_literal(lexer, start, name, end);
    if (after) return after;
  }
  Token *token = emit(lexer, TOK_NAME, start, end);
  if (name.ptr != start) token->symbol = symbols_intern(lexer->arena, lexer->source, name);
  return end;
}

static inline TokenKind or_assignment(const Lexer *lexer, const char **at, TokenKind plain) {
  return accept(lexer, at, '=') ? TOK_COMPOUND_ASSIGN : plain;
}

static TokenKind dot_or_ellipsis(const Lexer *lexer, const char **at) {
  const char *next = *at;
  for (int dots = 1; dots < 3; dots++)
    if (!accept(lexer, &next, '.')) return TOK_DOT;
  *at = next;
  return TOK_ELLIPSIS;
}

/* `*at` is after `first`. Chevrons come out as shifts and comparisons; pass_launches pairs them. */
static inline TokenKind punctuator(const Lexer *lexer, char first, const char **at) {
  switch (first) {
  case '(': return TOK_LPAREN;
  case ')': return TOK_RPAREN;
  case '[': return TOK_LBRACKET;
  case ']': return TOK_RBRACKET;
  case '{': return TOK_LBRACE;
  case '}': return TOK_RBRACE;
  case ',': return TOK_COMMA;
  case ';': return TOK_SEMICOLON;
  case '?': return TOK_QUESTION;
  case '~': return TOK_TILDE;
  case '.': return dot_or_ellipsis(lexer, at);
  case ':': return accept(lexer, at, ':') ? TOK_SCOPE : TOK_COLON;
  case '#': return accept(lexer, at, '#') ? TOK_PASTE : TOK_HASH;
  case '=': return accept(lexer, at, '=') ? TOK_EQ : TOK_ASSIGN;
  case '!': return accept(lexer, at, '=') ? TOK_NE : TOK_NOT;
  case '*': return or_assignment(lexer, at, TOK_STAR);
  case '/': return or_assignment(lexer, at, TOK_SLASH);
  case '%': return or_assignment(lexer, at, TOK_PERCENT);
  case '^': return or_assignment(lexer, at, TOK_CARET);
  case '&': return accept(lexer, at, '&') ? TOK_AND : or_assignment(lexer, at, TOK_AMP);
  case '|': return accept(lexer, at, '|') ? TOK_OR : or_assignment(lexer, at, TOK_PIPE);
  case '+': return accept(lexer, at, '+') ? TOK_STEP : or_assignment(lexer, at, TOK_PLUS);
  case '-':
    if (accept(lexer, at, '>')) return TOK_ARROW;
    return accept(lexer, at, '-') ? TOK_STEP : or_assignment(lexer, at, TOK_MINUS);
  case '<':
    if (accept(lexer, at, '<')) return or_assignment(lexer, at, TOK_SHL);
    return accept(lexer, at, '=') ? TOK_LE : TOK_LT;
  case '>':
    if (accept(lexer, at, '>')) return or_assignment(lexer, at, TOK_SHR);
    return accept(lexer, at, '=') ? TOK_GE : TOK_GT;
  default: return TOK_OTHER;
  }
}

static bool in_directive(const Lexer *lexer) { return lexer->out == &lexer->directives; }

static Str name_before(const Lexer *lexer, size_t distance) {
  const Token *token = &lexer->out->items[lexer->out->len - distance];
  return token->symbol ? lexer->source->symbols.items[token->symbol].name
                       : str_slice(lexer->source->text, token->start, token->end);
}

/* How many tokens the open directive has, its # included. */
static size_t directive_length(const Lexer *lexer) {
  return lexer->directives.len - VEC_LAST(&lexer->source->directives)->keyword + 1;
}

static DirectiveKind directive_kind(Str keyword) {
  if (str_is(keyword, "define")) return DIRECTIVE_DEFINE;
  if (str_is(keyword, "endif")) return DIRECTIVE_ENDIF;
  if (str_in(keyword, "if ifdef ifndef")) return DIRECTIVE_IF;
  if (str_in(keyword, "include include_next import")) return DIRECTIVE_INCLUDE;
  if (str_is(keyword, "else")) return DIRECTIVE_ELSE;
  if (str_in(keyword, "elif elifdef elifndef")) return DIRECTIVE_ELIF;
  if (str_is(keyword, "pragma")) return DIRECTIVE_PRAGMA;
  if (str_is(keyword, "undef")) return DIRECTIVE_UNDEF;
  return str_in(keyword, "error warning") ? DIRECTIVE_MESSAGE : DIRECTIVE_OTHER;
}

static void begin_directive(Lexer *lexer, const char *hash) {
  Stream *tokens = lexer->out = &lexer->directives;
  if (tokens->cap - tokens->len < (size_t)2 * BLOCK_BYTES) {
    tokens->cap = 2 * (tokens->cap + BLOCK_BYTES);
    tokens->items = arena_grow(lexer->arena, tokens->items, tokens->len * sizeof(Token),
                               tokens->cap * sizeof(Token));
  }
  VEC_PUSH(lexer->arena, &lexer->source->directives,
           (Directive){.range.start = offset_of(lexer, hash),
                       .keyword = (TokenId)lexer->directives.len + 1,
                       .next_code = (TokenId)lexer->code.len});
}

static void end_directive(Lexer *lexer, const char *at) {
  Directive *directive = VEC_LAST(&lexer->source->directives);
  TokenId end = (TokenId)lexer->directives.len;
  directive->range.end = offset_of(lexer, at);
  directive->operands = (Span){directive->keyword + (directive->keyword < end), end};
  emit(lexer, TOK_END, at, at);
  lexer->out = &lexer->code;
}

static const char *add_comment(Lexer *lexer, const char *start, const char *end) {
  VEC_PUSH(lexer->arena, &lexer->source->comments,
           (Range){offset_of(lexer, start), offset_of(lexer, end)});
  return end;
}

/* NULL when no comment starts at the slash `start`. */
static inline const char *lex_comment(Lexer *lexer, const char *start) {
  const char *at = start + 1;
  if (accept(lexer, &at, '/')) return add_comment(lexer, start, scan_line_comment(lexer->text, at));
  if (accept(lexer, &at, '*'))
    return add_comment(lexer, start, scan_block_comment(lexer->text, at));
  return NULL;
}

static const char *skip_prose(Lexer *lexer, const char *at) {
  for (char c; c = peek(lexer, &at), at < lexer->text.end && !is_line_end(c);) {
    const char *after = c == '"'   ? scan_quoted(lexer->text, at + 1, c)
                        : c == '/' ? lex_comment(lexer, at)
                                   : NULL;
    at = after ? after : at + 1;
  }
  return at;
}

static const char *after_directive_keyword(Lexer *lexer, const char *at) {
  DirectiveKind kind = directive_kind(name_before(lexer, 1));
  VEC_LAST(&lexer->source->directives)->kind = kind;
  return kind == DIRECTIVE_MESSAGE ? skip_prose(lexer, at) : at;
}

/* NULL when the quote or bracket at `start` opens no header name. */
static const char *lex_header_name(Lexer *lexer, const char *start) {
  size_t length = directive_length(lexer);
  bool expected = length == 2
                      ? VEC_LAST(&lexer->source->directives)->kind == DIRECTIVE_INCLUDE
                      : length > 2 && VEC_LAST(lexer->out)->kind == TOK_LPAREN &&
                            str_in(name_before(lexer, 2), "__has_include __has_include_next");
  if (!expected) return NULL;
  char closer = *start == '<' ? '>' : '"';
  for (const char *at = start + 1; at < lexer->text.end && at - start < 4096 && !is_line_end(*at);
       at++)
    if (*at == closer) {
      emit(lexer, TOK_HEADER_NAME, start, at + 1);
      return at + 1;
    }
  return NULL;
}

/* Whether a line ends between the last token and `hash`, outside any comment or splice. */
static bool begins_line(const Lexer *lexer, const char *hash) {
  if (in_directive(lexer)) return false;
  uint32_t last = VEC_LAST(&lexer->code)->end;
  if (lexer->code.len == 1 || (lexer->directives.len && VEC_LAST(&lexer->directives)->end >= last))
    return true;
  for (const char *at = lexer->text.begin + last; at < hash;) {
    char c = peek(lexer, &at);
    at++;
    if (is_line_end(c) || (c == '/' && !accept(lexer, &at, '*'))) return true;
    if (c == '/') at = scan_block_comment(lexer->text, at);
  }
  return false;
}

/* Anything but a name or white space. */
static inline const char *lex_other(Lexer *lexer, const char *start) {
  char c = *start;
  const char *at = NULL;
  if (is_digit(c) || (c == '.' && start + 1 < lexer->text.end && is_digit(start[1])))
    return lex_number(lexer, start);
  if (c == '/' && (at = lex_comment(lexer, start))) return at;
  if (c == '\\' && (at = scan_splices(lexer->text, start)) != start) return at;
  if ((c == '<' || c == '"') && in_directive(lexer) && (at = lex_header_name(lexer, start)))
    return at;
  if (c == '"' || c == '\'') return lex_quoted(lexer, start, start);

  at = start + 1;
  TokenKind kind = punctuator(lexer, c, &at);
  if (kind == TOK_HASH && begins_line(lexer, start)) begin_directive(lexer, start);
  emit(lexer, kind, start, at);
  return at;
}

/* How far a word reaches past `at`, up to 56 bytes. */
static inline size_t word_rest(const uint64_t *continues, size_t at) {
  uint64_t bits;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  memcpy(&bits, (const char *)continues + at / 8, sizeof bits);
  bits >>= at % 8;
#else
  bits = continues[at / 64] >> at % 64 | continues[at / 64 + 1] << 1 << (63 - at % 64);
#endif
  return (size_t)__builtin_ctzll(~bits >> 1 | 1ULL << 56);
}

/* As after a byte-order mark. The blocks show no start there. */
static inline bool is_inside_word(const Lexer *lexer, size_t at) {
  return lexer->blocks.continues[at / BLOCK_BYTES] >> at % BLOCK_BYTES & 1;
}

/* Field by field: a compound literal is built on the stack first. */
static inline void write_token(Token *token, size_t start, size_t end, unsigned kind) {
  token->start = (uint32_t)start;
  token->end = (uint32_t)end;
  token->link = token->symbol = 0;
  token->kind = (uint8_t)kind;
  token->keyword = KW_NONE;
}

/* A token that its first byte does not settle. TOK_END if it is for the general code. */
static inline TokenKind look_closer(const Lexer *lexer, const char *start, const char **end) {
  TokenKind kind = role_of(*start)->kind;
  if (kind == TOK_NUMBER || (kind == TOK_DOT && is_digit(start[1]))) {
    *end = number_end(lexer, start);
    return TOK_NUMBER;
  }
  if (kind == TOK_END || kind == TOK_NAME || (kind == TOK_LT && in_directive(lexer)))
    return TOK_END;
  return punctuator(lexer, *start, end);
}

/*
 * The usual tokens, with no branch on their kind: most of a lexer's time goes to such branches.
 * It returns where the general code must go on.
 */
static size_t lex_plain_tokens(Lexer *lexer, size_t at) {
  const char *text = lexer->text.begin;
  const uint64_t *continues = lexer->blocks.continues;
  uint64_t stops_at_line_end = in_directive(lexer) ? UINT64_MAX : 0;
  Stream *stream = lexer->out;
  Token *out = stream->items + stream->len;
  /* A word of the last block may go on past it. */
  for (size_t block; (block = at / BLOCK_BYTES) + 1 < lexer->blocks.count &&
                     stream->items + stream->cap - out >= BLOCK_BYTES;) {
    size_t base = block * BLOCK_BYTES;
    uint64_t first = 1ULL << (at - base);
    uint64_t starts =
        lexer->blocks.starts[block] | (lexer->blocks.line_ends[block] & stops_at_line_end);
    at = base + BLOCK_BYTES;
    for (starts &= -first; starts; starts &= starts - 1) {
      size_t start = base + (size_t)__builtin_ctzll(starts);
      size_t end = start + 1 + word_rest(continues, start);
      const ByteRole *role = role_of(text[start]);
      if (__builtin_expect(role->joins & (role_of(text[end])->groups | BYTE_ANY), 0)) {
        const char *after = text + end;
        TokenKind kind = look_closer(lexer, text + start, &after);
        end = (size_t)(after - text);
        if (kind != TOK_END) write_token(out++, start, end, kind);
        at = kind == TOK_END ? start : end;
        if (kind != TOK_END) break;
        stream->len = (size_t)(out - stream->items);
        return at;
      }
      write_token(out++, start, end, role->kind);
    }
  }
  stream->len = (size_t)(out - stream->items);
  return stream->len && VEC_LAST(stream)->end > at ? VEC_LAST(stream)->end : at;
}

static void join_streams(Lexer *lexer) {
  Source *source = lexer->source;
  TokenId base = (TokenId)lexer->code.len;
  source->code_end = base - 1;
  source->token_count = base + (TokenId)lexer->directives.len;
  source->tokens = lexer->code.items;
  if (source->token_count > lexer->code.cap)
    source->tokens = arena_grow(lexer->arena, source->tokens, base * sizeof(Token),
                                source->token_count * sizeof(Token));
  if (lexer->directives.len)
    memcpy(source->tokens + base, lexer->directives.items, lexer->directives.len * sizeof(Token));
  VEC_EACH (Directive, directive, &source->directives) {
    directive->keyword += base;
    directive->operands.first += base;
    directive->operands.end += base;
  }
}

void pass_lex(Arena *arena, Source *source) {
  /* Code that is pasted from a web page has such spaces, and Clang takes them. */
  Str text = utf8_plain_spaces(arena, source->text);
  Lexer lexer = {
      arena, source, {text.ptr, text.ptr + text.len}, blocks_scan(arena, text, scan_width())};
  symbols_init(arena, source);
  /* Nearly always enough. The starts alone would do, but those in comments count too. */
  size_t expected =
      lexer.blocks.start_count < text.len / 3 ? lexer.blocks.start_count : text.len / 3;
  lexer.code.cap = expected + (text.len < 256 ? text.len + 2 : 256);
  lexer.code.items = arena_alloc_raw(arena, lexer.code.cap * sizeof(Token));
  lexer.out = &lexer.code;

  const char *at = text.ptr + utf8_bom_length(text), *end = lexer.text.end;
  emit(&lexer, TOK_END, at, at);
  while (at < end) {
    bool awaits_keyword = in_directive(&lexer) && directive_length(&lexer) == 1;
    if (!awaits_keyword && !is_inside_word(&lexer, offset_of(&lexer, at)))
      at = text.ptr + lex_plain_tokens(&lexer, offset_of(&lexer, at));
    if (at == end) break;
    if ((unsigned char)*at <= ' ') {
      if (is_line_end(*at) && in_directive(&lexer)) end_directive(&lexer, at);
      at++;
    } else if (is_name_byte(*at) && !is_digit(*at)) {
      at = lex_name(&lexer, at);
      if (in_directive(&lexer) && directive_length(&lexer) == 2)
        at = after_directive_keyword(&lexer, at);
    } else {
      at = lex_other(&lexer, at);
    }
  }
  if (in_directive(&lexer)) end_directive(&lexer, end);
  emit(&lexer, TOK_END, end, end);
  join_streams(&lexer);
}
