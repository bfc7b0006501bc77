/* Sets of lanes that are kept, built or counted in 32 bits. */
#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/analysis/value_origin.h"

/* Not what a call with a 32-bit mask has given. */
static bool is_native_mask(WarpUses *warp_uses, TokenId first) {
  const Source *source = warp_uses->cx->source;
  return token_is(source, first, "__ballot") ||
         !(warp_uses->graph.traits[node_of(source, first)] & TRAIT_NARROW);
}

void masks_check_assignment(WarpUses *warp_uses, TokenId assign) {
  const Source *source = warp_uses->cx->source;
  unsigned origin;
  Span value = flow_assign(warp_uses, assign, &origin);
  if (!(origin & FROM_MASK)) return;
  TokenId local = token_is_identifier(source, assign - 1)
                      ? local_declaration_of(warp_uses->cx->file, assign - 1)
                      : 0;
  if (!local) {
    forbid_following(warp_uses, assign);
    return;
  }
  Span type = declared_type(source, local);
  unsigned bits = type_bits(source, type);
  if (bits == 64 && is_native_mask(warp_uses, value.first) &&
      (warp_uses->is_hip || token_is(source, value.first, "__ballot")))
    call_graph_mark(&warp_uses->graph, node_of(source, assign), TRAIT_WIDE);
  if (bits != 32) return;
  WarpUse *warp_use =
      add_assumption(warp_uses, WARP_USE_MASK, (Span){assign - 1, assign},
                     "stores a lane mask in 32 bits, which loses the upper half of a wavefront");
  warp_use_follow_with(warp_uses, warp_use, type, STR("unsigned long long"));
  warp_use->cannot_follow = token_kind(source, source->tokens[local].parent) != TOK_LBRACE ||
                            (local + 1 == assign && token_kind(source, value.end) == TOK_COMMA);
  warp_use->is_wrong_if_wide = true;
  for (TokenId at = value.first; at < value.end; at++)
    warp_use->is_wrong_if_wide &= token_kind(source, at) != TOK_SHR;
}

void masks_check_count(WarpUses *warp_uses, TokenId id) {
  const Source *source = warp_uses->cx->source;
  Str name = token_text(source, id);
  if (!is_followed_by(source, id, TOK_LPAREN) ||
      !(origin_of(warp_uses, span_inside(source, id + 1)) & FROM_MASK))
    return;
  CallGraph *graph = &warp_uses->graph;
  if (str_ends_with(name, STR("ll"))) {
    if (is_native_mask(warp_uses, id + 2)) call_graph_mark(graph, node_of(source, id), TRAIT_WIDE);
    return;
  }
  /* That call does not compile in HIP, so it proves nothing about lanes. warp-function fixes it. */
  bool is_ambiguous = str_is(name, "__ffs") && warp_function_named(token_text(source, id + 2));
  WarpUse *warp_use = add_assumption(
      warp_uses, WARP_USE_MASK, (Span){id, id + 1},
      is_ambiguous ? NULL : "reads only 32 bits of a lane mask, but a wavefront can have 64 lanes");
  warp_use_follow_with(warp_uses, warp_use, warp_use->span,
                       str_concat(warp_uses->cx->arena, name, STR("ll")));
  warp_use->cannot_follow = str_in(name, "__fns __brev");
  warp_use->is_wrong_if_wide = !is_ambiguous;
}

void masks_check_shift(WarpUses *warp_uses, TokenId shift) {
  const Source *source = warp_uses->cx->source;
  Str one = token_text(source, shift - 1);
  uint64_t number;
  if (!integer_value(one, &number) || (number > 2 && number < UINT32_MAX - 1)) return;
  Span lane = {shift + 1, postfix_end(source, shift + 1)};
  unsigned origin = origin_of(warp_uses, lane);
  if (str_contains_ignoring_case(one, "l") || !(origin & FROM_LANE)) return;
  WarpUse *warp_use = add_assumption(warp_uses, WARP_USE_MASK, (Span){shift - 1, lane.end},
                                     "has no bit for the lanes from 32 to 63 of a wavefront");
  warp_use_follow_with(warp_uses, warp_use, (Span){shift - 1, shift},
                       str_format(warp_uses->cx->arena, "%uull", (unsigned)number));
  TokenId receiver = receiver_of(source, shift);
  TokenId local = receiver ? local_declaration_of(warp_uses->cx->file, receiver) : 0;
  bool is_counted = false;
  enum { DEEPEST = 8 };
  TokenId open = source->tokens[shift].parent;
  for (int depth = 0; depth < DEEPEST && token_kind(source, open) == TOK_LPAREN;
       depth++, open = source->tokens[open].parent)
    is_counted |= counts_bits(token_text(source, open - 1));
  warp_use->cannot_follow = number > 2 || (receiver && !is_counted && !local);
  warp_use->is_wrong_if_wide = (origin & FROM_WAVE_LANE) != 0;
  if (!local || is_counted || (warp_uses->origins[local] & FROM_MASK)) return;

  warp_uses->origins[local] |= FROM_MASK;
  Span type = declared_type(source, local);
  if (type_bits(source, type) != 32) return;
  WarpUse *widened = add_assumption(warp_uses, WARP_USE_MASK, (Span){receiver, receiver + 1}, NULL);
  warp_use_follow_with(warp_uses, widened, type, STR("unsigned long long"));
  widened->is_wrong_if_wide = (origin & FROM_WAVE_LANE) != 0;
}
