/* What a 32, 31, 16 or 5 means, by the operator and the operand beside it. */
#include "rules/warps/analysis/lane_counts.h"

#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/analysis/value_origin.h"

static void add_number(Scan *scan, Span span, TokenId number, Str follows, const char *problem) {
  warp_use_follow_with(scan->warp_uses,
                       add_assumption(scan->warp_uses, WARP_USE_ARITHMETIC, span, problem),
                       span_of(number), follows);
}

/* `tile[threadIdx.x / 32][threadIdx.x % 32]` lays out a tile, whatever else the kernel does. */
static bool places_in_tile(const Source *source, TokenId number) {
  TokenId end = node_tokens(source, node_of(source, number)).end;
  TokenId receiver = receiver_of(source, number);
  if (!receiver) return false;
  int seen = 0;
  bool is_subscript = false;
  for (TokenId use = source->tokens[receiver].link; use && use < end && seen++ < 32;
       use = source->tokens[use].link) {
    TokenId open = source->tokens[use].parent;
    if (is_followed_by(source, use, TOK_EQ) || is_preceded_by(source, use, TOK_SHL) ||
        (is_whole_argument(source, span_of(use)) &&
         warp_function_named(token_text(source, callee_of(source, open)))))
      return false;
    is_subscript |= token_kind(source, open) == TOK_LBRACKET &&
                    (is_preceded_by(source, open, TOK_RBRACKET) ||
                     token_kind(source, token_skip(source, open)) == TOK_LBRACKET);
  }
  return is_subscript;
}

static unsigned step_of(const Scan *scan, Span span) {
  TokenId name = sole_identifier(scan->source, span);
  TokenId local = name ? local_declaration_of(scan->cx->file, name) : 0;
  return local ? scan->warp_uses->origins[local] & FROM_STEP : 0;
}

const WarpFunction *argument_of(const RuleContext *cx, TokenId id, size_t *index) {
  const Source *source = cx->source;
  TokenId open = source->tokens[id].parent;
  if (!open || !is_preceded_by(source, id, TOK_COMMA) ||
      (!is_followed_by(source, id, TOK_COMMA) && !is_followed_by(source, id, TOK_RPAREN)))
    return NULL;
  const WarpFunction *function = warp_function_named(token_text(source, open - 1));
  if (!function || id - open > 256) return NULL;
  *index = split_at_commas(cx->arena, source, (Span){open + 1, id + 1}).len - 1;
  return function;
}

/* `thread % N`, `thread & (N - 1)`, a shuffle's width, or `for (step = N / 2; …`. */
static bool use_counts_lanes(WarpUses *warp_uses, TokenId use) {
  const Source *source = warp_uses->cx->source;
  size_t index;
  const WarpFunction *function = argument_of(warp_uses->cx, use, &index);
  if (function) return index == warp_function_width(function);
  TokenId operation = qualified_start(source, use) - 1, head = source->tokens[use].parent;
  Routine *routine = routine_around(&warp_uses->divergence, use);
  if (!routine) return false;
  if (token_kind(source, operation) == TOK_ASSIGN && follows_word(source, head, "for"))
    return (match_sequence(source, use + 1, "/ 2") || match_sequence(source, use + 1, ">> 1")) &&
           (warp_uses->origins[operation - 1] & FROM_STEP);
  if (match_sequence(source, operation - 1, "& (") && match_sequence(source, use + 1, "- 1 )"))
    operation--;
  else if (token_kind(source, operation) != TOK_PERCENT &&
           token_kind(source, operation) != TOK_SLASH)
    return false;
  ThreadValues left =
      value_of(frame_of(&warp_uses->divergence, routine), operand_before(source, operation));
  return left.cells && is_known_in_all(left) && !places_in_tile(source, use);
}

bool counts_lanes(WarpUses *warp_uses, TokenId name) {
  enum { MOST_USES = 128, NO = 1, YES };
  const Source *source = warp_uses->cx->source;
  if (!token_is_identifier(source, name)) return false;
  if (!warp_uses->lane_counts)
    warp_uses->lane_counts = ARENA_ARRAY(warp_uses->cx->arena, uint8_t, source->symbols.len);
  uint8_t *answer = &warp_uses->lane_counts[source->tokens[name].symbol];
  int seen = 0;
  EACH_USE (use, source, token_text(source, name)) {
    if (*answer || ++seen > MOST_USES) break;
    if (use_counts_lanes(warp_uses, use)) *answer = YES;
  }
  if (!*answer) *answer = NO;
  return *answer == YES;
}

/* `turn * 32 + threadIdx.x`, or `lane + turn * 32`. A block's index would count tiles. */
static bool is_added_to_lane(const Scan *scan, Span factor, TokenId id) {
  const Source *source = scan->source;
  Span term = {0};
  if (is_preceded_by(source, factor.first, TOK_STAR) ||
      token_is(source, factor.first, "blockIdx") ||
      (origin_of(scan->warp_uses, factor) & FROM_THREAD))
    return false;
  if (is_followed_by(source, id, TOK_PLUS))
    term = operand_after(source, id + 1);
  else if (is_preceded_by(source, factor.first, TOK_PLUS))
    term = operand_before(source, factor.first - 1);
  return (origin_of(scan->warp_uses, term) & FROM_THREAD) != 0;
}

/* `thread & (32 - 1)`. */
static bool is_lane_mask(const Scan *scan, TokenId id) {
  const Source *source = scan->source;
  TokenId operation = token_before(source, token_before(source, id));
  return token_kind(source, operation) == TOK_AMP &&
         match_sequence(source, token_after(source, id), "- 1 )") &&
         (origin_of(scan->warp_uses, operand_before(source, operation)) & FROM_THREAD);
}

static bool check_32(Scan *scan, TokenId id, Span left, unsigned origin) {
  const Source *source = scan->source;
  TokenKind operation = token_kind(source, id - 1);
  Span whole = {left.first, id + 1};
  const char *problem = NULL;
  if ((operation == TOK_PERCENT || operation == TOK_SLASH) && (origin & (FROM_THREAD | FROM_BLOCK)))
    problem = operation == TOK_PERCENT ? "is the lane in a warp of 32" NOT_64
                                       : "counts warps of 32 lanes" NOT_64;
  else if (operation == TOK_STAR && (origin & FROM_WARP))
    problem = "gives each warp 32 lanes" NOT_64;
  else if (follows_word(source, id, "+=") && source->tokens[id].parent &&
           ((origin & FROM_THREAD) || follows_word(source, source->tokens[id].parent, "for")))
    problem = "strides over 32 lanes" NOT_64;
  else if (operation == TOK_LT && step_of(scan, left))
    problem = "stops the shuffles at 32 lanes" NOT_64;
  else if ((operation == TOK_LT || operation == TOK_GE) && (origin & FROM_THREAD) &&
           !(origin & FROM_WARP))
    problem = "picks one warp of 32 lanes" NOT_64;
  else if ((operation == TOK_GT || operation == TOK_LE) && origin == FROM_BLOCK)
    problem = "compares the block with a warp of 32 lanes" NOT_64;
  else if (operation == TOK_ASSIGN && step_of(scan, left))
    problem = "reaches across 32 lanes" NOT_64;
  else if (operation == TOK_STAR && is_added_to_lane(scan, left, id))
    problem = "gives each iteration 32 lanes" NOT_64;
  else if (operation == TOK_LPAREN && is_lane_mask(scan, id)) {
    whole = (Span){postfix_start(source, id - 2), id + 4};
    problem = "is the lane in a warp of 32" NOT_64;
  } else if (is_followed_by(source, id, TOK_STAR)) {
    whole = (Span){id, postfix_end(source, id + 2)};
    if (origin_of(scan->warp_uses, (Span){id + 2, whole.end}) & FROM_WARP)
      problem = "gives each warp 32 lanes" NOT_64;
  }
  if (problem) add_number(scan, whole, id, STR("warpSize"), problem);
  return problem != NULL;
}

static bool check_31(Scan *scan, TokenId id, Span left, unsigned origin) {
  const Source *source = scan->source;
  TokenKind operation = token_kind(source, id - 1);
  Span whole = {left.first, id + 1};
  const char *problem = NULL;
  size_t index;
  const WarpFunction *function = argument_of(scan->cx, id, &index);
  if (operation == TOK_AMP && (origin & FROM_THREAD)) {
    problem = "is the lane in a warp of 32" NOT_64;
  } else if (operation == TOK_TILDE && token_kind(source, id - 2) == TOK_AMP) {
    whole.first = postfix_start(source, id - 2);
    if (!(origin_of(scan->warp_uses, (Span){whole.first, id - 2}) & FROM_THREAD)) return false;
    problem = "is the first thread of a warp of 32" NOT_64;
  } else if ((operation == TOK_EQ || operation == TOK_NE || operation == TOK_LT) &&
             (origin & FROM_THREAD)) {
    problem = "assumes that 31 is the last lane, but a wavefront can have 64 lanes";
  } else if (function && index + 1 == warp_function_width(function)) {
    whole.first = id;
  } else if (is_followed_by(source, id, TOK_MINUS) &&
             (token_is(source, id + 2, "__clz") ||
              origin_of(scan->warp_uses, operand_after(source, id + 1)) & FROM_LANE)) {
    add_number(scan, (Span){id, id + 3}, id,
               token_is(source, id + 2, "__clz") ? STR("63") : STR("(warpSize - 1)"),
               "counts down from lane 31, but a wavefront can have 64 lanes");
    return true;
  } else if (operation != TOK_PLUS || !(origin & FROM_BLOCK)) {
    return false;
  }
  add_number(scan, whole, id, STR("(warpSize - 1)"), problem);
  return true;
}

/* Whether `open` holds the arguments of a project's own shuffle. */
static bool opens_wrapper(const Source *source, TokenId open) {
  Str name = token_text(source, callee_of(source, open));
  return names_shuffle(name) && !str_starts_with(name, STR("__")) &&
         !str_starts_with(name, STR("hipls_")) && !is_member_access(source, open - 1);
}

/* `shuffle_down(value, 16)`. */
static bool is_wrapped_step(const Source *source, TokenId id) {
  TokenId open = source->tokens[id].parent;
  return is_preceded_by(source, id, TOK_COMMA) && is_followed_by(source, id, TOK_RPAREN) &&
         opens_wrapper(source, open) && postfix_start(source, id - 1) == open + 1;
}

void note_wrapped_steps(Scan *scan) {
  const Source *source = scan->source;
  for (TokenId id = scan->tokens.first; id < scan->tokens.end; id++) {
    if (!is_followed_by(source, id, TOK_RPAREN) || !is_preceded_by(source, id, TOK_COMMA) ||
        !token_is_identifier(source, id) || !opens_wrapper(source, source->tokens[id].parent))
      continue;
    TokenId local = local_declaration_of(scan->cx->file, id);
    if (local && token_kind(source, source->tokens[local].parent) == TOK_LPAREN &&
        follows_word(source, source->tokens[local].parent, "for"))
      scan->warp_uses->origins[local] |= FROM_STEP;
  }
}

void check_number(Scan *scan, TokenId id, int64_t number) {
  const Source *source = scan->source;
  TokenKind operation = token_kind(source, id - 1);
  bool has_left =
      binary_precedence(operation) || operation == TOK_COMPOUND_ASSIGN || operation == TOK_ASSIGN;
  Span left = has_left ? (Span){postfix_start(source, id - 1), id - 1} : (Span){id, id};
  Span whole = {left.first, id + 1};
  unsigned origin = operation == TOK_ASSIGN ? 0 : origin_of(scan->warp_uses, left);
  if (origin && places_in_tile(source, id)) return;
  if (number == 16) {
    bool starts = operation == TOK_ASSIGN && !constant_value(scan->cx->file, left).is_known;
    if ((starts || operation == TOK_LE) && step_of(scan, left))
      add_number(scan, whole, id, STR("warpSize / 2"), "reaches across 32 lanes" NOT_64);
    else if (is_wrapped_step(source, id))
      add_assumption(scan->warp_uses, WARP_USE_ARITHMETIC,
                     (Span){source->tokens[id].parent - 1, id + 2},
                     "reaches across 32 lanes" NOT_64)
          ->cannot_follow = true;
  } else if (number == 5) {
    if ((operation == TOK_SHR && (origin & (FROM_THREAD | FROM_BLOCK))) ||
        (operation == TOK_SHL && (origin & FROM_WARP)))
      add_number(scan, whole, id, STR("(warpSize == 64 ? 6 : 5)"),
                 "counts warps of 32 lanes" NOT_64);
    else if (operation == TOK_LT && step_of(scan, left))
      add_number(scan, whole, id, STR("(warpSize == 64 ? 6 : 5)"),
                 "stops the shuffles at 32 lanes" NOT_64);
  } else if (!(number == 32 ? check_32 : check_31)(scan, id, left, origin)) {
    forbid_following(scan->warp_uses, id);
  }
}
