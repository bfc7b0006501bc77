/* The instructions of tensor cores. support/tensor has their meaning. */
#include "rules/ptx/instructions/emitter.h"

#define MATRIX_TYPES "f16 bf16 tf32 f32 f64 e4m3 e5m2 s32 s8 u8 s4 u4 b1"

/* The dense forms of mma.sync. A and B have any of `factors`, and C and D any of `sums`. */
static const struct {
  const char *factors, *sums;
  unsigned bits;
  const char *shapes;
} FORMS[] = {
    {"f16", "f16 f32", 16, "m8n8k4 m16n8k8 m16n8k16"},
    {"bf16", "f32", 16, "m16n8k8 m16n8k16"},
    {"tf32", "f32", 32, "m16n8k4 m16n8k8"},
    {"f64", "f64", 64, "m8n8k4 m16n8k4 m16n8k8 m16n8k16"},
    {"e4m3 e5m2", "f16 f32", 8, "m16n8k16 m16n8k32"},
    {"s8 u8", "s32", 8, "m8n8k16 m16n8k16 m16n8k32"},
    {"s4 u4", "s32", 4, "m8n8k32 m16n8k32 m16n8k64"},
    {"b1", "s32", 1, "m8n8k128 m16n8k128 m16n8k256"},
};

typedef struct {
  Str d, a, b, c;
  unsigned m, n, k;
  unsigned factor_bits;
  unsigned lanes; /* that share one product */
} Product;

/* Some of these types are not a register's, so begin_instruction() has not taken them all. */
static bool take_types(Emitter *self, Product *product) {
  Str *types[] = {&product->d, &product->a, &product->b, &product->c};
  size_t count = 0;
  for (size_t i = 0; i < self->at->modifiers.len && i < MOST_MODIFIERS; i++) {
    Str modifier = self->at->modifiers.items[i];
    self->taken &= ~(1U << i);
    if (!str_in(modifier, MATRIX_TYPES) || count == COUNT_OF(types)) continue;
    *types[count++] = modifier;
    self->taken |= 1U << i;
  }
  return count == COUNT_OF(types);
}

static bool take_form(Emitter *self, Product *product) {
  if (!take_types(self, product)) return false;
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
    if (!str_in(product->a, FORMS[i].factors) || !str_in(product->b, FORMS[i].factors) ||
        !str_in(product->c, FORMS[i].sums) || !str_in(product->d, FORMS[i].sums))
      continue;
    Str shape = take_modifier(self, FORMS[i].shapes);
    if (!shape.len) return false;
    product->m = shape.ptr[1] == '8' ? 8 : 16;
    product->n = 8;
    for (size_t at = str_find_char(shape, 'k') + 1; at < shape.len; at++)
      product->k = product->k * 10 + (unsigned)(shape.ptr[at] - '0');
    product->factor_bits = FORMS[i].bits;
    product->lanes = product->m == 8 && str_is(product->a, "f16") ? 8 : 32;
    return true;
  }
  return false;
}

static const PtxType *word_type(Str type) {
  return str_in(type, "f32 f64 s32") ? ptx_type(type) : U32;
}

static size_t sum_words(const Product *product, Str type) {
  return product->m * product->n / product->lanes / (str_is(type, "f16") ? 2 : 1);
}

static size_t factor_words(const Product *product, unsigned lines) {
  return lines * product->k * product->factor_bits / product->lanes / word_type(product->a)->bits;
}

/* One of the `count` registers of an operand. A single one may lack its braces. */
static const PtxOperand *register_at(Emitter *self, size_t index, size_t count, size_t which) {
  const PtxOperand *operand = operand_at(self, index);
  if (operand->kind == PTX_VECTOR && operand->parts.len == count)
    return &operand->parts.items[which];
  if (count > 1) emit_unsupported(self);
  return operand;
}

static const char *read_registers(Emitter *self, size_t index, size_t count, const PtxType *type) {
  StrBuf list = {self->arena};
  for (size_t i = 0; i < count; i++)
    strbuf_format(&list, "%s%s", i ? ", " : "{",
                  read_operand(self, register_at(self, index, count, i), type).text.ptr);
  strbuf_add_char(&list, '}');
  return strbuf_str(&list).ptr;
}

static void write_registers(Emitter *self, size_t count, const PtxType *type, Expr words) {
  Expr kept = emit_temporary(self, "tiles", words);
  for (size_t i = 0; i < count; i++)
    write_operand(self, register_at(self, 0, count, i), type,
                  expr_primary(self, "%s.at[%zu]", kept.text.ptr, i));
}

/* The function, with its template arguments. */
static Str product_function(Emitter *self, const Product *product) {
  bool has_rows_of_a = str_is(take_modifier(self, "row col"), "row");
  bool has_columns_of_b = str_is(take_modifier(self, "row col"), "col");
  if (product->lanes == 8) {
    if (str_is(product->c, "f32") && str_is(product->d, "f16")) emit_unsupported(self);
    emit_support(self, "tensor_quad_product");
    return str_format(self->arena, "quad_mma<%s, %s, hipls_tensor::%.*s, hipls_tensor::%.*s>",
                      has_rows_of_a ? "true" : "false", has_columns_of_b ? "true" : "false",
                      STR_ARG(product->d), STR_ARG(product->c));
  }
  if (!has_rows_of_a || !has_columns_of_b) emit_unsupported(self);
  Str a = product->a, b = product->b;
  if (product->factor_bits == 1) {
    a = b = str_concat(self->arena, STR("b1_"), take_modifier(self, "and xor"));
    if (!take_flag(self, "popc") || str_is(a, "b1_")) emit_unsupported(self);
  }
  emit_support(self, "tensor_product");
  self->out->has_matrix_core_form |= product->factor_bits == 16;
  return str_format(self->arena,
                    "mma<%u, %u, %u, hipls_tensor::%.*s, hipls_tensor::%.*s, hipls_tensor::%.*s, "
                    "hipls_tensor::%.*s>",
                    product->m, product->n, product->k, STR_ARG(product->d), STR_ARG(a), STR_ARG(b),
                    STR_ARG(product->c));
}

static void translate_product(Emitter *self) {
  Product product = {0};
  if (!take_form(self, &product)) {
    emit_fail(self, "hipls has no translation for this shape and these types. Write it in C++");
    return;
  }
  if (!expect_operands(self, 4)) return;
  self->out->multiplies_matrices = true;
  if (product.factor_bits == 64) take_flag(self, "rn");
  bool saturates = str_is(product.d, "s32") && take_flag(self, "satfinite");
  Str function = product_function(self, &product);
  const char *a = read_registers(self, 1, factor_words(&product, product.m), word_type(product.a));
  const char *b = read_registers(self, 2, factor_words(&product, product.n), word_type(product.b));
  const char *c = read_registers(self, 3, sum_words(&product, product.c), word_type(product.c));
  write_registers(self, sum_words(&product, product.d), word_type(product.d),
                  expr_primary(self, "hipls_tensor::%s(%s, %s, %s%s)", function.ptr, a, b, c,
                               saturates ? ", true" : ""));
}

static void translate_tile_move(Emitter *self) {
  Str opcode = self->at->opcode, tiles = take_modifier(self, "x1 x2 x4");
  const char *transposes = take_flag(self, "trans") ? "true" : "false";
  take_flag(self, "shared shared::cta"); /* a generic address must lead there too */
  if (!take_flag(self, "m8n8") || self->type_count != 1 || !type_is(self->types[0], "b16") ||
      str_is(opcode, "movmatrix") == (tiles.len != 0))
    emit_unsupported(self);
  if (!expect_operands(self, 2)) return;
  emit_support(self, "tensor_moves");
  size_t count = tiles.len ? (size_t)(tiles.ptr[1] - '0') : 1;
  if (str_is(opcode, "movmatrix")) {
    write_operand(
        self, operand_at(self, 0), U32,
        expr_primary(self, "hipls_tensor::movmatrix(%s)", read_at(self, 1, U32).text.ptr));
  } else if (str_is(opcode, "ldmatrix")) {
    write_registers(self, count, U32,
                    expr_primary(self, "hipls_tensor::ldmatrix<%zu, %s>(%s)", count, transposes,
                                 read_address(self, 1, true).text.ptr));
  } else {
    const char *row = read_address(self, 0, true).text.ptr;
    emit_line(self, "hipls_tensor::stmatrix<%zu, %s>(%s, %s)", count, transposes, row,
              read_registers(self, 1, count, U32));
  }
}

bool translate_matrix(Emitter *self) {
  if (str_is(self->at->opcode, "mma"))
    translate_product(self);
  else if (str_in(self->at->opcode, "ldmatrix stmatrix movmatrix"))
    translate_tile_move(self);
  else
    return false;
  while (take_flag(self, "sync aligned")) continue;
  return true;
}
