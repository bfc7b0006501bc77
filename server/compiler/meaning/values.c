/* The values of the project's constants, and the sizes of the objects that it reads and writes. */
#include "base/strbuf.h"
#include "compiler/meaning/comparison.h"

static bool is_value(const Fact *fact) {
  return fact->kind == FACT_CONSTANT || fact->kind == FACT_BYTES;
}

bool values_need_cuda(const Comparer *self) {
  VEC_EACH (const Fact, fact, &self->hip->all)
    if (is_value(fact)) return true;
  return false;
}

static Finding *difference(const Comparer *self, const Fact *hip, const Fact *cuda) {
  Range range = token_range(hip->spelled.source, hip->spelled.id);
  if (hip->kind == FACT_BYTES)
    return comparer_finding(
        self, "record-layout", range,
        str_format(self->arena,
                   "%s has %u bytes in CUDA and %u in HIP, so data that the CUDA program wrote no "
                   "longer fits. Store the values that you need one by one",
                   cuda->name.ptr, cuda->size, hip->size));
  return comparer_finding(
      self, "changed-constant", range,
      str_format(self->arena, "%s is %s in CUDA and %s in HIP. Check the code that depends on it",
                 hip->name.len ? hip->name.ptr : "This condition", cuda->text.ptr, hip->text.ptr));
}

void compare_values(const Comparer *self) {
  VEC_EACH (const Fact, hip, &self->hip->all) {
    const Fact *cuda =
        self->cuda && is_value(hip) ? facts_counterpart(self->hip, hip, self->cuda) : NULL;
    if (cuda && (hip->size != cuda->size || !str_eq(hip->text, cuda->text)))
      comparer_add(self, hip->spelled.file, difference(self, hip, cuda), hip->via);
  }
}
