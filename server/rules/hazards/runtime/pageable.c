#include "rules/hazards/runtime/pageable.h"

#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/origins.h"

enum { DEEPEST = 8, LONGEST_TYPE = 64 };

/* The spelling of a type. An allocator of its own may well give pinned memory. */
static bool spells_container(Str type) {
  size_t start = str_find(type, STR("vector<"));
  if (start == STR_NPOS) return str_contains(type, STR("std::array<"));
  bool is_standard = start == 0 || is_space(type.ptr[start - 1]) ||
                     str_ends_with(str_slice(type, 0, start), STR("std::"));
  return is_standard &&
         str_find_char(str_slice(type, start, str_find_last_char(type, '>')), ',') == STR_NPOS;
}

static bool is_container(FlowFile *file, TokenId declaration, Span head) {
  const Source *source = file->source;
  if (spells_container(span_text(source, head))) return true;
  VisibleVec aliases = lookup_declared(file->model, declarator_type(source, declaration).name);
  const Visible *alias = aliases.len == 1 ? aliases.items : NULL;
  if (!alias || alias->declared->declares != DECLARES_ALIAS) return false;
  return spells_container(alias->is_here
                              ? span_text(source, statement_around(source, alias->declared->token))
                              : alias->declared->value);
}

/* The function may pin the memory, or only record the copy in a graph. */
static bool may_pin_or_capture(FlowSpan name) {
  static const Str WORDS[] = {STR_INIT("cudaHostRegister"), STR_INIT("hipHostRegister"),
                              STR_INIT("cudaStreamBeginCapture"),
                              STR_INIT("hipStreamBeginCapture")};
  Span body = body_around(name.file->source, name.span.first);
  for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
    TokenVec uses = flow_name_uses(name.file, WORDS[i]);
    if (tokens_before(&uses, body.end) > tokens_before(&uses, body.first)) return true;
  }
  return false;
}

static bool is_heap_allocation(FlowSpan value) {
  const Source *source = value.file->source;
  return token_is(source, value.span.first, "new") ||
         str_in(token_text(source, called_name(source, value.span)), "malloc calloc");
}

static PageableBuffer owned_by(FlowSpan name, TokenId declaration, bool dies) {
  const Source *source = name.file->source;
  const Function *function = source_function_of(source, declaration);
  if (!function || may_pin_or_capture(name)) return (PageableBuffer){0};
  bool ends_program = token_is(source, function->name, "main") &&
                      source->tokens[declaration].parent == function->body;
  return (PageableBuffer){name, local_scope(source, declaration), dies && !ends_program};
}

PageableBuffer pageable_buffer(FlowSpan pointer) {
  bool is_address = false, is_contents = false;
  for (int depth = 0; pointer.file && depth < DEEPEST; depth++) {
    PointerBase base =
        is_address || is_contents
            ? (PointerBase){flow_span(pointer, without_casts(pointer.file->model, pointer.span))}
            : flow_pointer_base(pointer);
    FlowSpan name = base.name;
    if (!name.file) break;
    const Source *source = name.file->source;
    is_address |= base.is_address;
    if (str_is(flow_text(name), "data") && is_method_call(source, name.span.first)) {
      name = flow_span(name, object_of(source, name.span.first));
      is_contents = true;
    }
    TokenId id = name.file ? sole_identifier(source, name.span) : 0;
    if (!id) break;
    TokenId declaration = flow_declaration(name.file, id);
    const Function *function = source_function_of(source, declaration);
    bool is_parameter = function && declaration < function->body;
    bool is_reference = follows_word(source, declaration, "& &&");
    Type type = declaration ? type_of_name(name.file->model, declaration) : (Type){0};
    if (!declaration || is_reference || (is_parameter && !is_address && !is_contents)) {
      pointer = flow_bound_argument(name);
      continue;
    }
    Span head = {is_parameter ? declaration : statement_start(source, declaration), declaration};
    if (head.end - head.first > LONGEST_TYPE ||
        str_contains(span_text(source, head), STR("static")))
      break;
    bool is_array = is_followed_by(source, declaration, TOK_LBRACKET) && !is_parameter;
    if (is_address || is_array || is_container(name.file, declaration, head))
      return owned_by(name, declaration, true);
    if (is_contents || !type.pointers) break;
    pointer = flow_value_step(name);
    if (pointer.file && is_heap_allocation(flow_value(pointer)))
      return owned_by(name, declaration, false);
  }
  return (PageableBuffer){0};
}
