/* A device address, texture object or FFT plan, which is an integer in CUDA and a pointer in HIP.
 */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"

#define PIECE "integer_handles"

typedef struct {
  Str pointer;         /* as Clang spells it */
  const char *name;    /* HIP's typedef */
  const char *integer; /* that holds every value, with the sign of CUDA's type */
  const char *code, *problem;
} Handle;

static const Handle ADDRESS = {STR_INIT("void *"), "hipDeviceptr_t", "unsigned long long",
                               "device-pointer",
                               "CUdeviceptr is an integer, but hipDeviceptr_t is void *"};
static const Handle TEXTURE = {STR_INIT("__hip_texture *"), "hipTextureObject_t",
                               "unsigned long long", "texture-handle",
                               "A texture object is a pointer in HIP, not an integer"};
static const Handle SURFACE = {STR_INIT("__hip_surface *"), "hipSurfaceObject_t",
                               "unsigned long long", "texture-handle",
                               "A surface object is a pointer in HIP, not an integer"};
static const Handle PLAN = {STR_INIT("hipfftHandle_t *"), "hipfftHandle", "long long", "fft-handle",
                            "An FFT plan is a pointer in HIP, not an int"};

static bool has_addresses(const CompilerError *self) {
  return unit_names_any(self->unit, "CUdeviceptr CUdeviceptr_v2 hipDeviceptr_t cuMemAlloc");
}

/* A `char *` is an address that has been cast for a sum. NULL for any other type. */
static const Handle *handle_of(const CompilerError *self, Str type) {
  static const Handle *const OBJECTS[] = {&TEXTURE, &SURFACE, &PLAN};
  for (size_t i = 0; i < COUNT_OF(OBJECTS); i++)
    if (str_eq(type, OBJECTS[i]->pointer)) return OBJECTS[i];
  bool is_address = str_eq(type, ADDRESS.pointer) || str_is(type, "char *");
  return is_address && has_addresses(self) ? &ADDRESS : NULL;
}

/* 64 for a long, 32 for any narrower integer, and 0 for other types. */
static unsigned integer_bits(Str type) {
  unsigned bits = 0;
  while (type.len) {
    Str word = str_cut(&type, ' ');
    if (!str_in(word, "const volatile signed unsigned char short int long")) return 0;
    bits = bits == 64 || str_is(word, "long") ? 64 : 32;
  }
  return bits;
}

/* The `T` of `T *`; else empty. */
static Str pointee_of(Str type) {
  return str_ends_with(type, STR("*")) ? str_trim(str_slice(type, 0, type.len - 1)) : STR("");
}

static bool explain(CompilerError *self, const Handle *handle, const char *advice) {
  compiler_error_explain(self, handle->code, "%s. %s.", handle->problem, advice);
  return true;
}

/* Where the type may vary, `function` converts a handle and leaves all other values as they are. */
static void convert(CompilerError *self, FixKind kind, SourceSpan operand, Str type,
                    const char *function) {
  if (span_is_empty(operand.span)) return;
  bool may_vary = may_have_other_types(self, operand);
  if (may_vary && self->unit->dialect == DIALECT_C) return;
  if (!self->repair)
    offer_repair(self, kind, str_concat(self->unit->arena, STR("Convert it to "), type));
  if (may_vary)
    repair_pass_through(self, operand, function, PIECE);
  else
    repair_cast(self, operand, type);
}

static void convert_to_integer(CompilerError *self, FixKind kind, SourceSpan operand,
                               const Handle *handle) {
  convert(self, kind, operand, str_from(handle->integer), "hipls_as_integer");
}

/* Clang gives no ranges inside a macro's body, so there the operand is read from the tokens. */
static SourceSpan operand_beside(const CompilerError *self, size_t range, bool is_left) {
  SourceToken operation = error_token(self);
  if (!operation.id || range >= self->diagnostic->ranges.len) return (SourceSpan){0};
  const Source *source = operation.source;
  if (!self->diagnostic->message.place.macro_file.len) {
    SourcePlace written = self->diagnostic->ranges.items[range];
    written.macro_file = STR("");
    return operand_in_range(self, written);
  }
  Span span = is_left ? operand_before(source, operation.id) : operand_after(source, operation.id);
  /* After `*` or a cast, the tokens are only a part of the operand. */
  if (is_left && (is_preceded_by(source, span.first, TOK_STAR) ||
                  is_preceded_by(source, span.first, TOK_RPAREN)))
    span = (Span){0};
  return (SourceSpan){operation.file, source, span};
}

/* A stream would print a `char *` as text, and read the GPU's memory to do so. */
static bool may_be_printed(SourceToken operation) {
  const Source *source = operation.source;
  for (TokenId at = statement_start(source, operation.id); at && at < operation.id; at++)
    if (token_kind(source, at) == TOK_SHL) return true;
  return false;
}

static bool repair_arithmetic(CompilerError *self) {
  SourceToken operation = error_token(self);
  if (!operation.id || !has_addresses(self)) return false;
  TokenKind kind = token_kind(operation.source, operation.id);
  for (size_t i = 0; i < self->diagnostic->ranges.len; i++) {
    bool is_prefix =
        kind == TOK_STEP && span_is_empty(operand_before(operation.source, operation.id));
    SourceSpan operand = operand_beside(self, i, i == 0 && !is_prefix);
    if (kind == TOK_STEP && !span_is_empty(operand.span) && !may_have_other_types(self, operand)) {
      offer_repair(self, FIX_SAFE, STR("Convert it to char *&"));
      repair_wrap(self, operand, STR("((char *&)"), STR(")"));
      break;
    }
    if ((kind == TOK_PLUS || kind == TOK_MINUS) && may_be_printed(operation))
      convert_to_integer(self, FIX_SAFE, operand, &ADDRESS);
    else
      convert(self, FIX_SAFE, operand,
              kind == TOK_COMPOUND_ASSIGN && i == 0 ? STR("char *&") : STR("char *"),
              "hipls_as_bytes");
  }
  return explain(self, &ADDRESS, "Cast it to char * for arithmetic");
}

static bool repair_operands(CompilerError *self, const TypeName *types) {
  const Handle *sides[] = {handle_of(self, types[0].canonical),
                           handle_of(self, types[1].canonical)};
  for (size_t i = 0; i < 2; i++)
    if (!sides[i] && !integer_bits(types[i].canonical)) return false;
  if (!sides[0] && !sides[1]) return false;
  SourceToken operation = error_token(self);
  bool assigns = operation.id && token_kind(operation.source, operation.id) == TOK_COMPOUND_ASSIGN;
  for (size_t i = 0; i < 2 && !(assigns && sides[0]); i++)
    if (sides[i]) convert_to_integer(self, FIX_SAFE, operand_beside(self, i, i == 0), sides[i]);
  return explain(self, sides[0] ? sides[0] : sides[1], "Cast it to a 64-bit integer first");
}

/* A cufftHandle is an int, so the new type means the same in CUDA. */
static void retype_variable(CompilerError *self, SourceSpan address, const Handle *handle) {
  if (span_is_empty(address.span) || token_in_directive(address.source, address.span.first)) return;
  const Source *source = address.source;
  TokenId name = addressed_name(source, address.span), found = 0;
  if (!name) return;
  const Function *function = source_function_of(source, name);
  EACH_USE (use, source, token_text(source, name)) {
    const Function *around = source_function_of(source, use);
    if (use == name || (around && around != function) || !follows_word(source, use, "int"))
      continue;
    if (found) return;
    found = use;
  }
  if (!found || follows_keyword(source, found - 1, KW_BUILTIN_TYPE) ||
      follows_keyword(source, found - 1, KW_EXTERN))
    return;
  Span value = assigned_value(source, found);
  if (token_kind(source, span_is_empty(value) ? found + 1 : value.end) != TOK_SEMICOLON) return;
  offer_repair(self, FIX_SAFE, str_format(self->unit->arena, "Declare it as %s", handle->name));
  repair_replace(self, address.file, token_range(source, found - 1), str_from(handle->name));
}

/* `cuMemAlloc(&integer, size)`. */
static bool repair_address_of_integer(CompilerError *self, SourceSpan operand, Str from, Str to) {
  const Handle *handle = handle_of(self, pointee_of(to));
  unsigned bits = integer_bits(pointee_of(from));
  if (!handle || !bits) return false;
  if (bits == 64)
    convert(self, FIX_SAFE, operand, str_format(self->unit->arena, "%s *", handle->name),
            "hipls_as_handle");
  else if (handle == &PLAN)
    retype_variable(self, operand, handle);
  return explain(self, handle,
                 str_format(self->unit->arena, "Declare the variable as %s", handle->name).ptr);
}

static bool is_image(const Handle *handle) { return handle == &TEXTURE || handle == &SURFACE; }

static bool repair_other_image(CompilerError *self, SourceSpan operand, Str type) {
  convert(self, FIX_REVIEW, operand, type, "hipls_as_handle");
  if (self->repair)
    self->repair->check = STR("check that the object was created as the kind that it is used as");
  compiler_error_explain(
      self, "texture-handle",
      "Texture and surface objects are one type in CUDA, and two in HIP. Declare "
      "the variable as the kind that it was created as, or create an object of each kind.");
  return true;
}

static bool repair_conversion(CompilerError *self, SourceSpan operand, const TypeName *types) {
  Str from = types[0].canonical, to = types[1].canonical;
  const Handle *source = handle_of(self, from), *target = handle_of(self, to);
  if (target && integer_bits(from) && str_eq(to, target->pointer)) {
    convert(self, FIX_SAFE, operand, str_from(target->name), "hipls_as_handle");
    return explain(self, target, "Cast the number");
  }
  if (source && integer_bits(to) == 64) {
    convert_to_integer(self, FIX_SAFE, operand, source);
    return explain(self, source, "Cast it to a 64-bit integer");
  }
  if (source && integer_bits(to))
    return explain(self, source, "It needs 64 bits, so change the type that receives it");
  if (is_image(source) && is_image(target))
    return repair_other_image(self, operand, str_from(target->name));
  target = handle_of(self, pointee_of(to));
  if (is_image(handle_of(self, pointee_of(from))) && is_image(target))
    return repair_other_image(self, operand, str_format(self->unit->arena, "%s *", target->name));
  return repair_address_of_integer(self, operand, from, to);
}

static bool repair_argument(CompilerError *self) {
  SourceCall call = failed_call(self);
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    const Classification *candidate = &note->classification;
    if (candidate->argument &&
        repair_conversion(self, failed_argument(&call, candidate->argument), candidate->types))
      return true;
  }
  return false;
}

/* Clang does not say which pointer it is, so this goes by what the unit uses. */
static bool repair_truncation(CompilerError *self) {
  const Handle *handle = unit_names_any(self->unit, "cudaTextureObject_t cudaSurfaceObject_t")
                             ? &TEXTURE
                         : has_addresses(self) ? &ADDRESS
                                               : NULL;
  if (!handle) return false;
  convert_to_integer(self, FIX_REVIEW, converted_operand(self), handle);
  if (self->repair)
    self->repair->check = STR("check that the upper 32 bits are not needed, or are kept elsewhere");
  return explain(self, handle,
                 "If this is one, and its low bits suffice, cast it to a 64-bit integer first");
}

bool repair_integer_handle(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  if (!self->is_in_place) return false;
  switch (error->kind) {
  case MESSAGE_VOID_ARITHMETIC: return repair_arithmetic(self);
  case MESSAGE_BAD_OPERANDS: return repair_operands(self, error->types);
  case MESSAGE_BAD_CONVERSION:
    return repair_conversion(self, converted_operand(self), error->types);
  case MESSAGE_TRUNCATED_POINTER: return repair_truncation(self);
  case MESSAGE_NO_MATCHING_CALL: return repair_argument(self);
  default: return false;
  }
}
