#include "compiler/meaning/meaning.h"

#include "compiler/meaning/comparison.h"
#include "compiler/units/parse_inputs.h"

const UnitInput *meaning_cuda_input(const UnitFiles *unit, const Facts *hip) {
  Comparer self = {unit, unit->arena, .hip = hip};
  if (!unit->unit_cache->cuda_path.len || unit_files_are_hip(unit) ||
      !(calls_need_cuda(&self) || values_need_cuda(&self) || branches_need_cuda(&self)))
    return NULL;
  return input_as_cuda_device(unit);
}

/* Without one of its headers, the original is another program. */
static bool lacks_header(const Parse *parse) {
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics)
    if (diagnostic->message.classification.kind == MESSAGE_FILE_NOT_FOUND) return true;
  return false;
}

DifferenceVec meaning_compare(const UnitFiles *unit, const Facts *hip, const json_t *cuda_answer) {
  DifferenceVec differences = {0};
  Parse parse = parse_read(unit->arena, cuda_answer);
  Facts cuda = facts_read(unit, cuda_answer, &parse, false);
  Comparer self = {unit, unit->arena, &differences, hip,
                   cuda_answer && !lacks_header(&parse) ? &cuda : NULL};
  compare_with_rules(&self);
  compare_calls(&self);
  compare_values(&self);
  compare_branches(&self);
  return differences;
}
