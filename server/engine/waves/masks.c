/* Sets of lanes that are kept, built or counted in 32 bits. */
#include "engine/waves/assumptions.h"
#include "engine/waves/flow.h"

/* Not what a call with a 32-bit mask has given. */
static bool is_native_mask(Survey *survey, TokenId first) {
  const Source *source = survey->cx->source;
  return token_is(source, first, "__ballot") ||
         !(survey->units.traits[unit_of(source, first)] & TRAIT_NARROW);
}

void masks_check_assignment(Survey *survey, TokenId assign) {
  const Source *source = survey->cx->source;
  unsigned origin;
  Span value = flow_assign(survey, assign, &origin);
  if (!(origin & FROM_MASK)) return;
  TokenId local =
      token_is_identifier(source, assign - 1) ? local_declaration_of(survey->cx, assign - 1) : 0;
  if (!local) {
    forbid_following(survey, assign);
    return;
  }
  Span type = declared_type(source, local);
  unsigned bits = type_bits(source, type);
  if (bits == 64 && is_native_mask(survey, value.first) &&
      (survey->is_hip || token_is(source, value.first, "__ballot")))
    units_mark(&survey->units, unit_of(source, assign), TRAIT_WIDE);
  if (bits != 32) return;
  Site *site =
      add_assumption(survey, SITE_MASK, (Span){assign - 1, assign},
                     "keeps a set of lanes in 32 bits, which loses the upper half of a wavefront");
  site_follow_with(survey, site, type, STR("unsigned long long"));
  site->cannot_follow = token_kind(source, source->tokens[local].parent) != TOK_LBRACE ||
                        (local + 1 == assign && token_kind(source, value.end) == TOK_COMMA);
  site->is_wrong_if_wide = true;
  for (TokenId at = value.first; at < value.end; at++)
    site->is_wrong_if_wide &= token_kind(source, at) != TOK_SHR;
}

void masks_check_count(Survey *survey, TokenId id) {
  const Source *source = survey->cx->source;
  Str name = token_text(source, id);
  if (token_kind(source, id + 1) != TOK_LPAREN ||
      !(origin_of(survey, span_inside(source, id + 1)) & FROM_MASK))
    return;
  Units *units = &survey->units;
  if (str_ends_with(name, STR("ll"))) {
    if (is_native_mask(survey, id + 2)) units_mark(units, unit_of(source, id), TRAIT_WIDE);
    return;
  }
  /* HIP refuses that one, so it shows no 32 lanes; the warp-function rule mends it. */
  bool is_refused = str_is(name, "__ffs") && warp_function_named(token_text(source, id + 2));
  Site *site = add_assumption(
      survey, SITE_MASK, (Span){id, id + 1},
      is_refused ? NULL : "sees 32 bits of a set of lanes, but a wavefront can have 64");
  site_follow_with(survey, site, site->span, str_concat(survey->cx->arena, name, STR("ll")));
  site->cannot_follow = str_in(name, "__fns __brev");
  site->is_wrong_if_wide = !is_refused;
}

void masks_check_shift(Survey *survey, TokenId shift) {
  const Source *source = survey->cx->source;
  Str one = token_text(source, shift - 1);
  uint64_t number;
  if (!integer_value(one, &number) || (number > 2 && number < UINT32_MAX - 1)) return;
  Span lane = {shift + 1, postfix_end(source, shift + 1)};
  unsigned origin = origin_of(survey, lane);
  if (str_contains_ignoring_case(one, "l") || !(origin & FROM_LANE)) return;
  Site *site = add_assumption(survey, SITE_MASK, (Span){shift - 1, lane.end},
                              "has no bit for the lanes from 32 to 63 of a wavefront");
  site_follow_with(survey, site, (Span){shift - 1, shift},
                   str_format(survey->cx->arena, "%uull", (unsigned)number));
  TokenId receiver = receiver_of(source, shift);
  TokenId local = receiver ? local_declaration_of(survey->cx, receiver) : 0;
  bool is_counted = false;
  enum { DEEPEST = 8 };
  TokenId open = source->tokens[shift].parent;
  for (int depth = 0; depth < DEEPEST && token_kind(source, open) == TOK_LPAREN;
       depth++, open = source->tokens[open].parent)
    is_counted |= counts_bits(token_text(source, open - 1));
  site->cannot_follow = number > 2 || (receiver && !is_counted && !local);
  site->is_wrong_if_wide = (origin & FROM_WAVE_LANE) != 0;
  if (!local || is_counted || (survey->origins[local] & FROM_MASK)) return;

  survey->origins[local] |= FROM_MASK;
  Span type = declared_type(source, local);
  if (type_bits(source, type) != 32) return;
  Site *widened = add_assumption(survey, SITE_MASK, (Span){receiver, receiver + 1}, NULL);
  site_follow_with(survey, widened, type, STR("unsigned long long"));
  widened->is_wrong_if_wide = (origin & FROM_WAVE_LANE) != 0;
}
