/* Exchanges between the lanes of a warp, which stays 32 lanes wide on any wavefront. */
#include "rules/ptx/instructions/emitter.h"

/* The last operand of a .sync form; the older forms mean the active lanes. */
static const char *take_mask(Emitter *self, size_t other_operands) {
  bool has_mask = take_flag(self, "sync");
  expect_operands(self, other_operands + has_mask);
  return has_mask ? read_argument(self, operand_at(self, other_operands), U32).text.ptr : "~0u";
}

static const char *argument_at(Emitter *self, size_t index, const PtxType *type) {
  return read_argument(self, operand_at(self, index), type).text.ptr;
}

static bool is_pair(const PtxOperand *operand) {
  return operand->kind == PTX_PAIR && operand->parts.len == 2;
}

static void translate_shuffle(Emitter *self) {
  const char *mask = take_mask(self, 4);
  Str mode = take_modifier(self, "idx up down bfly");
  if (!mode.len) emit_unsupported(self);
  emit_support(self, "ptx_shuffle");
  const PtxOperand *result = operand_at(self, 0);
  Expr from = expr_primary(self, "hipls_source_lane(hipls_lane_%.*s, %s, %s)", STR_ARG(mode),
                           argument_at(self, 2, U32), argument_at(self, 3, U32));
  if (is_pair(result)) from = emit_temporary(self, "from", from);
  write_operand(self, is_pair(result) ? result->parts.items : result, U32,
                expr_primary(self, "hipls_shuffle_from(%s, %s, %s)", mask,
                             argument_at(self, 1, U32), from.text.ptr));
  if (is_pair(result))
    write_operand(self, &result->parts.items[1], PREDICATE,
                  expr_compound(self, "%s >= 0", from.text.ptr));
}

static void translate_vote(Emitter *self) {
  const char *mask = take_mask(self, 2);
  Str mode = take_modifier(self, "all any uni ballot");
  if (!mode.len) emit_unsupported(self);
  emit_support(self, "warp_vote");
  write_operand(self, operand_at(self, 0), str_is(mode, "ballot") ? U32 : PREDICATE,
                expr_primary(self, "hipls_%.*s_sync(%s, %s)", STR_ARG(mode), mask,
                             argument_at(self, 1, PREDICATE)));
}

static void translate_match(Emitter *self) {
  const char *mask = take_mask(self, 2);
  if (!expect_types(self, 1)) return;
  emit_support(self, "warp_match");
  const PtxOperand *result = operand_at(self, 0);
  const char *value = read_at(self, 1, self->types[0]).text.ptr;
  if (take_flag(self, "any")) {
    write_operand(self, result, U32,
                  expr_primary(self, "hipls_match_any_sync(%s, %s)", mask, value));
    return;
  }
  if (!take_flag(self, "all")) emit_unsupported(self);
  self->declares_temporary = true;
  emit_line(self, "int hipls_agree");
  write_operand(self, is_pair(result) ? result->parts.items : result, U32,
                expr_primary(self, "hipls_match_all_sync(%s, %s, &hipls_agree)", mask, value));
  if (is_pair(result))
    write_operand(self, &result->parts.items[1], PREDICATE, expr_primary(self, "hipls_agree"));
}

static void translate_reduction(Emitter *self) {
  const char *mask = take_mask(self, 2);
  Str operation = take_modifier(self, "add min max and or xor");
  if (!expect_types(self, 1)) return;
  if (!operation.len || !type_is(self->types[0], "u32 s32 b32")) emit_unsupported(self);
  emit_support(self, "warp_reduce");
  write_operand(self, operand_at(self, 0), self->types[0],
                expr_primary(self, "hipls_reduce_%.*s_sync(%s, %s)", STR_ARG(operation), mask,
                             read_at(self, 1, self->types[0]).text.ptr));
}

static void translate_election(Emitter *self) {
  const char *mask = take_mask(self, 1);
  const PtxOperand *result = operand_at(self, 0);
  if (!is_pair(result)) {
    emit_unsupported(self);
    return;
  }
  emit_support(self, "warp_vote");
  emit_support(self, "warp_lane");
  Expr leader = emit_temporary(self, "leader",
                               expr_compound(self, "__ffs(hipls_ballot_sync(%s, 1)) - 1u", mask));
  write_operand(self, &result->parts.items[0], U32, leader);
  write_operand(self, &result->parts.items[1], PREDICATE,
                expr_compound(self, "hipls_lane_id() == %s", leader.text.ptr));
}

bool translate_warp(Emitter *self) {
  Str opcode = self->at->opcode;
  if (str_is(opcode, "shfl")) {
    translate_shuffle(self);
  } else if (str_is(opcode, "vote")) {
    translate_vote(self);
  } else if (str_is(opcode, "match")) {
    translate_match(self);
  } else if (str_is(opcode, "redux")) {
    translate_reduction(self);
  } else if (str_is(opcode, "elect")) {
    translate_election(self);
  } else if (str_is(opcode, "activemask")) {
    emit_support(self, "warp_vote");
    write_operand(self, operand_at(self, 0), U32, expr_primary(self, "hipls_activemask()"));
  } else if (str_is(opcode, "bar") && take_flag(self, "warp")) {
    emit_support(self, "warp_barrier");
    emit_line(self, "hipls_syncwarp(%s)", take_mask(self, 0));
  } else {
    return false;
  }
  return true;
}
