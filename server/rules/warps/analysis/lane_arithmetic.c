/*
 * Walks the nodes that depend on the wavefront, in search of 32 lanes. Elsewhere a 32 is harmless.
 */
#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/analysis/lane_counts.h"
#include "rules/warps/analysis/value_origin.h"

/* The array of shared memory that has `id` as its only bound; else 0. */
static TokenId shared_array_of(const Source *source, TokenId id) {
  TokenId array = token_before(source, token_before(source, id));
  if (!token_is_identifier(source, array) || !is_preceded_by(source, id, TOK_LBRACKET) ||
      !is_followed_by(source, id, TOK_RBRACKET) ||
      match_sequence(source, token_after(source, id), "] ["))
    return 0;
  return statement_has_before(source, id, "__shared__") ? array : 0;
}

/* Runs when the node's locals are known. */
static void check_shared_array(Scan *scan, TokenId bound) {
  const Source *source = scan->source;
  TokenId array = shared_array_of(source, bound);
  assert(array);
  Span scope = local_scope(source, array);
  for (TokenId use = source->tokens[array].link; span_has(scope, use);
       use = source->tokens[use].link) {
    unsigned origin = origin_of(scan->warp_uses, subscript_of(source, use));
    if (!(origin & (FROM_WARP | FROM_LANE))) continue;
    WarpUse *warp_use = add_assumption(
        scan->warp_uses, WARP_USE_ARITHMETIC, (Span){array, bound + 2},
        "has one element for each of 32 lanes or warps, but a wavefront can have 64 lanes");
    warp_use_follow_with(scan->warp_uses, warp_use, (Span){bound, bound + 1}, STR("64"));
    warp_use->cannot_follow = false;
    return;
  }
}

static void report_definition(Scan *scan, TokenId use) {
  const Source *source = scan->source;
  TokenId definition = local_declaration_of(scan->cx->file, use);
  bool *is_reported = &scan->is_reported[source->tokens[use].symbol];
  if (definition || *is_reported) return;
  *is_reported = true;
  VisibleVec declarations = lookup_declared(scan->cx->file, token_text(source, use));
  if (!declarations.len || !declarations.items[0].is_here) return;
  definition = declarations.items[0].declared->token;
  WarpUse *warp_use =
      warp_uses_add(scan->warp_uses, WARP_USE_ARITHMETIC, (Span){definition, definition + 1});
  warp_use->node = node_of(source, use);
  warp_use->message =
      str_format(scan->cx->arena, "`%.*s` is 32 lanes" NOT_64, STR_ARG(token_text(source, use)));
}

static void check_warp_size_name(Scan *scan, TokenId id) {
  const Source *source = scan->source;
  Span name = {qualified_start(source, id), id + 1};
  if (local_declaration_of(scan->cx->file, id) == id) {
    add_assumption(scan->warp_uses, WARP_USE_ARITHMETIC, name, "is 32 lanes" NOT_64);
    return;
  }
  size_t index;
  const WarpFunction *function = argument_of(scan->cx, id, &index);
  bool is_width = function && index == warp_function_width(function);
  bool is_quiet = is_width || needs_constant(source, id);
  WarpUse *warp_use = add_assumption(scan->warp_uses, WARP_USE_ARITHMETIC, name,
                                     is_quiet ? NULL : "is 32 lanes" NOT_64);
  warp_use_follow_with(scan->warp_uses, warp_use, name, STR("warpSize"));
  warp_use->cannot_follow |= token_is(source, id, "warpSize");
  if (!is_quiet) report_definition(scan, id);
}

/* `lane_id()` and `LANE` do their arithmetic for the nodes that use them. */
static void visit_helper(Scan *scan, TokenId use) {
  const Source *source = scan->source;
  if (local_declaration_of(scan->cx->file, use) ||
      !(origin_of(scan->warp_uses, span_of(use)) & (FROM_LANE | FROM_WARP)))
    return;
  uint32_t *first_user = &scan->helper_users[source->tokens[use].symbol];
  if (*first_user) {
    call_graph_join(&scan->warp_uses->graph, *first_user - 1, node_of(source, use));
    return;
  }
  VisibleVec declarations = lookup_declared(scan->cx->file, token_text(source, use));
  VEC_EACH (const Visible, seen, &declarations) {
    if (!seen->is_here) break;
    uint32_t node = node_of(source, seen->declared->token);
    if (node_name(source, node) != seen->declared->token) continue;
    *first_user = node_of(source, use) + 1;
    call_graph_join(&scan->warp_uses->graph, node, *first_user - 1);
    if (!scan->is_seen[node]) VEC_PUSH(scan->cx->arena, &scan->waiting, node);
    scan->is_seen[node] = true;
  }
}

static bool is_tile_of_32(const Source *source, TokenId id) {
  return is_preceded_by(source, id, TOK_LT) &&
         follows_word(source, token_before(source, id), "tiled_partition thread_block_tile");
}

/* A framework's macro, which may well be 64 on AMD. */
static bool is_unseen_size(RuleContext *cx, TokenId id) {
  Str name = token_text(cx->source, id);
  return is_all_capitals(name) && names_warp_size(name) && !str_starts_with(name, STR("HIPLS_")) &&
         !lookup_declared(cx->file, name).len && !is_own_name(cx->file, id);
}

static void check_operand(Scan *scan, TokenId id, RangeVec *bounds) {
  const Source *source = scan->source;
  bool is_name = token_kind(source, id) == TOK_NAME;
  if (is_name && (is_member_access(source, id) || is_claimed(scan->cx, id))) return;
  Value value =
      is_called(source, id) ? (Value){0} : constant_value(scan->cx->file, (Span){id, id + 1});
  if (is_name && (!value.is_known || value.number == 64) &&
      is_64_on_amd(scan->cx->file, token_text(source, id)) && counts_lanes(scan->warp_uses, id)) {
    call_graph_mark_users(&scan->warp_uses->graph, token_text(source, id), TRAIT_WIDE);
  } else if (!value.is_known) {
    if (!is_name) return;
    visit_helper(scan, id);
    if (is_unseen_size(scan->cx, id))
      call_graph_mark(&scan->warp_uses->graph, node_of(source, id), TRAIT_UNSEEN_SIZE);
  } else if (value.number == 32 && shared_array_of(source, id)) {
    VEC_PUSH(scan->cx->arena, bounds, (Range){id, id});
  } else if (value.number == 32 && is_tile_of_32(source, id)) {
    forbid_following(scan->warp_uses, id);
    call_graph_mark(&scan->warp_uses->graph, node_of(source, id), TRAIT_ASSUMES);
  } else if (value.number == 32 && counts_lanes(scan->warp_uses, id)) {
    check_warp_size_name(scan, id);
  } else if (value.number == 32 || value.number == 31 || value.number == 16 || value.number == 5) {
    bool defines_warp_size = is_preceded_by(source, id, TOK_ASSIGN) && value.number == 32 &&
                             counts_lanes(scan->warp_uses, id - 2);
    if (!defines_warp_size) check_number(scan, id, value.number);
  }
}

static void scan_node(Scan *scan, uint32_t node) {
  const Source *source = scan->source;
  scan->tokens = node_tokens(source, node);
  note_wrapped_steps(scan);
  RangeVec bounds = {0};
  for (TokenId id = scan->tokens.first; id < scan->tokens.end; id++) {
    TokenKind kind = token_kind(source, id);
    bool is_name = token_is_identifier(source, id);
    bool assigns = kind == TOK_ASSIGN ||
                   (kind == TOK_COMPOUND_ASSIGN && str_in(token_text(source, id), "&= |= ^="));
    if ((!is_name && kind != TOK_NUMBER && !assigns && kind != TOK_SHL) ||
        parsed_file_is_off_limits(&scan->cx->file->parsed, source->tokens[id].start))
      continue;
    if (assigns)
      masks_check_assignment(scan->warp_uses, id);
    else if (kind == TOK_SHL)
      masks_check_shift(scan->warp_uses, id);
    else if (is_name && counts_bits(token_text(source, id)))
      masks_check_count(scan->warp_uses, id);
    else
      check_operand(scan, id, &bounds);
  }
  VEC_EACH (const Range, bound, &bounds) check_shared_array(scan, bound->start);
}

static bool launches(const Source *source, Span tokens) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_kind(source, at) == TOK_SHL && is_followed_by(source, at, TOK_LT)) return true;
  return false;
}

void find_lane_arithmetic(WarpUses *self) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  if (!self->graph.traits) return;
  Scan scan = {self,
               cx,
               source,
               .is_seen = ARENA_ARRAY(cx->arena, bool, self->graph.count),
               .helper_users = ARENA_ARRAY(cx->arena, uint32_t, source->symbols.len),
               .is_reported = ARENA_ARRAY(cx->arena, bool, source->symbols.len)};
  for (uint32_t node = self->graph.count; node-- > 0;) {
    if (!(self->graph.traits[node] & TRAIT_SENSITIVE)) continue;
    bool is_device = node < source->functions.len &&
                     function_flags(cx->file, &source->functions.items[node]) & ~FUNCTION_TEMPLATE;
    if (!is_device && launches(source, node_tokens(source, node))) continue;
    scan.is_seen[node] = true;
    VEC_PUSH(cx->arena, &scan.waiting, node);
  }
  while (scan.waiting.len) scan_node(&scan, scan.waiting.items[--scan.waiting.len]);
}
