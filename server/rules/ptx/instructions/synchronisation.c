/* Barriers, fences, sleeping and stopping. */
#include "rules/ptx/instructions/emitter.h"

static void translate_barrier(Emitter *self) {
  while (take_flag(self, "cta aligned")) continue;
  Str reduction = take_flag(self, "red") ? take_modifier(self, "popc and or") : STR("");
  if (!reduction.len && !take_flag(self, "sync")) emit_unsupported(self);
  if (self->at->operands.len != (reduction.len ? 3 : 1)) {
    emit_fail(
        self,
        "AMD has no barrier for a part of a block. Restructure the code so that all its threads "
        "call __syncthreads()");
    return;
  }
  uint64_t name;
  if (!constant_operand(operand_at(self, reduction.len != 0), &name) || name != 0)
    emit_review(self, "AMD has only one barrier; check that all threads reach the same barriers in "
                      "the same order");
  if (!reduction.len) {
    emit_line(self, "__syncthreads()");
    return;
  }
  bool counts = str_is(reduction, "popc");
  write_operand(self, operand_at(self, 0), counts ? U32 : PREDICATE,
                expr_primary(self, "__syncthreads_%.*s(%s)",
                             STR_ARG(counts ? STR("count") : reduction),
                             read_at(self, 2, PREDICATE).text.ptr));
}

static void translate_fence(Emitter *self) {
  take_flag(self, "sc acq_rel acquire release");
  Str scope = take_modifier(self, "cta gl gpu sys");
  if (!scope.len) emit_unsupported(self);
  emit_line(self, "__threadfence%s()",
            str_is(scope, "cta")   ? "_block"
            : str_is(scope, "sys") ? "_system"
                                   : "");
}

bool translate_synchronisation(Emitter *self) {
  Str opcode = self->at->opcode;
  if (str_in(opcode, "bar barrier")) {
    translate_barrier(self);
  } else if (str_in(opcode, "membar fence")) {
    translate_fence(self);
  } else if (str_is(opcode, "trap")) {
    emit_line(self, "__builtin_trap()");
  } else if (str_is(opcode, "brkpt")) {
    emit_line(self, "__builtin_debugtrap()");
  } else if (str_is(opcode, "nanosleep")) {
    emit_support(self, "nanosleep");
    emit_review(
        self,
        "the whole wavefront sleeps, and the time depends on the clock rate; check the delay");
    emit_line(self, "hipls_nanosleep(%s)", read_argument(self, operand_at(self, 0), U32).text.ptr);
  } else if (str_is(opcode, "griddepcontrol")) {
    take_flag(self, "wait launch_dependents");
    emit_review(
        self,
        "this instruction is dropped on AMD; launch the kernels in one stream, with no overlap");
  } else if (str_is(opcode, "setmaxnreg")) {
    self->taken = UINT32_MAX; /* only a hint on the use of registers */
  } else {
    return false;
  }
  return true;
}
