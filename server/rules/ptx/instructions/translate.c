#include "rules/ptx/instructions/translate.h"

#include "rules/ptx/instructions/emitter.h"
#include "rules/ptx/syntax/dialect.h"
#include "syntax/query.h"

enum { MOST_REGISTERS = 1024, LONGEST_WITH_BRANCHES = 4096 };

static void add_line(Emitter *self, Str line) { VEC_PUSH(self->arena, &self->out->lines, line); }

static Str local_name(Emitter *self, const char *prefix, Str name) {
  StrBuf local = {self->arena};
  strbuf_add(&local, str_from(prefix));
  for (size_t i = 0; i < name.len; i++)
    if (is_word_char(name.ptr[i])) strbuf_add_char(&local, name.ptr[i]);
  return strbuf_str(&local);
}

static bool has_local(const PtxRegisterVec *registers, Str local) {
  VEC_EACH (const PtxRegister, other, registers)
    if (str_eq(other->local, local)) return true;
  return false;
}

static void declare(Emitter *self, PtxRegisterVec *declared, Str name, const PtxType *type) {
  PtxScope *scope = self->scope;
  Str local = local_name(self, "ptx_", name);
  size_t count = declared->len + scope->outliving.len;
  if (count >= MOST_REGISTERS) {
    emit_fail(self, "It declares too many registers");
    return;
  }
  if (local.len == 4 || is_digit(local.ptr[4]) || str_starts_with(local, STR(PTX_CARRY)) ||
      has_local(declared, local) || has_local(&scope->outliving, local))
    local = str_format(self->arena, "ptx%zu_%s", count, local.ptr + 4);
  PtxRegister added = {name, local, type, scope->depth};
  VEC_PUSH(self->arena, declared, added);
  VEC_PUSH(self->arena, &scope->visible, added);
}

/* `.reg .b32 a, r<3>` declares a, r0, r1 and r2. */
static void declare_registers(Emitter *self, PtxRegisterVec *declared) {
  if (!expect_types(self, 1)) return;
  VEC_EACH (const PtxOperand, operand, &self->at->operands) {
    Str rest = operand->text, name = str_cut(&rest, '<');
    uint64_t count = 0;
    if (operand->kind != PTX_NAME || (rest.len && !integer_value(str_cut(&rest, '>'), &count)))
      emit_unsupported(self);
    if (name.len == operand->text.len) declare(self, declared, name, self->types[0]);
    for (unsigned i = 0; i < count && !self->out->problem.len; i++)
      declare(self, declared, str_format(self->arena, "%.*s%u", STR_ARG(name), i), self->types[0]);
  }
}

static size_t count_labels(const PtxProgram *program, Str label) {
  size_t count = 0;
  VEC_EACH (const PtxStatement, statement, program)
    count += statement->kind == PTX_LABEL && str_eq(statement->mnemonic, label);
  return count;
}

static void translate_branch(Emitter *self, const PtxProgram *program) {
  Str label = operand_at(self, 0)->text;
  take_flag(self, "uni");
  if (program->len > LONGEST_WITH_BRANCHES)
    emit_unsupported(self);
  else if (expect_operands(self, 1) && count_labels(program, label) != 1)
    emit_fail(self, "It jumps out of the statement. Write the control flow in C++");
  emit_line(self, "goto %s", local_name(self, "label_", label).ptr);
}

static void begin_instruction(Emitter *self, const PtxStatement *statement) {
  self->at = statement;
  self->taken = 0;
  self->type_count = 0;
  self->lines.len = 0;
  self->declares_temporary = false;
  for (size_t i = 0; i < statement->modifiers.len && i < MOST_MODIFIERS; i++) {
    const PtxType *type = ptx_type(statement->modifiers.items[i]);
    if (!type || self->type_count == MOST_TYPES) continue;
    self->types[self->type_count++] = type;
    self->taken |= 1U << i;
  }
}

static void end_instruction(Emitter *self, bool is_alone) {
  const PtxStatement *at = self->at;
  for (size_t i = 0; i < at->modifiers.len; i++)
    if (i >= MOST_MODIFIERS || !(self->taken >> i & 1))
      emit_fail(self, "hipls has no translation for its .%.*s. Write it in C++",
                STR_ARG(at->modifiers.items[i]));
  if (!at->has_semicolon) emit_fail(self, "It does not end within the statement");
  if (self->lines.len == 0) return;

  Str head = STR("");
  if (at->guard.text.len)
    head = str_format(self->arena, "if (%s) ", read_operand(self, &at->guard, PREDICATE).text.ptr);
  self->out->needs_block |= head.len || self->declares_temporary;
  if ((!head.len || self->lines.len == 1) && (!self->declares_temporary || is_alone)) {
    VEC_EACH (const Str, line, &self->lines) add_line(self, str_concat(self->arena, head, *line));
    return;
  }
  add_line(self, str_concat(self->arena, head, STR("{")));
  VEC_EACH (const Str, line, &self->lines)
    add_line(self, str_concat(self->arena, STR("  "), *line));
  add_line(self, STR("}"));
}

static void translate_instruction(Emitter *self, const PtxProgram *program,
                                  PtxRegisterVec *declared) {
  Str opcode = self->at->opcode;
  const char *advice = ptx_advice(self->at);
  if (advice)
    emit_fail(self, "%s", advice);
  else if (str_is(opcode, ".reg"))
    declare_registers(self, declared);
  else if (str_is(opcode, "bra"))
    translate_branch(self, program);
  else if (!(str_in(opcode, ".pragma pmevent") || translate_move(self) ||
             translate_conversion(self) || translate_memory(self) || translate_video(self) ||
             translate_comparison(self) || translate_warp(self) ||
             translate_synchronisation(self) || translate_matrix(self) ||
             translate_arithmetic(self)))
    emit_fail(self, "hipls has no translation for it. Write it in C++");
  end_instruction(self, program->len == 1 && !self->at->guard.text.len);
}

static void close_brace(Emitter *self, size_t outer_depth) {
  PtxScope *scope = self->scope;
  if (scope->depth == 0) {
    self->out->uses_scope = true;
    emit_fail(self, "It closes a brace that this function did not open");
    return;
  }
  self->out->uses_scope |= scope->depth <= outer_depth;
  while (scope->visible.len && VEC_LAST(&scope->visible)->depth == scope->depth)
    scope->visible.len--;
  scope->depth--;
}

static void translate_statements(Emitter *self, const PtxProgram *program,
                                 PtxRegisterVec *declared) {
  size_t outer_depth = self->scope->depth;
  VEC_EACH (const PtxStatement, statement, program) {
    begin_instruction(self, statement);
    switch (statement->kind) {
    case PTX_OPEN: self->scope->depth++; break;
    case PTX_CLOSE: close_brace(self, outer_depth); break;
    case PTX_LABEL:
      add_line(self,
               str_concat(self->arena, local_name(self, "label_", statement->mnemonic), STR(":")));
      break;
    case PTX_INSTRUCTION: translate_instruction(self, program, declared); break;
    }
  }
  self->out->uses_scope |= self->scope->depth > outer_depth;
}

static Str operand_text(Emitter *self, size_t number) {
  return str_format(self->arena, self->operands->items[number].is_primary ? "$%zu" : "($%zu)",
                    number);
}

/* An output with side effects is bound to a reference, so that it is evaluated once. */
static Str output_text(Emitter *self, size_t number) {
  return self->operands->items[number].is_pure ? operand_text(self, number)
                                               : str_format(self->arena, "ptx_%zu_out", number);
}

static void copy_in(Emitter *self, size_t number) {
  const AsmOperand *operand = &self->operands->items[number];
  if (operand->constraint == 'n' || operand->tied_to >= 0) return;
  if (!operand->is_written && self->uses[number] == 0) {
    if (!operand->is_pure) add_line(self, str_format(self->arena, "(void)($%zu)", number));
    return;
  }
  Str first = operand->is_written ? output_text(self, number) : operand_text(self, number);
  if (operand->is_written && !operand->is_pure)
    add_line(self, str_format(self->arena, "auto &%s = $%zu", first.ptr, number));
  if (!operand->is_read) first = STR("0");
  for (size_t i = 0; i < self->operands->len; i++)
    if (self->operands->items[i].tied_to == (int)number) first = operand_text(self, i);
  bool may_be_pointer = operand->constraint == 'l' && !operand->declared && !str_is(first, "0");
  add_line(self, str_format(self->arena, "%s ptx_%zu = %s%s", register_type(operand)->cxx, number,
                            may_be_pointer ? "(uint64_t)" : "", first.ptr));
}

static void copy_out(Emitter *self, size_t number) {
  const AsmOperand *operand = &self->operands->items[number];
  if (!operand->is_written) return;
  bool may_be_pointer = operand->constraint == 'l' && !operand->declared;
  if (may_be_pointer) emit_support(self, "ptx_assign");
  add_line(self,
           str_format(self->arena, may_be_pointer ? "hipls_assign(%s, ptx_%zu)" : "%s = ptx_%zu",
                      output_text(self, number).ptr, number));
}

/* Puts the declarations before the lines so far, and the results after them. */
static void frame(Emitter *self, const PtxProgram *program, const PtxRegisterVec *declared,
                  bool shares_state) {
  Translation *out = self->out;
  StrVec body = out->lines;
  out->lines = (StrVec){0};
  VEC_EACH (const PtxStatement, label, program)
    if (label->kind == PTX_LABEL)
      add_line(self, local_name(self, "__label__ label_", label->mnemonic));
  for (size_t i = 0; i < self->operands->len && self->copies_operands; i++) copy_in(self, i);
  VEC_EACH (const PtxRegister, local, declared) {
    if (has_local(&self->scope->visible, local->local) && shares_state) {
      VEC_PUSH(self->arena, &self->scope->outliving, *local);
      out->uses_scope = true;
    } else {
      add_line(self, str_format(self->arena, "%s %s = 0", local->type->cxx, local->local.ptr));
    }
  }
  if ((out->reads_carry || out->writes_carry) && !shares_state)
    add_line(self, STR("unsigned " PTX_CARRY " = 0"));
  out->needs_block |= out->lines.len > 0;
  VEC_EACH (const Str, line, &body) add_line(self, *line);
  for (size_t i = 0; i < self->operands->len && self->copies_operands; i++) copy_out(self, i);
  out->needs_block |= out->lines.len > 1;
}

static bool needs_copies(const Emitter *self) {
  for (size_t i = 0; i < self->operands->len; i++) {
    const AsmOperand *operand = &self->operands->items[i];
    if (operand->tied_to >= 0 || self->uses[i] >= UINT16_MAX) return true;
    if (!operand->is_pure && self->uses[i] != 1) return true;
  }
  return false;
}

static size_t count_instructions(const PtxProgram *program) {
  size_t count = 0;
  VEC_EACH (const PtxStatement, statement, program)
    count += statement->kind == PTX_INSTRUCTION && !str_starts_with(statement->opcode, STR("."));
  return count;
}

static PtxScope copy_scope(Arena *arena, const PtxScope *scope) {
  PtxScope copy = *scope;
  copy.outliving.cap = copy.outliving.len; /* a push then moves the items */
  copy.visible = (PtxRegisterVec){0};
  VEC_EACH (const PtxRegister, visible, &scope->visible) VEC_PUSH(arena, &copy.visible, *visible);
  return copy;
}

Translation ptx_translate(Arena *arena, const PtxProgram *program, const AsmOperandVec *operands,
                          PtxScope *scope, bool shares_state) {
  /* One instruction reads before it writes, so it can most often use the variables themselves. */
  for (bool copies = count_instructions(program) > 1;; copies = true) {
    Translation out = {0};
    PtxScope after = copy_scope(arena, scope);
    PtxRegisterVec declared = {0};
    Emitter emitter = {arena, operands, &after,
                       &out,  copies,   ARENA_ARRAY(arena, unsigned, operands->len + 1)};
    translate_statements(&emitter, program, &declared);
    if (!copies && needs_copies(&emitter)) continue;
    frame(&emitter, program, &declared, shares_state);
    *scope = after;
    return out;
  }
}
