#include "compiler/repairs/library/library_repairs.h"

static Repair *const REPAIRS[] = {
    repair_taken_name,      repair_missing_overload, repair_bit_search,     repair_promoted_half,
    repair_char_vector,     repair_integer_handle,   repair_mixed_min_max,  repair_renamed_field,
    repair_missing_include, repair_half_in_c,        repair_ambiguous_name, repair_builtin_name,
};

bool repair_library_use(CompilerError *self) {
  for (size_t i = 0; i < COUNT_OF(REPAIRS); i++)
    if (REPAIRS[i](self)) return true;
  return false;
}
