/* How the target GPUs compute a tensor-core product, in words for a finding. */
#pragma once

#include "rules/context.h"

/*
 * Whole sentences, with no stop after the last. `suits_matrix_cores` is for the half and bfloat16
 * products that the piece tensor_matrix_cores has.
 */
Str describe_product_paths(RuleContext *cx, bool suits_matrix_cores);
