/* mov, and the special registers that it reads. */
#include "rules/ptx/instructions/emitter.h"

#define CYCLES "AMD's clock runs at another rate, and is unreliable on gfx11"
#define TICKS "wall_clock64() counts ticks of hipDeviceAttributeWallClockRate, not nanoseconds"

/* Lanes are those of a logical warp of 32, whatever the width of the wave. */
static const struct {
  const char *name, *text;
  unsigned bits;
  const char *check, *piece;
} SPECIAL_REGISTERS[] = {
    {"%laneid", "hipls_lane_id()", 32, NULL, "warp_lane"},
    {"%lanemask_eq", "hipls_lanemask_eq()", 32, NULL, "warp_lanemask"},
    {"%lanemask_lt", "hipls_lanemask_lt()", 32, NULL, "warp_lanemask"},
    {"%lanemask_le", "hipls_lanemask_le()", 32, NULL, "warp_lanemask"},
    {"%lanemask_ge", "hipls_lanemask_ge()", 32, NULL, "warp_lanemask"},
    {"%lanemask_gt", "hipls_lanemask_gt()", 32, NULL, "warp_lanemask"},
    {"WARP_SZ", "32u", 32},
    {"%warpid", "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32", 32,
     "this numbers the warps of a block, whereas %warpid numbers those of a multiprocessor"},
    {"%smid", "__smid()", 32,
     "AMD's compute unit IDs have gaps, and can exceed multiProcessorCount"},
    {"%clock", "(unsigned)clock64()", 32, CYCLES},
    {"%clock_hi", "(unsigned)(clock64() >> 32)", 32, CYCLES},
    {"%clock64", "(uint64_t)clock64()", 64, CYCLES},
    {"%globaltimer", "(uint64_t)wall_clock64()", 64, TICKS},
    {"%globaltimer_lo", "(unsigned)wall_clock64()", 32, TICKS},
    {"%globaltimer_hi", "(unsigned)(wall_clock64() >> 32)", 32, TICKS},
};

static const struct {
  const char *name, *variable;
} COORDINATES[] = {
    {"%tid", "threadIdx"}, {"%ntid", "blockDim"}, {"%ctaid", "blockIdx"}, {"%nctaid", "gridDim"}};

Expr read_special_register(Emitter *self, const PtxOperand *operand, const PtxType **type) {
  Str name = operand->text;
  *type = U32;
  for (size_t i = 0; i < COUNT_OF(COORDINATES) && str_in(operand->selector, "x y z"); i++)
    if (str_is(name, COORDINATES[i].name))
      return expr_primary(self, "%s.%.*s", COORDINATES[i].variable, STR_ARG(operand->selector));
  for (size_t i = 0; i < COUNT_OF(SPECIAL_REGISTERS); i++) {
    if (!str_is(name, SPECIAL_REGISTERS[i].name)) continue;
    if (SPECIAL_REGISTERS[i].check) emit_review(self, SPECIAL_REGISTERS[i].check);
    if (SPECIAL_REGISTERS[i].piece) emit_support(self, SPECIAL_REGISTERS[i].piece);
    *type = ptx_type_of(PTX_UNSIGNED, SPECIAL_REGISTERS[i].bits);
    Str text = str_from(SPECIAL_REGISTERS[i].text);
    return (Expr){text, !str_contains(text, STR(" "))};
  }
  if (str_contains(name, STR("cluster")))
    emit_fail(self, "AMD has no clusters of blocks. Use blockIdx and gridDim");
  else if (str_in(name, "%nsmid %nwarpid %gridid %dynamic_smem_size %total_smem_size"))
    emit_fail(self, "AMD has no %.*s. Pass the value from the host", STR_ARG(name));
  else
    emit_unknown_register(self, name);
  return (Expr){STR("0"), true};
}

static const PtxType *part_type(Emitter *self, const PtxOperand *vector) {
  size_t count = vector->parts.len;
  const PtxType *part = count == 2 || count == 4
                            ? ptx_type_of(PTX_UNSIGNED, self->types[0]->bits / (unsigned)count)
                            : NULL;
  if (!part || !is_integer_type(self->types[0])) emit_unsupported(self);
  return self->out->problem.len ? NULL : part;
}

static void pack(Emitter *self, const PtxOperand *vector) {
  const PtxType *part = part_type(self, vector), *whole = self->types[0];
  StrBuf text = {self->arena};
  for (unsigned i = 0; part && i < vector->parts.len; i++) {
    const char *value = expr_tight(self, read_operand(self, &vector->parts.items[i], part));
    if (i == 0)
      strbuf_add(&text, str_from(value));
    else
      strbuf_format(&text, " | (%s)%s << %u", whole->cxx, value, i * part->bits);
  }
  write_operand(self, operand_at(self, 0), whole, (Expr){strbuf_str(&text)});
}

static void unpack(Emitter *self, const PtxOperand *vector) {
  const PtxType *part = part_type(self, vector);
  if (!part) return;
  const char *whole = emit_temporary(self, "whole", read_at(self, 1, self->types[0])).text.ptr;
  for (unsigned i = 0; i < vector->parts.len; i++)
    if (!str_is(vector->parts.items[i].text, "_"))
      write_operand(self, &vector->parts.items[i], part,
                    i ? expr_primary(self, "(%s)(%s >> %u)", part->cxx, whole, i * part->bits)
                      : expr_primary(self, "(%s)%s", part->cxx, whole));
}

bool translate_move(Emitter *self) {
  if (!str_is(self->at->opcode, "mov")) return false;
  if (!expect_types(self, 1) || !expect_operands(self, 2)) return true;
  const PtxOperand *to = operand_at(self, 0), *from = operand_at(self, 1);
  if (to->kind == PTX_VECTOR)
    unpack(self, to);
  else if (from->kind == PTX_VECTOR)
    pack(self, from);
  else
    write_operand(self, to, self->types[0], read_operand(self, from, self->types[0]));
  return true;
}
