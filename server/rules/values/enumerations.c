#include "rules/values/enumerations.h"

#include "base/strbuf.h"
#include "mappings/lists/enumerations.h"
#include "mappings/lists/enumerators.h"

#include <assert.h>

/* Stands for a number on which ROCm's releases disagree. It equals no number of CUDA's. */
#define UNSETTLED INT64_MIN

Enumeration enumeration_named(Str name) {
  for (size_t i = 0; name.len && i < COUNT_OF(ENUMERATIONS); i++) {
    bool is_hip = str_is_among(name, ENUMERATIONS[i].hip);
    if (is_hip || str_is_among(name, ENUMERATIONS[i].cuda))
      return (Enumeration){name, i + 1, is_hip};
  }
  return (Enumeration){0};
}

Enumeration enumeration_of(Str cuda_enumerator) {
  for (size_t i = 0; i < COUNT_OF(ENUMERATIONS); i++)
    for (size_t j = 0; j < ENUMERATIONS[i].count; j++)
      if (str_eq(ENUMERATORS[ENUMERATIONS[i].first + j].cuda, cuda_enumerator)) {
        Str names = ENUMERATIONS[i].cuda;
        return enumeration_named(str_cut(&names, ' '));
      }
  return (Enumeration){0};
}

bool names_enumerator(Enumeration type, Str name) {
  assert(type.id && type.id <= COUNT_OF(ENUMERATIONS));
  const EnumerationsRow *table = &ENUMERATIONS[type.id - 1];
  for (size_t i = table->first; i < table->first + table->count; i++)
    if (str_eq(ENUMERATORS[i].cuda, name) || str_eq(ENUMERATORS[i].hip, name)) return true;
  return false;
}

Str enumeration_names(size_t index) {
  if (index / 2 >= COUNT_OF(ENUMERATIONS)) return STR("");
  return index % 2 ? ENUMERATIONS[index / 2].hip : ENUMERATIONS[index / 2].cuda;
}

static int64_t number_in(Str cell) { return cell.len ? strtoll(cell.ptr, NULL, 10) : UNSETTLED; }

EnumeratorVec enumerators_of(Arena *arena, const Options *options, Enumeration type) {
  assert(type.id && type.id <= COUNT_OF(ENUMERATIONS));
  const EnumerationsRow *table = &ENUMERATIONS[type.id - 1];
  EnumeratorVec all = {0};
  for (size_t i = table->first; i < table->first + table->count; i++) {
    const EnumeratorsRow *each = &ENUMERATORS[i];
    Mapping row;
    if (!with_cuda_number(&all, number_in(each->cuda_number)) &&
        mapping_find_for(options->mappings, each->cuda, options->rocm, &row) &&
        mapping_availability(&row, options->rocm) == AVAILABLE)
      VEC_PUSH(arena, &all,
               (Enumerator){each->cuda, row.hip, number_in(each->cuda_number),
                            number_in(each->hip_number)});
  }
  return all;
}

const Enumerator *with_cuda_number(const EnumeratorVec *all, int64_t number) {
  VEC_EACH (const Enumerator, each, all)
    if (each->cuda_number == number) return each;
  return NULL;
}

const Enumerator *with_hip_number(const EnumeratorVec *all, int64_t number) {
  VEC_EACH (const Enumerator, each, all)
    if (each->hip_number == number) return each;
  return NULL;
}

const Enumerator *meant_by_number(const EnumeratorVec *all, Enumeration type, int64_t number) {
  const Enumerator *meant = with_cuda_number(all, number);
  return is_renumbered(meant) && !(type.is_hip && with_hip_number(all, number)) ? meant : NULL;
}

const Enumerator *first_renumbered(const EnumeratorVec *all) {
  VEC_EACH (const Enumerator, each, all)
    if (is_renumbered(each)) return each;
  return NULL;
}

bool can_convert_in_place(const EnumeratorVec *all) {
  enum { MOST_CONVERTED = 12 };
  size_t count = 0;
  VEC_EACH (const Enumerator, each, all) count += is_renumbered(each);
  return count <= MOST_CONVERTED;
}

bool is_status(Enumeration type) {
  return str_contains(type.name, STR("Error")) || str_contains(type.name, STR("Status")) ||
         str_contains(type.name, STR("Result"));
}

Str describe_renumbering(Arena *arena, const Enumerator *enumerator) {
  Str theirs = enumerator->hip_number == UNSETTLED
                   ? STR("has a number that depends on the ROCm release")
                   : str_format(arena, "is %lld", (long long)enumerator->hip_number);
  return str_format(arena, "%.*s is %lld, but %s%.*s %s", STR_ARG(enumerator->cuda),
                    (long long)enumerator->cuda_number,
                    str_eq(enumerator->cuda, enumerator->hip) ? "AMD's " : "",
                    STR_ARG(enumerator->hip), theirs.ptr);
}
