#include "compiler/repairs/undefined/undefined.h"

#include "compiler/repairs/undefined/causes.h"

typedef bool Explainer(CompilerError *self);

static bool explain_bounds(CompilerError *self) {
  compiler_error_explain(self, "array-overrun",
                         "Clang lays variables out differently from nvcc, so this may reach one "
                         "that is in use. Correct the index or the array's length.");
  return true;
}

static Explainer *explainer_of(const Diagnostic *diagnostic) {
  Str option = diagnostic->is_error ? STR("") : diagnostic->option;
  if (str_is(option, "-Wreturn-type")) return explain_missing_return;
  if (str_in(option, "-Wuninitialized -Wsometimes-uninitialized")) return explain_unset_local;
  if (str_in(option, "-Wreturn-stack-address -Wdangling -Wdangling-gsl -Wdangling-field"))
    return explain_dead_reference;
  return str_is(option, "-Warray-bounds") ? explain_bounds : NULL;
}

bool warns_of_undefined_behaviour(const Diagnostic *diagnostic) {
  return explainer_of(diagnostic) != NULL;
}

bool explain_undefined_behaviour(CompilerError *self) {
  Explainer *explain = explainer_of(self->diagnostic);
  return explain && self->unit->dialect == DIALECT_GPU && explain(self);
}
