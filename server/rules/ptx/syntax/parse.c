#include "rules/ptx/syntax/parse.h"

#include "base/strbuf.h"

static const PtxType TYPES[] = {
    {"u32", PTX_UNSIGNED, 32, "unsigned"},
    {"s32", PTX_SIGNED, 32, "int"},
    {"b32", PTX_BITS, 32, "unsigned"},
    {"f32", PTX_FLOAT, 32, "float"},
    {"u64", PTX_UNSIGNED, 64, "uint64_t"},
    {"s64", PTX_SIGNED, 64, "int64_t"},
    {"b64", PTX_BITS, 64, "uint64_t"},
    {"f64", PTX_FLOAT, 64, "double"},
    {"u16", PTX_UNSIGNED, 16, "uint16_t"},
    {"s16", PTX_SIGNED, 16, "int16_t"},
    {"b16", PTX_BITS, 16, "uint16_t"},
    {"u8", PTX_UNSIGNED, 8, "uint8_t"},
    {"s8", PTX_SIGNED, 8, "int8_t"},
    {"b8", PTX_BITS, 8, "uint8_t"},
    {"pred", PTX_PREDICATE, 1, "bool"},
    {"f16", PTX_NARROW_FLOAT, 16, "uint16_t"},
    {"bf16", PTX_NARROW_FLOAT, 16, "uint16_t"},
    {"f16x2", PTX_NARROW_FLOAT, 32, "unsigned"},
    {"bf16x2", PTX_NARROW_FLOAT, 32, "unsigned"},
    {"tf32", PTX_NARROW_FLOAT, 32, "unsigned"},
    {"e4m3x2", PTX_NARROW_FLOAT, 16, "uint16_t"},
    {"e5m2x2", PTX_NARROW_FLOAT, 16, "uint16_t"},
};

const PtxType *ptx_type(Str name) {
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (str_is(name, TYPES[i].name)) return &TYPES[i];
  return NULL;
}

const PtxType *ptx_type_of(PtxTypeKind kind, unsigned bits) {
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (TYPES[i].kind == kind && TYPES[i].bits == bits) return &TYPES[i];
  return NULL;
}

bool ptx_has_modifier(const PtxStatement *statement, const char *words) {
  VEC_EACH (const Str, modifier, &statement->modifiers)
    if (str_in(*modifier, words)) return true;
  return false;
}

static Str without_comments(Arena *arena, Str text) {
  StrBuf out = {arena};
  while (text.len) {
    bool is_line = str_starts_with(text, STR("//"));
    if (!is_line && !str_starts_with(text, STR("/*"))) {
      strbuf_add_char(&out, text.ptr[0]);
      text = str_skip(text, 1);
      continue;
    }
    Str end = is_line ? STR("\n") : STR("*/");
    size_t at = str_find(str_skip(text, 2), end);
    text = at == STR_NPOS ? STR("") : str_skip(text, 2 + at + end.len);
    strbuf_add_char(&out, ' ');
  }
  return strbuf_str(&out);
}

static bool cut_prefix(Str *text, const char *prefix) {
  if (!str_starts_with(*text, str_from(prefix))) return false;
  *text = str_trim(str_skip(*text, strlen(prefix)));
  return true;
}

/* Takes the leading letters, digits and `extra` characters off `text`. */
static Str cut_word(Str *text, const char *extra) {
  size_t end = 0;
  while (end < text->len && (is_word_char(text->ptr[end]) ||
                             str_find_char(str_from(extra), text->ptr[end]) != STR_NPOS))
    end++;
  Str word = str_slice(*text, 0, end);
  *text = str_trim(str_skip(*text, end));
  return word;
}

/* Like str_cut, but skips text in brackets. */
static Str cut_outside_brackets(Str *rest, char separator) {
  size_t end = 0;
  for (int depth = 0; end < rest->len && (depth > 0 || rest->ptr[end] != separator); end++) {
    char c = rest->ptr[end];
    depth += (c == '{' || c == '[' || c == '(') - (c == '}' || c == ']' || c == ')');
  }
  Str part = str_slice(*rest, 0, end);
  *rest = str_skip(*rest, end + 1);
  return str_trim(part);
}

static bool is_constant(Str text) {
  bool has_number = false;
  int depth = 0;
  while (text.len && depth >= 0) {
    depth += (text.ptr[0] == '(') - (text.ptr[0] == ')');
    if (is_digit(text.ptr[0])) {
      has_number = true;
      cut_word(&text, ".");
    } else if (str_find_char(STR("+-*/&|^~<>(). \t"), text.ptr[0]) != STR_NPOS) {
      text = str_skip(text, 1);
    } else {
      return false;
    }
  }
  return has_number && depth == 0;
}

static PtxOperand parse_scalar(Str text) {
  PtxOperand operand = {PTX_UNREADABLE, text};
  if (is_constant(text)) return (PtxOperand){PTX_CONSTANT, text};
  bool is_inverted = cut_prefix(&text, "!");
  if (str_starts_with(text, STR("%%"))) text = str_skip(text, 1);
  Str name = cut_word(&text, "%$[]<>");
  Str selector = cut_prefix(&text, ".") ? cut_word(&text, "") : STR("");
  return name.len && !text.len ? (PtxOperand){PTX_NAME, name, selector, is_inverted} : operand;
}

static PtxOperand parse_list(Arena *arena, PtxOperandKind kind, Str text, char separator) {
  PtxOperand operand = {kind, text};
  for (Str rest = kind == PTX_PAIR ? text : str_slice(text, 1, text.len - 1); rest.len;)
    VEC_PUSH(arena, &operand.parts, parse_scalar(cut_outside_brackets(&rest, separator)));
  return operand;
}

static PtxOperand parse_operand(Arena *arena, Str text) {
  if (str_starts_with(text, STR("{")) && str_ends_with(text, STR("}")))
    return parse_list(arena, PTX_VECTOR, text, ',');
  if (str_starts_with(text, STR("[")) && str_ends_with(text, STR("]")))
    return parse_list(arena, PTX_ADDRESS, text, '+');
  if (str_find_char(text, '|') != STR_NPOS && !is_constant(text))
    return parse_list(arena, PTX_PAIR, text, '|');
  return parse_scalar(text);
}

static PtxStatement parse_instruction(Arena *arena, Str text) {
  PtxStatement statement = {PTX_INSTRUCTION};
  if (cut_prefix(&text, "@")) {
    bool is_inverted = cut_prefix(&text, "!");
    statement.guard = parse_scalar(cut_word(&text, "%$"));
    statement.guard.is_inverted = is_inverted;
  }
  Str rest = statement.mnemonic = cut_word(&text, ".:");
  size_t dot = str_find_char(str_skip(rest, 1), '.');
  statement.opcode = dot == STR_NPOS ? rest : str_slice(rest, 0, dot + 1);
  rest = str_skip(rest, statement.opcode.len + 1);
  while (rest.len) VEC_PUSH(arena, &statement.modifiers, str_cut(&rest, '.'));
  while (text.len > 1 && is_lower(text.ptr[1]) && cut_prefix(&text, "."))
    VEC_PUSH(arena, &statement.modifiers, cut_word(&text, ":"));
  while (text.len)
    VEC_PUSH(arena, &statement.operands, parse_operand(arena, cut_outside_brackets(&text, ',')));
  return statement;
}

static bool cut_label(Str *text, Str *label) {
  Str rest = *text;
  *label = cut_word(&rest, "$%=");
  if (!label->len || !cut_prefix(&rest, ":")) return false;
  *text = rest;
  return true;
}

PtxProgram ptx_parse(Arena *arena, Str text) {
  PtxProgram program = {0};
  for (text = str_trim(without_comments(arena, text)); text.len; text = str_trim(text)) {
    Str label;
    if (cut_prefix(&text, ";")) continue;
    if (cut_prefix(&text, "{") || cut_prefix(&text, "%{")) {
      VEC_PUSH(arena, &program, (PtxStatement){PTX_OPEN});
    } else if (cut_prefix(&text, "}") || cut_prefix(&text, "%}")) {
      VEC_PUSH(arena, &program, (PtxStatement){PTX_CLOSE});
    } else if (cut_label(&text, &label)) {
      VEC_PUSH(arena, &program, (PtxStatement){PTX_LABEL, .mnemonic = label});
    } else {
      size_t before = text.len;
      Str instruction = str_cut(&text, ';');
      VEC_PUSH(arena, &program, parse_instruction(arena, str_trim(instruction)));
      VEC_LAST(&program)->has_semicolon = instruction.len < before;
    }
  }
  return program;
}
