#include "compiler/meaning/arithmetic.h"

#include "mappings/lists/cuda_overloads.h"

static const struct {
  char letter;
  unsigned size;
  const char *name;
} TYPES[] = {
    {'b', 1, "bool"},     {'c', 1, "signed char"},    {'C', 1, "unsigned char"},
    {'s', 2, "short"},    {'S', 2, "unsigned short"}, {'i', 4, "int"},
    {'I', 4, "unsigned"}, {'l', 8, "long long"},      {'L', 8, "unsigned long long"},
    {'f', 4, "float"},    {'d', 8, "double"},
};

unsigned arithmetic_size(char letter) {
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (TYPES[i].letter == letter) return TYPES[i].size;
  return 0;
}

const char *arithmetic_name(char letter) {
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (TYPES[i].letter == letter) return TYPES[i].name;
  return "another type";
}

bool is_lossy(char from, char to) {
  unsigned before = arithmetic_size(from), after = arithmetic_size(to);
  if (!before || !after || from == to || from == 'b' || to == 'b') return false;
  if (is_floating(from) != is_floating(to)) return is_floating(from);
  return after <= before || (!is_upper(from) && is_upper(to));
}

Str cuda_forms_of(Str function) {
  for (size_t i = 0; i < COUNT_OF(CUDA_OVERLOADS); i++)
    if (str_eq(CUDA_OVERLOADS[i].name, function)) return CUDA_OVERLOADS[i].forms;
  return STR("");
}
