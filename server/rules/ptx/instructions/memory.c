/* Loads, stores, atomics, copies and addresses. */
#include "rules/ptx/instructions/emitter.h"

#define CACHE_HINTS                                                                                \
  "nc ca cs lu wb weak L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "       \
  "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B"

typedef struct {
  bool is_shared;
  size_t count;      /* of the vector's elements */
  const char *order; /* "RELAXED"; NULL for a plain access */
  const char *scope; /* "AGENT" */
  bool has_policy;   /* a last operand that is only a cache hint */
} Access;

static bool take_space(Emitter *self) {
  take_flag(self, "global local const");
  return take_flag(self, "shared shared::cta");
}

static Str capitals(Emitter *self, Str word) {
  StrBuf text = {self->arena};
  for (size_t i = 0; i < word.len; i++) strbuf_add_char(&text, to_upper(word.ptr[i]));
  return strbuf_str(&text);
}

static Access take_access(Emitter *self, bool is_atomic) {
  Access access = {.is_shared = take_space(self), .count = 1, .scope = "AGENT"};
  Str vector = take_modifier(self, "v2 v4 v8");
  if (vector.len) access.count = (size_t)(vector.ptr[1] - '0');
  while (take_flag(self, CACHE_HINTS)) continue;
  access.has_policy = take_flag(self, "L2::cache_hint");

  /* .cg passes the first cache by, which is what makes another block's write visible. */
  bool is_uncached = take_flag(self, "cg") && !ptx_has_modifier(self->at, "nc");
  bool is_volatile = take_flag(self, "volatile cv wt");
  Str order = take_modifier(self, "relaxed acquire release acq_rel");
  Str scope = take_modifier(self, "cta gpu sys");
  if (is_atomic || is_uncached || is_volatile) access.order = "RELAXED";
  if (order.len) access.order = capitals(self, order).ptr;
  if (is_volatile || str_is(scope, "sys")) access.scope = "SYSTEM";
  if (access.is_shared || str_is(scope, "cta")) access.scope = "WORKGROUP";

  if (order.len && !str_is(order, "relaxed") && strcmp(access.scope, "WORKGROUP") == 0)
    emit_review(self,
                "the lanes of a wavefront run in lockstep; check that none waits for another here");
  else if (access.count > 1 && !is_atomic && (is_volatile || order.len))
    emit_review(
        self, "the elements are accessed one by one, so another thread may see only some of them");
  return access;
}

Expr read_address(Emitter *self, size_t index, bool is_shared) {
  const PtxOperand *address = operand_at(self, index);
  if (address->kind != PTX_ADDRESS || address->parts.len < 1 || address->parts.len > 2) {
    emit_unsupported(self);
    return (Expr){STR("0"), true};
  }
  const PtxOperand *base = &address->parts.items[0];
  Expr pointer = read_raw(self, base, is_shared ? 32 : 64);
  if (is_shared) {
    emit_support(self, "shared_address");
    pointer = expr_primary(self, "hipls_shared_pointer(%s)", pointer.text.ptr);
  }
  if (address->parts.len == 1) return pointer;
  Expr offset = read_operand(self, &address->parts.items[1], ptx_type_of(PTX_SIGNED, 32));
  return expr_compound(self, "(char *)%s + %s", expr_tight(self, pointer),
                       expr_tight(self, offset));
}

/* The operand of one element. */
static const PtxOperand *element(Emitter *self, const Access *access, size_t index, size_t which) {
  const PtxOperand *operand = operand_at(self, index);
  if (operand->kind == PTX_VECTOR && operand->parts.len == access->count)
    return &operand->parts.items[which];
  if (access->count > 1) emit_unsupported(self);
  return operand;
}

/* AMD's atomic loads and stores take integers only. */
static const PtxType *atomic_type(const PtxType *type) {
  return type->kind == PTX_FLOAT ? ptx_type_of(PTX_UNSIGNED, type->bits) : type;
}

static const char *ordering(Emitter *self, const Access *access) {
  return str_format(self->arena, "__ATOMIC_%s, __HIP_MEMORY_SCOPE_%s", access->order, access->scope)
      .ptr;
}

static Expr typed_address(Emitter *self, const Access *access, size_t index, const PtxType *type) {
  Expr pointer = expr_primary(self, "(%s *)%s", type->cxx,
                              expr_tight(self, read_address(self, index, access->is_shared)));
  return access->count > 1 ? emit_temporary(self, "address", pointer) : pointer;
}

static const char *element_address(Emitter *self, Expr pointer, size_t which) {
  return which ? str_format(self->arena, "%s + %zu", pointer.text.ptr, which).ptr
               : pointer.text.ptr;
}

static void translate_load(Emitter *self, const Access *access) {
  const PtxType *type = access->order ? atomic_type(self->types[0]) : self->types[0];
  if (access->order) {
    Expr pointer = typed_address(self, access, 1, type);
    for (size_t i = 0; i < access->count; i++)
      write_operand(self, element(self, access, 0, i), type,
                    expr_primary(self, "__hip_atomic_load(%s, %s)",
                                 element_address(self, pointer, i), ordering(self, access)));
    return;
  }
  emit_support(self, "ptx_memory");
  const char *address = read_address(self, 1, access->is_shared).text.ptr;
  if (access->count == 1) {
    write_operand(self, element(self, access, 0, 0), type,
                  expr_primary(self, "hipls_ptx_load<%s>(%s)", type->cxx, address));
    return;
  }
  Expr loaded = emit_temporary(self, "loaded",
                               expr_primary(self, "hipls_ptx_load<hipls_vector<%s, %zu>>(%s)",
                                            type->cxx, access->count, address));
  for (size_t i = 0; i < access->count; i++)
    write_operand(self, element(self, access, 0, i), type,
                  expr_primary(self, "%s.at[%zu]", loaded.text.ptr, i));
}

static void translate_store(Emitter *self, const Access *access) {
  const PtxType *type = access->order ? atomic_type(self->types[0]) : self->types[0];
  if (access->order) {
    Expr pointer = typed_address(self, access, 0, type);
    for (size_t i = 0; i < access->count; i++)
      emit_line(self, "__hip_atomic_store(%s, %s, %s)", element_address(self, pointer, i),
                read_operand(self, element(self, access, 1, i), type).text.ptr,
                ordering(self, access));
    return;
  }
  emit_support(self, "ptx_memory");
  const char *address = read_address(self, 0, access->is_shared).text.ptr;
  StrBuf values = {self->arena};
  for (size_t i = 0; i < access->count; i++)
    strbuf_format(&values, "%s%s", i ? ", " : "",
                  read_operand(self, element(self, access, 1, i), type).text.ptr);
  if (access->count == 1)
    emit_line(self, "hipls_ptx_store<%s>(%s, %s)", type->cxx, address, strbuf_str(&values).ptr);
  else
    emit_line(self, "hipls_ptx_store(%s, hipls_vector<%s, %zu>{{%s}})", address, type->cxx,
              access->count, strbuf_str(&values).ptr);
}

/* The call, up to its first argument. */
static const char *atomic_function(Emitter *self, Str operation, const PtxType *type) {
  if (is_half_type(type)) {
    if (!str_is(operation, "add") || !take_flag(self, "noftz")) emit_unsupported(self);
    bool is_brain = type->name[0] == 'b';
    emit_support(self, is_brain ? "ptx_atomic_bf16" : "ptx_atomic_f16");
    return is_brain ? "hipls_atomic_add_bf16" : "hipls_atomic_add_f16";
  }
  if (!operation.len || type->bits < 16 || type->kind == PTX_NARROW_FLOAT ||
      (type->kind == PTX_FLOAT && !str_is(operation, "add")))
    emit_unsupported(self);
  if (str_is(operation, "exch")) return "__hip_atomic_exchange";
  if (!str_in(operation, "cas inc dec"))
    return str_format(self->arena, "__hip_atomic_fetch_%.*s", STR_ARG(operation)).ptr;
  emit_support(self, "ptx_atomic");
  return str_format(self->arena, "hipls_atomic_%.*s", STR_ARG(operation)).ptr;
}

static void translate_atomic(Emitter *self, const Access *access, bool has_result) {
  const PtxType *type = self->types[0];
  Str operation = take_modifier(self, "add min max and or xor exch cas inc dec");
  bool compares = str_is(operation, "cas");
  if (!expect_operands(self, 2U + has_result + compares + access->has_policy)) return;
  const char *function = atomic_function(self, operation, type);
  Expr pointer = typed_address(self, access, has_result, type);
  Expr results[8];
  for (size_t i = 0; i < access->count; i++) {
    Expr value = read_operand(self, element(self, access, 1 + has_result, i), type);
    if (compares)
      value = expr_compound(self, "%s, %s", value.text.ptr,
                            read_at(self, 2 + has_result, type).text.ptr);
    const char *address = element_address(self, pointer, i);
    results[i] = function[0] == '_'
                     ? expr_primary(self, "%s(%s, %s, %s)", function, address, value.text.ptr,
                                    ordering(self, access))
                     : expr_primary(self, "%s<%s, %s>(%s, %s)", function, ordering(self, access),
                                    type->cxx, address, value.text.ptr);
    if (!has_result)
      emit_line(self, "%s", results[i].text.ptr);
    else if (access->count > 1)
      results[i] = emit_temporary(self, str_format(self->arena, "old%zu", i).ptr, results[i]);
  }
  for (size_t i = 0; i < access->count && has_result; i++)
    write_operand(self, element(self, access, 0, i), type, results[i]);
}

static void translate_access(Emitter *self) {
  Str opcode = self->at->opcode;
  bool is_atomic = str_in(opcode, "atom red");
  Access access = take_access(self, is_atomic);
  if (!expect_types(self, 1)) return;
  if (is_atomic)
    translate_atomic(self, &access, str_is(opcode, "atom"));
  else if (expect_operands(self, 2U + access.has_policy))
    (str_is(opcode, "st") ? translate_store : translate_load)(self, &access);
}

static void translate_async_copy(Emitter *self) {
  if (!take_flag(self, "async")) emit_unsupported(self);
  /* A copy may finish at any time before its wait, so one that is done at once means the same. */
  if (take_flag(self, "commit_group wait_group wait_all")) return;
  take_space(self);
  while (take_flag(self, "cg " CACHE_HINTS)) continue;
  size_t count = self->at->operands.len - take_flag(self, "L2::cache_hint");
  if (count != 3 && count != 4) emit_unsupported(self);
  emit_support(self, "ptx_copy");
  const char *size = read_argument(self, operand_at(self, 2), U32).text.ptr, *filled = "";
  if (count == 4 && is_predicate(self, operand_at(self, 3)))
    filled =
        str_format(self->arena, ", %s ? 0 : %s", read_at(self, 3, PREDICATE).text.ptr, size).ptr;
  else if (count == 4)
    filled =
        str_format(self->arena, ", %s", read_argument(self, operand_at(self, 3), U32).text.ptr).ptr;
  emit_line(self, "hipls_copy<%s>(%s, %s%s)",
            expr_tight(self, read_argument(self, operand_at(self, 2), U32)),
            read_address(self, 0, true).text.ptr, read_address(self, 1, false).text.ptr, filled);
}

/* AMD's pointers are all generic; the low half of one to shared memory is its offset there. */
static void translate_address_space(Emitter *self) {
  bool leaves_generic = take_flag(self, "to"), is_shared = take_space(self);
  if (!expect_types(self, 1) || !expect_operands(self, 2)) return;
  if (self->types[0] != U64) emit_unsupported(self);
  Expr value = read_at(self, 1, U64);
  if (is_shared && leaves_generic) {
    value = expr_primary(self, "(unsigned)%s", expr_tight(self, value));
  } else if (is_shared) {
    emit_support(self, "shared_address");
    value = expr_primary(self, "(uint64_t)hipls_shared_pointer(%s)", value.text.ptr);
  }
  write_operand(self, operand_at(self, 0), U64, value);
}

bool translate_memory(Emitter *self) {
  Str opcode = self->at->opcode;
  if (str_in(opcode, "ld ldu st atom red")) {
    translate_access(self);
  } else if (str_is(opcode, "cp")) {
    translate_async_copy(self);
  } else if (str_is(opcode, "cvta")) {
    translate_address_space(self);
  } else if (str_in(opcode, "prefetch prefetchu applypriority discard createpolicy")) {
    self->taken = UINT32_MAX; /* hints to the cache, which change no result */
    if (str_is(opcode, "createpolicy"))
      write_operand(self, operand_at(self, 0), U64, expr_primary(self, "0"));
  } else {
    return false;
  }
  return true;
}
