#include "buildfiles/toolchain/nvcc_flag_table.h"

#include <assert.h>

FlagAction nvcc_flag_action(const NvccFlag *self) {
  static const char *const NAMES[] = {[FLAG_FIXED] = "replace",
                                      [FLAG_JOINS_VALUE] = "prefix",
                                      [FLAG_ARCHITECTURE] = "gpus",
                                      [FLAG_FOR_HOST] = "host",
                                      [FLAG_FOR_LINKER] = "linker"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (str_is(self->action, NAMES[i])) return (FlagAction)i;
  assert(str_is(self->action, "manual") && self->check);
  return FLAG_BY_HAND;
}

const NvccFlag *nvcc_flag_named(Str name, bool is_for_nvcc, const NvccFlag *after) {
  const NvccFlag *end = NVCC_FLAGS + COUNT_OF(NVCC_FLAGS);
  assert(!after || (after >= NVCC_FLAGS && after < end));
  for (const NvccFlag *row = after ? after + 1 : NVCC_FLAGS; name.len && row < end; row++)
    if (str_is_among(name, row->names) || (is_for_nvcc && str_is_among(name, row->shared_names)))
      return row;
  return NULL;
}

bool nvcc_flag_matches(const NvccFlag *self, Str value) {
  return !self->values || self->values[0] == '*' || str_in(value, self->values);
}

Str flag_name(Str word) {
  if (!str_starts_with(word, STR("-"))) return STR("");
  word = str_skip(word, str_starts_with(word, STR("--")) ? 2 : 1);
  return str_cut(&word, '=');
}
