#include "edits/finding.h"

const Fix *finding_bulk_fix(const Finding *self) {
  VEC_EACH (Fix *const, fix, &self->fixes)
    if ((*fix)->bulk) return *fix;
  return NULL;
}

bool finding_has_safe_fix(const Finding *self) {
  const Fix *fix = finding_bulk_fix(self);
  return fix && fix->kind == FIX_SAFE;
}
