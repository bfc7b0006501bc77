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

/* By what the threads of a block compute for it. */
static unsigned origin_by_value(WarpUses *warp_uses, Span operand) {
  Routine *routine = routine_around(&warp_uses->divergence, operand.first);
  ThreadValues values =
      routine ? value_of(frame_of(&warp_uses->divergence, routine), operand) : same_in_all(0);
  if (!values.cells || !is_known_in_all(values)) return 0;
  if (!varies_within(values, WARP_LANES)) return FROM_THREAD | FROM_WARP;
  unsigned lane = FROM_LANE, wave_lane = FROM_LANE | FROM_WAVE_LANE;
  for (uint32_t thread = 0; thread < values.count; thread++) {
    if (values.cells[thread] != thread % WARP_LANES) lane = 0;
    if (values.cells[thread] != thread % (2 * WARP_LANES)) wave_lane = 0;
  }
  return FROM_THREAD | (lane ? lane : values.count > 2 * WARP_LANES ? wave_lane : 0);
}

/* A macro, a member, or a helper with no arguments: each is worked out once. */
static unsigned origin_of_symbol(WarpUses *warp_uses, Span operand) {
  enum { KNOWN = 1 << 7 };
  const Source *source = warp_uses->cx->source;
  if (!warp_uses->by_name)
    warp_uses->by_name = ARENA_ARRAY(warp_uses->cx->arena, uint8_t, source->symbols.len);
  uint8_t *origin = &warp_uses->by_name[source->tokens[operand.first].symbol];
  if (!*origin) *origin = (uint8_t)(KNOWN | origin_by_value(warp_uses, operand));
  return *origin & ~(unsigned)KNOWN;
}

static unsigned origin_of_call(WarpUses *warp_uses, TokenId id, TokenId open) {
  const Source *source = warp_uses->cx->source;
  Str name = token_text(source, id);
  Span call = {id, token_skip(source, open)};
  if (is_member_access(source, id)) return str_is(name, "thread_rank") ? FROM_THREAD : 0;
  /* A framework's wrapper may be out of sight. */
  if ((names_ballot(name) || str_contains_ignoring_case(name, "lanemask")) &&
      !str_starts_with(name, STR("hipls_")))
    return FROM_MASK;
  if (call.end == open + 2) return origin_of_symbol(warp_uses, call);
  return call.end <= open + 5 && lookup_declared(warp_uses->cx->file, name).len
             ? origin_by_value(warp_uses, call)
             : 0;
}

/* With no caller in sight, a parameter is a thread's index if the function splits it into warps. */
static unsigned origin_of_parameter(WarpUses *warp_uses, TokenId declaration, TokenId id) {
  enum { MOST_USES = 32 };
  const Source *source = warp_uses->cx->source;
  Routine *routine = routine_around(&warp_uses->divergence, id);
  if (!routine || routine->is_kernel || declaration < routine->name ||
      frame_of(&warp_uses->divergence, routine)->caller)
    return origin_by_value(warp_uses, span_of(id));
  int seen = 0;
  for (TokenId use = declaration; use && use < routine->body.end && seen++ < MOST_USES;
       use = source->tokens[use].link) {
    TokenKind kind = token_kind(source, use + 1);
    if (kind != TOK_PERCENT && kind != TOK_SLASH && kind != TOK_AMP && kind != TOK_SHR &&
        kind != TOK_EQ)
      continue;
    int64_t number = constant_value(warp_uses->cx->file, span_of(use + 2)).number;
    if (number == (kind == TOK_SHR ? 5 : kind == TOK_AMP || kind == TOK_EQ ? 31 : 32))
      return kind == TOK_EQ ? FROM_THREAD | FROM_LANE : FROM_THREAD;
  }
  return 0;
}

static unsigned origin_of_name(WarpUses *warp_uses, TokenId id) {
  RuleContext *cx = warp_uses->cx;
  const Source *source = cx->source;
  Str name = token_text(source, id);
  if (str_is(name, "blockDim")) return FROM_BLOCK;
  if (str_is(name, "threadIdx") || str_starts_with(name, STR("hipThreadIdx_"))) return FROM_THREAD;
  const WarpFunction *function = warp_function_named(name);
  if (function && function->gives == GIVES_LANE) return FROM_THREAD | FROM_LANE | FROM_WAVE_LANE;
  if (function) return function->gives == GIVES_MASK ? FROM_MASK : 0;
  if (is_called(source, id)) return origin_of_call(warp_uses, id, id + 1);
  TokenId local = local_declaration_of(cx->file, id);
  if (!local)
    return is_member_access(source, id) || !lookup_declared(cx->file, name).len
               ? 0
               : origin_of_symbol(warp_uses, span_of(id));
  /* No `=` gives it its value. */
  if (is_called(source, local) || is_followed_by(source, local, TOK_LBRACE))
    return origin_by_value(warp_uses, span_of(id));
  unsigned known = warp_uses->origins[local] & ~FROM_STEP;
  const Function *around = known ? NULL : source_function_of(source, local);
  return around && local < around->body ? origin_of_parameter(warp_uses, local, id) : known;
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
    if (token_kind(source, at) == TOK_NAME && !local_declaration_of(warp_uses->cx->file, at) &&
        (names_warp_size(token_text(source, at)) ||
         is_64_on_amd(warp_uses->cx->file, token_text(source, at))))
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
