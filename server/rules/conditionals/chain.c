#include "rules/conditionals/chain.h"

uint32_t branches_taken(const Chain *self, Build build) {
  World world = build_world(&build);
  uint32_t taken = 0;
  for (size_t i = 0; i < self->count; i++) {
    Value holds = evaluate_branch(self->cx->source, self->branches[i].branch, &world);
    if (!value_is_false(holds)) taken |= 1U << i;
    if (value_is_true(holds)) break;
  }
  return taken;
}

uint32_t device_branches(const Chain *self, Model model) {
  return branches_taken(self, (Build){self->cx, model, PASS_DEVICE});
}

uint32_t host_branches(const Chain *self, Model model) {
  return branches_taken(self, (Build){self->cx, model, PASS_HOST});
}

uint32_t unported_branches(const Chain *self) {
  return branches_taken(self, (Build){self->cx, .pass = PASS_DEVICE, .is_unported = true});
}

const ChainBranch *first_of(const Chain *self, uint32_t branches) {
  assert(branches);
  return &self->branches[__builtin_ctz(branches)];
}

TokenId first_guard_macro(const Chain *self) {
  for (size_t i = 0; i < self->count; i++) {
    Span condition = self->branches[i].directive->operands;
    for (TokenId id = condition.first; id < condition.end; id++)
      if (guard_kinds_in(self->cx, (Span){id, id + 1})) return id;
  }
  return 0;
}
