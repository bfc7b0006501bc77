#include "model/vector_names.h"

#include "model/lookup.h"
#include "model/spelled_types.h"

enum { DEEPEST_ALIAS = 4 };

static Str complex_vector(Str name) {
  if (!str_ends_with(name, STR("Complex"))) return name;
  if (str_in(name,
             "cuComplex cuFloatComplex cufftComplex hipComplex hipFloatComplex hipfftComplex"))
    return STR("float2");
  return str_in(name, "cuDoubleComplex cufftDoubleComplex hipDoubleComplex hipfftDoubleComplex")
             ? STR("double2")
             : name;
}

static void add_vectors(FileModel *file, Str name, StrVec *vectors, int depth) {
  if (!name.len || depth > DEEPEST_ALIAS) return;
  VisibleVec declarations = lookup_declared(file, name);
  bool is_toolkits = true;
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    is_toolkits &= seen->is_conditional;
    if (declared->declares == DECLARES_ALIAS && !declared->type.pointers)
      add_vectors(file, declared->type.name, vectors, depth + 1);
    else if (declared->declares == DECLARES_MACRO && !declared->parameters.len)
      add_vectors(file, declared->value, vectors, depth + 1);
  }
  name = complex_vector(name);
  if (is_toolkits && vector_length(name, NULL) && !strvec_contains(vectors, name))
    VEC_PUSH(file->arena, vectors, name);
}

void add_vectors_named(FileModel *file, Str name, StrVec *vectors) {
  add_vectors(file, name, vectors, 0);
}
