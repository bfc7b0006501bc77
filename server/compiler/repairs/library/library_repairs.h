/* The repairs for what HIP's headers declare in another way than CUDA's. Private. */
#pragma once

#include "compiler/repairs/error_kinds.h"

Repair repair_missing_overload, repair_bit_search, repair_mixed_min_max, repair_promoted_half,
    repair_char_vector, repair_integer_handle, repair_renamed_field, repair_missing_include,
    repair_taken_name, repair_ambiguous_name, repair_builtin_name, repair_half_in_c;
