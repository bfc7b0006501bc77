#include "model/vector_names.h"

#include "model/lookup.h"
#include "model/scopes.h"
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

static bool add_vectors(FileModel *file, Str name, TokenId place, StrVec *vectors, int depth) {
  if (!name.len || depth > DEEPEST_ALIAS) return false;
  VisibleVec declarations = lookup_declared(file, name);
  bool is_toolkits = true, has_alias = false, are_all_vectors = true;
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    if (declared->is_member && !(place && is_in_scope(file, place, declared->scope))) continue;
    is_toolkits &= seen->is_conditional;
    Str meaning =
        declared->declares == DECLARES_ALIAS && !declared->type.pointers    ? declared->type.name
        : declared->declares == DECLARES_MACRO && !declared->parameters.len ? declared->value
                                                                            : STR("");
    has_alias |= meaning.len > 0;
    are_all_vectors &= add_vectors(file, meaning, place, vectors, depth + 1);
  }
  name = complex_vector(name);
  if (!is_toolkits || !vector_length(name, NULL)) return has_alias && are_all_vectors;
  if (!strvec_contains(vectors, name)) VEC_PUSH(file->arena, vectors, name);
  return true;
}

void add_vectors_named(FileModel *file, Str name, StrVec *vectors) {
  add_vectors(file, name, 0, vectors, 0);
}

StrVec vectors_surely_named(FileModel *file, Str name, TokenId place) {
  StrVec vectors = {0};
  return add_vectors(file, name, place, &vectors, 0) ? vectors : (StrVec){0};
}
