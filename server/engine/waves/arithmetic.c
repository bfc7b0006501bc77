/* The 32s and 31s in units that depend on the wavefront. Elsewhere they are free. */
#include "engine/waves/assumptions.h"
#include "engine/waves/flow.h"

typedef struct {
  Survey *survey;
  Context *cx;
  const Source *source;
  Span tokens;
  bool *is_seen;         /* of each unit */
  bool *is_reported;     /* of each symbol that names a constant */
  VEC(uint32_t) waiting; /* units */
} Scan;

static void add_number(Scan *scan, Span span, TokenId number, Str follows, const char *problem) {
  site_follow_with(scan->survey, add_assumption(scan->survey, SITE_ARITHMETIC, span, problem),
                   (Span){number, number + 1}, follows);
}

static bool is_for_lanes(Str name) {
  return (name_has(name, "lane") && !name_has(name, "plane")) || name_has(name, "warp") ||
         str_in(name, "wid lid");
}

/* `tile[threadIdx.x / 32][threadIdx.x % 32]` lays out a tile, whatever else the kernel does. */
static bool places_in_tile(const Scan *scan, TokenId number) {
  const Source *source = scan->source;
  TokenId receiver = receiver_of(source, number);
  if (!receiver) return false;
  Str name = token_text(source, receiver);
  if (is_for_lanes(name)) return false;
  if (token_kind(source, number) == TOK_NAME || name_has(name, "tile")) return true;
  int seen = 0;
  bool is_subscript = false;
  for (TokenId use = source->tokens[receiver].link; use && use < scan->tokens.end && seen++ < 32;
       use = source->tokens[use].link) {
    TokenId open = source->tokens[use].parent;
    if (token_kind(source, use + 1) == TOK_EQ) return false;
    is_subscript |= token_kind(source, open) == TOK_LBRACKET &&
                    (token_kind(source, open - 1) == TOK_RBRACKET ||
                     token_kind(source, token_skip(source, open)) == TOK_LBRACKET);
  }
  return is_subscript;
}

static unsigned step_of(const Scan *scan, Span span) {
  TokenId local = span.end == span.first + 1 && token_is_identifier(scan->source, span.first)
                      ? local_declaration_of(scan->cx, span.first)
                      : 0;
  return local ? scan->survey->origins[local] & FROM_STEP : 0;
}

/* The warp function that has `id` as the whole of its argument `*index`; else NULL. */
static const WarpFunction *argument_of(const Scan *scan, TokenId id, size_t *index) {
  const Source *source = scan->source;
  TokenId open = source->tokens[id].parent;
  if (!open || token_kind(source, id - 1) != TOK_COMMA ||
      (token_kind(source, id + 1) != TOK_COMMA && token_kind(source, id + 1) != TOK_RPAREN))
    return NULL;
  const WarpFunction *function = warp_function_named(token_text(source, open - 1));
  if (!function || id - open > 256) return NULL;
  *index = split_at_commas(scan->cx->arena, source, (Span){open + 1, id + 1}).len - 1;
  return function;
}

/* The array of shared memory that has `id` as its only bound; else 0. */
static TokenId shared_array_of(const Source *source, TokenId id) {
  if (token_kind(source, id - 1) != TOK_LBRACKET || token_kind(source, id + 1) != TOK_RBRACKET ||
      token_kind(source, id + 2) == TOK_LBRACKET || !token_is_identifier(source, id - 2))
    return 0;
  for (TokenId at = statement_around(source, id).first; at < id; at++)
    if (token_keyword(source, at) == KW_SHARED) return id - 2;
  return 0;
}

/* Runs when the unit's locals are known. */
static void check_shared_array(Scan *scan, TokenId bound) {
  const Source *source = scan->source;
  TokenId array = bound - 2;
  for (TokenId use = source->tokens[array].link; use > array && use < scan->tokens.end;
       use = source->tokens[use].link) {
    if (token_kind(source, use + 1) != TOK_LBRACKET) continue;
    unsigned origin = origin_of(scan->survey, span_inside(source, use + 1));
    if (!(origin & (FROM_WARP | FROM_LANE))) continue;
    Site *site = add_assumption(
        scan->survey, SITE_ARITHMETIC, (Span){array, bound + 2},
        "has a place for each of 32 lanes or warps, but a wavefront can have 64 lanes");
    site_follow_with(scan->survey, site, (Span){bound, bound + 1}, STR("64"));
    site->cannot_follow = false;
    return;
  }
}

#define NOT_64 ", but a wavefront can have 64"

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
  else if (token_is(source, id - 1, "+=") && (origin & FROM_THREAD))
    problem = "strides over 32 lanes" NOT_64;
  else if (operation == TOK_LT && step_of(scan, left))
    problem = "stops the shuffles at 32 lanes" NOT_64;
  else if ((operation == TOK_LT || operation == TOK_GE) && (origin & FROM_THREAD) &&
           !(origin & (FROM_BLOCK | FROM_WARP)))
    problem = "picks one warp of 32 lanes" NOT_64;
  else if (token_kind(source, id + 1) == TOK_STAR) {
    whole = (Span){id, postfix_end(source, id + 2)};
    if (origin_of(scan->survey, (Span){id + 2, whole.end}) & FROM_WARP)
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
  const WarpFunction *function = argument_of(scan, id, &index);
  if (operation == TOK_AMP && (origin & FROM_THREAD)) {
    problem = "is the lane in a warp of 32" NOT_64;
  } else if (operation == TOK_TILDE && token_kind(source, id - 2) == TOK_AMP) {
    whole.first = postfix_start(source, id - 2);
    if (!(origin_of(scan->survey, (Span){whole.first, id - 2}) & FROM_THREAD)) return false;
    problem = "is the first thread of a warp of 32" NOT_64;
  } else if ((operation == TOK_EQ || operation == TOK_NE || operation == TOK_LT) &&
             (origin & FROM_THREAD)) {
    problem = "takes 31 for the last lane, but a wavefront can have 64 lanes";
  } else if (function && index + 1 == warp_function_width(function)) {
    whole.first = id;
  } else if (token_kind(source, id + 1) == TOK_MINUS &&
             (token_is(source, id + 2, "__clz") ||
              origin_of(scan->survey, (Span){id + 2, postfix_end(source, id + 2)}) & FROM_LANE)) {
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

static void check_number(Scan *scan, TokenId id, int64_t number) {
  const Source *source = scan->source;
  TokenKind operation = token_kind(source, id - 1);
  bool has_left =
      binary_precedence(operation) || operation == TOK_COMPOUND_ASSIGN || operation == TOK_ASSIGN;
  Span left = has_left ? (Span){postfix_start(source, id - 1), id - 1} : (Span){id, id};
  Span whole = {left.first, id + 1};
  unsigned origin = operation == TOK_ASSIGN ? 0 : origin_of(scan->survey, left);
  if (origin && places_in_tile(scan, id)) return;
  if (number == 16) {
    if ((operation == TOK_ASSIGN || operation == TOK_LE) && step_of(scan, left))
      add_number(scan, whole, id, STR("warpSize / 2"), "reaches across 32 lanes" NOT_64);
  } else if (number == 5) {
    if ((operation == TOK_SHR && (origin & (FROM_THREAD | FROM_BLOCK))) ||
        (operation == TOK_SHL && (origin & FROM_WARP)))
      add_number(scan, whole, id, STR("(warpSize == 64 ? 6 : 5)"),
                 "counts warps of 32 lanes" NOT_64);
    else if (operation == TOK_LT && step_of(scan, left))
      add_number(scan, whole, id, STR("(warpSize == 64 ? 6 : 5)"),
                 "stops the shuffles at 32 lanes" NOT_64);
  } else if (!(number == 32 ? check_32 : check_31)(scan, id, left, origin)) {
    forbid_following(scan->survey, id);
  }
}

static void report_definition(Scan *scan, TokenId use) {
  const Source *source = scan->source;
  TokenId definition = local_declaration_of(scan->cx, use);
  bool *is_reported = &scan->is_reported[source->tokens[use].symbol];
  if (definition || *is_reported) return;
  *is_reported = true;
  SeenFactVec facts = facts_named(scan->cx, token_text(source, use));
  if (!facts.len || !facts.items[0].is_here) return;
  definition = facts.items[0].fact->token;
  Site *site = survey_add(scan->survey, SITE_ARITHMETIC, (Span){definition, definition + 1});
  site->unit = unit_of(source, use);
  site->message =
      str_format(scan->cx->arena, "`%.*s` is 32 lanes" NOT_64, STR_ARG(token_text(source, use)));
}

static void check_warp_size_name(Scan *scan, TokenId id) {
  const Source *source = scan->source;
  Span name = {qualified_start(source, id), id + 1};
  if (local_declaration_of(scan->cx, id) == id) {
    add_assumption(scan->survey, SITE_ARITHMETIC, name, "is 32 lanes" NOT_64);
    return;
  }
  size_t index;
  const WarpFunction *function = argument_of(scan, id, &index);
  bool is_width = function && index == warp_function_width(function);
  bool is_quiet = is_width || needs_constant(source, id);
  Site *site =
      add_assumption(scan->survey, SITE_ARITHMETIC, name, is_quiet ? NULL : "is 32 lanes" NOT_64);
  site_follow_with(scan->survey, site, name, STR("warpSize"));
  site->cannot_follow |= token_is(source, id, "warpSize");
  if (!is_quiet) report_definition(scan, id);
}

/* `lane_id()` and `LANE` do their arithmetic for the units that use them. */
static void visit_helper(Scan *scan, TokenId use) {
  const Source *source = scan->source;
  if (!is_for_lanes(token_text(source, use))) return;
  SeenFactVec facts = facts_named(scan->cx, token_text(source, use));
  VEC_EACH (const SeenFact, seen, &facts) {
    if (!seen->is_here) break;
    uint32_t unit = unit_of(source, seen->fact->token);
    if (unit_name(source, unit) != seen->fact->token) continue;
    units_join(&scan->survey->units, unit, unit_of(source, use));
    if (!scan->is_seen[unit]) VEC_PUSH(scan->cx->arena, &scan->waiting, unit);
    scan->is_seen[unit] = true;
  }
}

static bool is_tile_of_32(const Source *source, TokenId id) {
  return token_kind(source, id - 1) == TOK_LT &&
         str_in(token_text(source, id - 2), "tiled_partition thread_block_tile");
}

static void check_operand(Scan *scan, TokenId id, RangeVec *bounds) {
  const Source *source = scan->source;
  bool is_name = token_kind(source, id) == TOK_NAME;
  if (is_name && (is_member_access(source, id) || is_claimed(scan->cx, id))) return;
  Value value = is_name && token_kind(source, id + 1) == TOK_LPAREN
                    ? (Value){0}
                    : constant_value(scan->cx, (Span){id, id + 1});
  if (!value.is_known) {
    if (is_name) visit_helper(scan, id);
  } else if (value.number == 32 && shared_array_of(source, id)) {
    VEC_PUSH(scan->cx->arena, bounds, (Range){id, id});
  } else if (value.number == 32 && is_tile_of_32(source, id)) {
    forbid_following(scan->survey, id);
    units_mark(&scan->survey->units, unit_of(source, id), TRAIT_ASSUMES);
  } else if (value.number == 32 && is_name && names_warp_size(token_text(source, id))) {
    check_warp_size_name(scan, id);
  } else if (value.number == 32 || value.number == 31 || value.number == 16 || value.number == 5) {
    bool defines_warp_size = token_kind(source, id - 1) == TOK_ASSIGN && value.number == 32 &&
                             names_warp_size(token_text(source, id - 2));
    if (!defines_warp_size) check_number(scan, id, value.number);
  }
}

static void scan_unit(Scan *scan, uint32_t unit) {
  const Source *source = scan->source;
  scan->tokens = unit_tokens(source, unit);
  RangeVec bounds = {0};
  for (TokenId id = scan->tokens.first; id < scan->tokens.end; id++) {
    TokenKind kind = token_kind(source, id);
    bool is_name = token_is_identifier(source, id);
    if ((!is_name && kind != TOK_NUMBER && kind != TOK_ASSIGN && kind != TOK_SHL) ||
        reading_is_off_limits(&scan->cx->reading, source->tokens[id].start))
      continue;
    if (kind == TOK_ASSIGN)
      masks_check_assignment(scan->survey, id);
    else if (kind == TOK_SHL)
      masks_check_shift(scan->survey, id);
    else if (is_name && counts_bits(token_text(source, id)))
      masks_check_count(scan->survey, id);
    else
      check_operand(scan, id, &bounds);
  }
  VEC_EACH (const Range, bound, &bounds) check_shared_array(scan, bound->start);
}

static bool launches(const Source *source, Span tokens) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_kind(source, at) == TOK_SHL && token_kind(source, at + 1) == TOK_LT) return true;
  return false;
}

void survey_arithmetic(Survey *self) {
  Context *cx = self->cx;
  const Source *source = cx->source;
  if (!self->units.traits) return;
  Scan scan = {self, cx, source, .is_seen = ARENA_ARRAY(cx->arena, bool, self->units.count),
               .is_reported = ARENA_ARRAY(cx->arena, bool, source->symbols.len)};
  for (uint32_t unit = self->units.count; unit-- > 0;) {
    if (!(self->units.traits[unit] & TRAIT_SENSITIVE)) continue;
    bool is_device = unit < source->functions.len &&
                     function_flags(cx, &source->functions.items[unit]) & ~FUNCTION_TEMPLATE;
    if (!is_device && launches(source, unit_tokens(source, unit))) continue;
    scan.is_seen[unit] = true;
    VEC_PUSH(cx->arena, &scan.waiting, unit);
  }
  while (scan.waiting.len) scan_unit(&scan, scan.waiting.items[--scan.waiting.len]);
}
