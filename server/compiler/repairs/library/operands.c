#include "compiler/repairs/library/operands.h"

static SourceCall launch_of(Arena *arena, SourceToken name) {
  VEC_EACH (const Launch, launch, &name.source->launches)
    if (span_has(launch->kernel, name.id) && token_partner(name.source, launch->arguments))
      return (SourceCall){
          name.file,
          name.source,
          {name.id, launch->arguments,
           split_at_commas(arena, name.source, span_inside(name.source, launch->arguments))}};
  return (SourceCall){0};
}

SourceCall failed_call(const CompilerError *error) {
  SourceToken name = error_token(error);
  if (!name.id) return (SourceCall){0};
  /* Clang points at the start of a qualified name. */
  for (TokenId inner; (inner = name_after_scope(name.source, name.id));) name.id = inner;
  if (token_kind(name.source, name.id) == TOK_SCOPE) name.id = token_after(name.source, name.id);
  SourceCall launch = launch_of(error->unit->arena, name);
  return launch.call.open ? launch
                          : (SourceCall){name.file, name.source,
                                         call_at(error->unit->arena, name.source, name.id)};
}

SourceSpan failed_argument(const SourceCall *self, unsigned place) {
  if (!self->call.open || place == 0 || place > self->call.arguments.len) return (SourceSpan){0};
  Span argument = self->call.arguments.items[place - 1];
  for (TokenId at = self->call.open; at < argument.end; at++)
    if (str_in(token_text(self->source, at), "... __VA_ARGS__")) return (SourceSpan){0};
  return (SourceSpan){self->file, self->source, argument};
}

/* From `first` to the comma, semicolon or bracket that ends the expression. */
static Span expression_from(const Source *source, TokenId first) {
  TokenId end = first;
  for (TokenKind kind; kind = token_kind(source, end), kind != TOK_END && kind != TOK_COMMA &&
                                                           kind != TOK_SEMICOLON &&
                                                           !kind_closes(kind);) {
    TokenId after_template = template_skip_operand(source, end);
    end = after_template ? after_template : token_skip(source, end);
  }
  return (Span){first, end};
}

static bool is_balanced(const Source *source, Span span) {
  TokenId at = span.first;
  while (at < span.end && token_kind(source, at) != TOK_END && !kind_closes(token_kind(source, at)))
    at = token_skip(source, at);
  return at == span.end;
}

/* Either end may lie in a cast or a parenthesis that an earlier repair has added. */
static SourceSpan span_with_additions(const CompilerError *error, SourcePlace range) {
  const SourceFile *found = unit_files_find(error->unit, range.file);
  if (!found || range.range.start >= range.range.end) return (SourceSpan){0};
  const PortedFile *file = found->ported_file;
  const Source *source = ported_file_source(file);
  uint32_t start = position_to_original(&file->map, range.range.start),
           end = position_to_original(&file->map, range.range.end);
  if (start >= end) return (SourceSpan){0};
  TokenId first = source_token_at(source, start), last = source_token_at(source, end - 1);
  if (!first || last < first || source->tokens[first].start != start ||
      source->tokens[last].end != end)
    return (SourceSpan){0};
  return (SourceSpan){file, source, {first, last + 1}};
}

SourceSpan operand_in_range(const CompilerError *error, SourcePlace range) {
  SourceToken spelled = range.macro_file.len ? token_spelled_at(error, range) : (SourceToken){0};
  const Directive *macro = spelled.id ? source_directive_of(spelled.source, spelled.id) : NULL;
  if (macro) {
    Span span = expression_from(spelled.source, spelled.id);
    /* A macro that is all of the value, such as -1, is converted where it is used. */
    if (span.first != macro->body.first || span.end != macro->body.end)
      return (SourceSpan){spelled.file, spelled.source, span};
  }
  SourceSpan written = span_written_at(error, range);
  if (span_is_empty(written.span)) written = span_with_additions(error, range);
  return !span_is_empty(written.span) && is_balanced(written.source, written.span)
             ? written
             : (SourceSpan){0};
}

SourceSpan converted_operand(const CompilerError *error) {
  SourceToken at = error_token(error);
  if (at.id && str_in(token_text(at.source, at.id), "static_cast reinterpret_cast")) {
    TokenId open = template_skip(at.source, token_after(at.source, at.id));
    if (token_kind(at.source, open) != TOK_LPAREN) return (SourceSpan){0};
    return (SourceSpan){at.file, at.source, span_inside(at.source, open)};
  }
  const Diagnostic *diagnostic = error->diagnostic;
  return diagnostic->ranges.len ? operand_in_range(error, *VEC_LAST(&diagnostic->ranges))
                                : (SourceSpan){0};
}

/* Clang names an instantiation only in its first diagnostic, and a generic lambda has no
 * `template`. */
static bool follows_instantiation(const CompilerError *error, SourceSpan operand) {
  const Function *function = source_function_of(operand.source, operand.span.first);
  for (const Diagnostic *earlier = error->diagnostic; earlier > error->parse->diagnostics.items;) {
    earlier--;
    SourceToken at = token_written_at(error, earlier->message.place);
    if (at.file != operand.file || source_function_of(at.source, at.id) != function) break;
    VEC_EACH (const CompilerMessage, note, &earlier->notes)
      if (note->classification.kind == MESSAGE_INSTANTIATION) return true;
  }
  return false;
}

bool may_have_other_types(const CompilerError *error, SourceSpan operand) {
  return is_generic(error, (SourceToken){operand.file, operand.source, operand.span.first}) ||
         follows_instantiation(error, operand);
}

bool has_own_candidate(const CompilerError *error) {
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes)
    if (note->classification.kind == MESSAGE_CANDIDATE && token_written_at(error, note->place).id)
      return true;
  return false;
}

bool unit_names_any(const UnitFiles *unit, const char *names) {
  for (Str rest = str_from(names); rest.len;) {
    Str name = str_cut(&rest, ' ');
    VEC_EACH (SourceFile *const, file, &unit->files)
      if (source_first_use(ported_file_source((*file)->ported_file), name)) return true;
  }
  return false;
}

/* A macro, or a macro's parameter, may stand for a sum. */
static bool needs_parentheses(SourceSpan operand) {
  const Source *source = operand.source;
  TokenId last = span_last(operand.span);
  return !span_is_operand(source, operand.span) ||
         (token_is_identifier(source, operand.span.first) &&
          is_all_capitals(token_text(source, operand.span.first))) ||
         is_macro_parameter(source, source_directive_of(source, last), last);
}

void repair_cast(CompilerError *error, SourceSpan operand, Str type) {
  assert(!span_is_empty(operand.span));
  bool encloses = needs_parentheses(operand);
  repair_wrap(error, operand,
              str_format(error->unit->arena, "(%.*s)%s", STR_ARG(type), encloses ? "(" : ""),
              encloses ? STR(")") : STR(""));
}

void repair_pass_through(CompilerError *error, SourceSpan operand, const char *function,
                         const char *piece) {
  assert(!span_is_empty(operand.span));
  Range range = span_range(operand.source, operand.span);
  bool would_join = range.start && is_word_char(operand.source->text.ptr[range.start - 1]);
  bool is_enclosed = strip_parentheses(operand.source, operand.span).first != operand.span.first;
  repair_wrap(error, operand,
              str_format(error->unit->arena, "%s%s%s", would_join ? " " : "", function,
                         is_enclosed ? "" : "("),
              is_enclosed ? STR("") : STR(")"));
  repair_require(error, REQUIRES_SUPPORT, str_from(piece), range.start);
}
