/* setp, set, selp, slct and testp. */
#include "rules/ptx/instructions/emitter.h"

static const struct {
  const char *names, *operator;
  bool is_negated; /* so that it holds for NaN */
} COMPARISONS[] = {
    {"eq", "=="},        {"ne neu", "!="},   {"lt lo", "<"},      {"le ls", "<="},
    {"gt hi", ">"},      {"ge hs", ">="},    {"ltu", ">=", true}, {"leu", ">", true},
    {"gtu", "<=", true}, {"geu", "<", true},
};

/* The C++ operator for .lt or the like, which may have to be negated. */
static const char *take_comparison(Emitter *self, bool *is_negated) {
  for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++)
    if (take_flag(self, COMPARISONS[i].names)) {
      *is_negated = COMPARISONS[i].is_negated;
      return COMPARISONS[i].operator;
    }
  emit_unsupported(self);
  return "==";
}

static Expr read_compared(Emitter *self, size_t index, const PtxType *type, bool flushes) {
  Expr value = read_at(self, index, type);
  if (type_is(type, "f16 bf16")) return half_to_float(self, type, value, 0);
  if (type->kind == PTX_NARROW_FLOAT) emit_unsupported(self);
  return flushes ? flush_subnormal(self, value) : value;
}

static Expr compare(Emitter *self, const PtxType *type) {
  bool flushes = type == F32 && take_flag(self, "ftz"), is_negated = false;
  if (type->kind == PTX_SIGNED && ptx_has_modifier(self->at, "lo ls hi hs"))
    type = ptx_type_of(PTX_UNSIGNED, type->bits);
  const char *a = expr_tight(self, read_compared(self, 1, type, flushes)),
             *b = expr_tight(self, read_compared(self, 2, type, flushes));
  Str special = is_integer_type(type) ? STR("") : take_modifier(self, "ne equ num nan");
  if (special.len) {
    /* These name each operand twice. */
    read_at(self, 1, type);
    read_at(self, 2, type);
    if (str_is(special, "ne")) return expr_compound(self, "%s < %s || %s > %s", a, b, a, b);
    if (str_is(special, "equ")) return expr_primary(self, "!(%s < %s || %s > %s)", a, b, a, b);
    return expr_primary(self, "%s(%s <= %s || %s > %s)", str_is(special, "nan") ? "!" : "", a, b, a,
                        b);
  }
  const char *symbol = take_comparison(self, &is_negated);
  return is_negated ? expr_primary(self, "!(%s %s %s)", a, symbol, b)
                    : expr_compound(self, "%s %s %s", a, symbol, b);
}

static Expr combine(Emitter *self, Expr test, Str how, Expr other) {
  if (!how.len) return test;
  const char *symbol = str_is(how, "and") ? "&&" : str_is(how, "or") ? "||" : "!=";
  return expr_compound(self, "%s %s %s", expr_tight(self, test), symbol, expr_tight(self, other));
}

static void translate_set(Emitter *self, bool sets_predicate) {
  Str how = take_modifier(self, "and or xor");
  if (!expect_types(self, sets_predicate ? 1 : 2) || !expect_operands(self, how.len ? 4 : 3))
    return;
  Expr test = compare(self, self->types[self->type_count - 1]);
  Expr other = how.len ? read_at(self, 3, PREDICATE) : test;
  const PtxOperand *result = operand_at(self, 0);
  if (!sets_predicate) {
    if (!type_is(self->types[0], "u32 s32 f32")) emit_unsupported(self);
    write_operand(self, result, self->types[0],
                  expr_compound(self, "%s ? %s", expr_tight(self, combine(self, test, how, other)),
                                self->types[0] == F32 ? "1.0f : 0.0f" : "~0u : 0u"));
  } else if (result->kind == PTX_PAIR && result->parts.len == 2) {
    test = emit_temporary(self, "test", test);
    if (how.len) other = emit_temporary(self, "other", other);
    write_operand(self, &result->parts.items[0], PREDICATE, combine(self, test, how, other));
    write_operand(self, &result->parts.items[1], PREDICATE,
                  combine(self, expr_primary(self, "!%s", test.text.ptr), how, other));
  } else {
    write_operand(self, result, PREDICATE, combine(self, test, how, other));
  }
}

static void translate_select(Emitter *self, bool by_sign) {
  if (!expect_types(self, by_sign ? 2 : 1) || !expect_operands(self, 4)) return;
  const PtxType *type = self->types[0];
  bool flushes = by_sign && self->types[1] == F32 && take_flag(self, "ftz");
  Expr test = read_compared(self, 3, by_sign ? self->types[1] : PREDICATE, flushes);
  /* Only one of the two values is evaluated, so each counts as a second use. */
  read_at(self, 1, type);
  read_at(self, 2, type);
  write_operand(self, operand_at(self, 0), type,
                expr_compound(self, "%s%s ? %s : %s", expr_tight(self, test),
                              by_sign ? " >= 0" : "", expr_tight(self, read_at(self, 1, type)),
                              expr_tight(self, read_at(self, 2, type))));
}

static void translate_test(Emitter *self) {
  static const struct {
    const char *name, *call;
  } TESTS[] = {{"finite", "isfinite"},        {"infinite", "isinf"},
               {"number", "!isnan"},          {"notanumber", "isnan"},
               {"normal", "hipls_is_normal"}, {"subnormal", "hipls_is_subnormal"}};
  if (!expect_types(self, 1) || !expect_operands(self, 2)) return;
  for (size_t i = 0; i < COUNT_OF(TESTS) && self->types[0]->kind == PTX_FLOAT; i++) {
    if (!take_flag(self, TESTS[i].name)) continue;
    if (TESTS[i].call[0] == 'h') emit_support(self, "ptx_float");
    write_operand(
        self, operand_at(self, 0), PREDICATE,
        expr_primary(self, "%s(%s)", TESTS[i].call, read_at(self, 1, self->types[0]).text.ptr));
    return;
  }
  emit_unsupported(self);
}

bool translate_comparison(Emitter *self) {
  Str opcode = self->at->opcode;
  if (str_in(opcode, "set setp"))
    translate_set(self, str_is(opcode, "setp"));
  else if (str_in(opcode, "selp slct"))
    translate_select(self, str_is(opcode, "slct"));
  else if (str_is(opcode, "testp"))
    translate_test(self);
  else
    return false;
  return true;
}
