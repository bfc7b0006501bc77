#include "rules/warps/flow/warp_functions.h"

const WarpFunction WARP_FUNCTIONS[] = {
    {STR_INIT("__shfl_sync"), "warp_shuffle", GIVES_SHUFFLED, true, "__shfl"},
    {STR_INIT("__shfl_up_sync"), "warp_shuffle", GIVES_SHUFFLED, true, "__shfl_up"},
    {STR_INIT("__shfl_down_sync"), "warp_shuffle", GIVES_SHUFFLED, true, "__shfl_down"},
    {STR_INIT("__shfl_xor_sync"), "warp_shuffle", GIVES_SHUFFLED, true, "__shfl_xor"},
    {STR_INIT("__ballot_sync"), "warp_vote", GIVES_MASK, true, "__ballot"},
    {STR_INIT("__any_sync"), "warp_vote", GIVES_VALUE, true, "__any"},
    {STR_INIT("__all_sync"), "warp_vote", GIVES_VALUE, true, "__all"},
    {STR_INIT("__uni_sync"), "warp_vote", GIVES_VALUE, true},
    {STR_INIT("__match_any_sync"), "warp_match", GIVES_MASK, true},
    {STR_INIT("__match_all_sync"), "warp_match", GIVES_MASK, true},
    {STR_INIT("__reduce_add_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__reduce_min_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__reduce_max_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__reduce_and_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__reduce_or_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__reduce_xor_sync"), "warp_reduce", GIVES_VALUE, true},
    {STR_INIT("__activemask"), "warp_vote", GIVES_MASK},
    {STR_INIT("__shfl"), "warp_shuffle", GIVES_SHUFFLED, false, "__shfl"},
    {STR_INIT("__shfl_up"), "warp_shuffle", GIVES_SHUFFLED, false, "__shfl_up"},
    {STR_INIT("__shfl_down"), "warp_shuffle", GIVES_SHUFFLED, false, "__shfl_down"},
    {STR_INIT("__shfl_xor"), "warp_shuffle", GIVES_SHUFFLED, false, "__shfl_xor"},
    {STR_INIT("__ballot"), "warp_vote", GIVES_MASK, false, "__ballot"},
    {STR_INIT("__any"), "warp_vote", GIVES_VALUE, false, "__any"},
    {STR_INIT("__all"), "warp_vote", GIVES_VALUE, false, "__all"},
    {STR_INIT("__lane_id"), "warp_lane", GIVES_LANE, false, "__lane_id"},
    {STR_INIT("__lanemask_lt"), "warp_lanemask", GIVES_MASK, false, "__lanemask_lt"},
    {STR_INIT("__lanemask_gt"), "warp_lanemask", GIVES_MASK, false, "__lanemask_gt"},
    {STR_INIT("__lanemask_eq"), "warp_lanemask", GIVES_MASK, false, "__lanemask_eq"},
    {{0}},
};

const Str TENSOR_WORDS[] = {STR_INIT("hipls_tensor"),
                            STR_INIT("mma_sync"),
                            STR_INIT("load_matrix_sync"),
                            STR_INIT("store_matrix_sync"),
                            {0}};

const WarpFunction *warp_function_named(Str name) {
  if (!str_starts_with(name, STR("__"))) return NULL;
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    if (str_eq(function->name, name)) return function;
  return NULL;
}

Str warp_function_kept(Arena *arena, const WarpFunction *self) {
  bool gains_mask = self->gives == GIVES_SHUFFLED && !self->takes_mask;
  return str_format(arena, "hipls%s%s", self->name.ptr + 1, gains_mask ? "_sync" : "");
}

bool names_shuffle(Str name) {
  return str_contains_ignoring_case(name, "shfl") || str_contains_ignoring_case(name, "shuffle");
}
bool names_ballot(Str name) { return str_contains_ignoring_case(name, "ballot"); }

bool names_warp_size(Str name) {
  static const Str ENDINGS[] = {
      STR_INIT("warpsize"),    STR_INIT("wavesize"),       STR_INIT("wavefrontsize"),
      STR_INIT("warpwidth"),   STR_INIT("threadsperwarp"), STR_INIT("lanesperwarp"),
      STR_INIT("warpthreads"), STR_INIT("warplanes"),      STR_INIT("warpsz"),
      STR_INIT("warplength"),  STR_INIT("threadsinwarp"),  STR_INIT("lanecount")};
  char letters[64];
  Str plain = {letters, 0};
  for (size_t i = 0; i < name.len && plain.len < sizeof letters; i++)
    if (name.ptr[i] != '_') letters[plain.len++] = to_lower(name.ptr[i]);
  if (str_contains(plain, STR("max")) || str_contains(plain, STR("log"))) return false;
  for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
    if (str_ends_with(plain, ENDINGS[i])) return true;
  return str_in(plain, "warp kwarp lanes numlanes");
}
