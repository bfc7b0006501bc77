#include "rules/warps/analysis/value_origin.h"

enum { LONGEST_EXPRESSION = 128 };

bool counts_bits(Str name) {
  return str_starts_with(name, STR("__")) &&
         str_in(name, "__popc __ffs __clz __brev __fns __popcll __ffsll __clzll __brevll");
}

Span declared_type(const Source *source, TokenId name) {
  Span type = {name, name};
  while (token_keyword(source, type.end - 1) == KW_QUALIFIER) type.first = --type.end;
  while (token_keyword(source, type.first - 1) == KW_BUILTIN_TYPE) type.first--;
  if (span_is_empty(type) && token_is_identifier(source, type.end - 1))
    type.first = qualified_start(source, type.end - 1);
  return type;
}

unsigned type_bits(const Source *source, Span type) {
  if (span_is_empty(type)) return 0;
  Str text = span_text(source, type), last = token_text(source, type.end - 1);
  if (str_contains_ignoring_case(text, "long") || str_contains_ignoring_case(last, "64") ||
      str_is(last, "size_t"))
    return 64;
  return str_contains_ignoring_case(last, "32") || str_in(last, "int unsigned uint") ? 32 : 0;
}

/* For a parameter, a member or a function, the name is all there is to go by. */
static unsigned origin_by_name(Str name) {
  if (names_warp_size(name)) return 0;
  if (str_contains_ignoring_case(name, "lane") && !str_contains_ignoring_case(name, "plane") &&
      !str_contains_ignoring_case(name, "mask"))
    return FROM_THREAD | FROM_LANE;
  if (str_contains_ignoring_case(name, "warp") || str_is(name, "wid")) return FROM_WARP;
  bool is_thread =
      str_in(name, "tid tx thid thread_rank") || str_contains_ignoring_case(name, "threadid") ||
      str_contains_ignoring_case(name, "thread_id") || str_contains_ignoring_case(name, "_tid");
  return is_thread ? FROM_THREAD : 0;
}

static unsigned hints_by_name(Str name) {
  bool is_for_lanes =
      (str_contains_ignoring_case(name, "lane") && !str_contains_ignoring_case(name, "plane")) ||
      str_contains_ignoring_case(name, "warp") || str_in(name, "wid lid");
  bool is_ballot = (names_ballot(name) || str_contains_ignoring_case(name, "lanemask")) &&
                   !str_starts_with(name, STR("hipls_"));
  return origin_by_name(name) | (is_for_lanes ? HINTS_LANES : 0) | (is_ballot ? HINTS_BALLOT : 0);
}

unsigned hints_of(WarpUses *warp_uses, TokenId id) {
  enum { KNOWN = 1 << 15 };
  const Source *source = warp_uses->cx->source;
  uint32_t symbol = source->tokens[id].symbol;
  if (!warp_uses->by_name)
    warp_uses->by_name = ARENA_ARRAY(warp_uses->cx->arena, uint16_t, source->symbols.len);
  uint16_t *hints = &warp_uses->by_name[symbol];
  if (!*hints) *hints = (uint16_t)(KNOWN | hints_by_name(source->symbols.items[symbol].name));
  return *hints & ~(unsigned)KNOWN;
}

static unsigned origin_of_name(WarpUses *warp_uses, TokenId id) {
  RuleContext *cx = warp_uses->cx;
  Str name = token_text(cx->source, id);
  if (str_is(name, "blockDim")) return FROM_BLOCK;
  const WarpFunction *function = warp_function_named(name);
  if (function && function->gives == GIVES_LANE) return FROM_THREAD | FROM_LANE | FROM_WAVE_LANE;
  if (function) return function->gives == GIVES_MASK ? FROM_MASK : 0;
  unsigned hints = hints_of(warp_uses, id), by_name = hints & (HINTS_LANES - 1);
  if ((hints & HINTS_BALLOT) && is_followed_by(cx->source, id, TOK_LPAREN) &&
      !is_member_access(cx->source, id))
    return FROM_MASK;
  TokenId local = local_declaration_of(cx->file, id);
  unsigned known = local && warp_uses->origins ? warp_uses->origins[local] & ~FROM_STEP : 0;
  if (known) return known;
  if (!local && is_all_capitals(name) && macro_mentions(cx->file, name, "threadIdx"))
    return FROM_THREAD | by_name;
  return by_name;
}

/* What `% 32`, `/ warpSize` and the like at `operation` make of a thread's index. */
static unsigned origin_after(WarpUses *warp_uses, TokenId operation) {
  const Source *source = warp_uses->cx->source;
  TokenKind kind = token_kind(source, operation);
  if (kind != TOK_PERCENT && kind != TOK_AMP && kind != TOK_SLASH && kind != TOK_SHR) return 0;
  Span operand = {operation + 1, postfix_end(source, operation + 1)};
  if (operand.end - operand.first > 8) return 0;
  unsigned made = kind == TOK_PERCENT || kind == TOK_AMP ? FROM_LANE : FROM_WARP;
  Value value = constant_value(warp_uses->cx->file, operand);
  int64_t wanted = kind == TOK_AMP ? 31 : kind == TOK_SHR ? 5 : 32;
  if (value.is_known && value.number == wanted) return made;
  for (TokenId at = operand.first; at < operand.end; at++)
    if (token_kind(source, at) == TOK_NAME && names_warp_size(token_text(source, at)))
      return made == FROM_LANE ? FROM_LANE | FROM_WAVE_LANE : made;
  return 0;
}

static bool is_cast(const Source *source, TokenId name) {
  Str text = token_text(source, name);
  return !token_is_identifier(source, name) || str_ends_with(text, STR("_t")) ||
         str_in(text, "uint min max");
}

unsigned origin_of(WarpUses *warp_uses, Span expression) {
  const Source *source = warp_uses->cx->source;
  unsigned origin = 0;
  bool is_test = false;
  TokenId at = expression.first;
  for (int seen = 0; at < expression.end && seen < LONGEST_EXPRESSION; seen++) {
    TokenKind kind = token_kind(source, at);
    bool is_name = token_is_identifier(source, at);
    if (is_name) origin |= origin_of_name(warp_uses, at);
    if (origin & (FROM_THREAD | FROM_BLOCK)) origin |= origin_after(warp_uses, at);
    is_test |= kind == TOK_EQ || kind == TOK_NE || kind == TOK_NOT || kind == TOK_AND;
    /* A condition picks the value, and is no part of it. */
    if (kind == TOK_QUESTION &&
        source->tokens[at].parent == source->tokens[expression.first].parent) {
      origin &= ~(unsigned)FROM_MASK;
      is_test = false;
    }
    /* Neither a subscript nor an argument says where the result comes from. */
    if (is_name && is_followed_by(source, at, TOK_LPAREN) && !is_cast(source, at))
      at = token_skip(source, at + 1);
    else
      at = kind == TOK_LBRACKET ? token_skip(source, at) : at + 1;
  }
  return is_test ? origin & ~FROM_MASK : origin;
}

Span flow_assign(WarpUses *warp_uses, TokenId assign, unsigned *origin) {
  const Source *source = warp_uses->cx->source;
  Span value = {assign + 1, assign + 1};
  for (int seen = 0; seen < LONGEST_EXPRESSION; seen++) {
    TokenKind kind = token_kind(source, value.end);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_COMMA || kind_closes(kind)) break;
    TokenId after_template = template_skip_operand(source, value.end);
    value.end = after_template ? after_template : token_skip(source, value.end);
  }
  TokenId local = token_is_identifier(source, assign - 1)
                      ? local_declaration_of(warp_uses->cx->file, assign - 1)
                      : 0;
  *origin = origin_of(warp_uses, value);
  if (local && str_is(span_text(source, declared_type(source, local)), "bool"))
    *origin &= ~(unsigned)FROM_MASK;
  if (local) warp_uses->origins[local] |= (uint8_t)*origin;
  return value;
}
