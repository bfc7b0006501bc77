#include "compiler/repairs/error_site.h"

#include "edits/fix_builder.h"
#include "syntax/match.h"

#include <assert.h>

static SourceToken token_at(const CompilerError *error, Str path, uint32_t ported_offset) {
  const SourceFile *found = unit_files_find(error->unit, path);
  if (!found) return (SourceToken){0};
  const PortedFile *file = found->ported_file;
  TokenId id = ported_file_origin_of(file, ported_offset);
  return id ? (SourceToken){file, ported_file_source(file), id} : (SourceToken){0};
}

SourceToken token_written_at(const CompilerError *error, SourcePlace place) {
  return token_at(error, place.file, place.range.start);
}

SourceToken token_spelled_at(const CompilerError *error, SourcePlace place) {
  return place.macro_file.len ? token_at(error, place.macro_file, place.macro_offset)
                              : token_written_at(error, place);
}

SourceToken error_token(const CompilerError *error) {
  return token_spelled_at(error, error->diagnostic->message.place);
}

SourceSpan span_written_at(const CompilerError *error, SourcePlace range) {
  if (range.range.start >= range.range.end) return (SourceSpan){0};
  SourceToken first = token_written_at(error, range);
  SourceToken last = token_at(error, range.file, range.range.end - 1);
  if (!first.id || last.id < first.id ||
      source_directive_of(first.source, first.id) != source_directive_of(last.source, last.id))
    return (SourceSpan){0};
  return (SourceSpan){first.file, first.source, {first.id, last.id + 1}};
}

static void add_token(const CompilerError *error, SourceTokenVec *tokens, SourceToken token) {
  if (token.id) VEC_PUSH(error->unit->arena, tokens, token);
}

/* Clang does not say where a macro's body puts an argument, if the message is about that alone. */
static void add_parameter_uses(const CompilerError *error, SourceTokenVec *tokens,
                               SourceToken argument) {
  const Source *source = argument.source;
  TokenId callee = enclosing_callee(source, argument.id);
  MacroDefinitionVec macros = macro_definitions(error->unit, token_text(source, callee));
  if (macros.len != 1) return;
  const MacroDefinition *macro = macros.items;
  int index = 0;
  for (TokenId at = source->tokens[argument.id].parent + 1; at < argument.id; at++) {
    if (token_kind(source, at) == TOK_LPAREN) at = token_skip(source, at) - 1;
    index += token_kind(source, at) == TOK_COMMA;
  }
  for (TokenId at = macro->directive->body.first; at < macro->directive->body.end; at++)
    if (macro_parameter_index(macro->source, macro->directive, at) == index)
      add_token(error, tokens, (SourceToken){macro->file, macro->source, at});
}

SourceTokenVec message_tokens(const CompilerError *error, const CompilerMessage *message) {
  SourceTokenVec tokens = {0};
  add_token(error, &tokens, token_spelled_at(error, message->place));
  bool follows = message == &error->diagnostic->message;
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes) {
    if (follows && note->classification.kind != MESSAGE_EXPANDED_FROM) break;
    if (follows) add_token(error, &tokens, token_written_at(error, note->place));
    follows |= note == message;
  }
  SourceToken written = token_written_at(error, message->place);
  if (message->place.macro_file.len)
    add_token(error, &tokens, written);
  else if (tokens.len == 1 && written.id && is_whole_argument(written.source, span_of(written.id)))
    add_parameter_uses(error, &tokens, written);
  return tokens;
}

static bool begins_template(const Source *source, TokenId id) {
  TokenId first = statement_start(source, id);
  for (TokenId at = first; at < id; at++)
    if (token_keyword(source, at) == KW_TEMPLATE && token_kind(source, at + 1) == TOK_LT &&
        token_kind(source, at + 2) != TOK_GT)
      return true;
  return false;
}

static const Function *function_at(const CompilerError *error, const Diagnostic *diagnostic) {
  SourceToken token = token_written_at(error, diagnostic->message.place);
  return token.id ? source_function_of(token.source, token.id) : NULL;
}

bool is_instantiated(const CompilerError *error) {
  const Function *function = function_at(error, error->diagnostic);
  VEC_EACH (const Diagnostic, earlier, &error->parse->diagnostics) {
    if (earlier == error->diagnostic) break;
    VEC_EACH (const CompilerMessage, note, &earlier->notes) {
      if (note->classification.kind != MESSAGE_INSTANTIATION) continue;
      if (str_eq(earlier->message.place.file, error->diagnostic->message.place.file) &&
          function_at(error, earlier) == function)
        return true;
      break;
    }
  }
  return error_note(error, MESSAGE_INSTANTIATION) != NULL;
}

bool is_in_template(const CompilerError *error, SourceToken token) {
  const Source *source = token.source;
  const Function *function = source_function_of(source, token.id);
  if (is_instantiated(error) || (function && function->flags & FUNCTION_TEMPLATE)) return true;
  for (TokenId at = token.id; at; at = source->tokens[at].parent) {
    /* A statement seems to begin after the colon of a base clause. */
    TokenId first = statement_start(source, at);
    if (begins_template(source, at) ||
        (token_kind(source, first - 1) == TOK_COLON && begins_template(source, first - 1)))
      return true;
  }
  return false;
}

MacroDefinitionVec macro_definitions(const UnitFiles *unit, Str name) {
  MacroDefinitionVec found = {0};
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Directive *directive = source_directive_of(source, use);
      if (directive && directive->kind == DIRECTIVE_DEFINE && directive->operands.first == use)
        VEC_PUSH(unit->arena, &found, (MacroDefinition){(*file)->ported_file, source, directive});
    }
  }
  return found;
}

const CompilerMessage *error_note(const CompilerError *error, MessageKind kind) {
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes)
    if (note->classification.kind == kind) return note;
  return NULL;
}

Fix *offer_repair(CompilerError *error, FixKind kind, Str title) {
  assert(!error->repair);
  return error->repair = offer_fix(error->unit->arena, error->finding, kind, title);
}

void repair_replace(CompilerError *error, const PortedFile *file, Range range, Str text) {
  assert(error->repair && range.start <= range.end && range.end <= file->text.len);
  VEC_PUSH(error->unit->arena, &error->repair->edits,
           (Edit){range, text, .path = file == error->ported_file ? STR("") : file->path});
}

void repair_insert(CompilerError *error, const PortedFile *file, uint32_t offset, Str text) {
  repair_replace(error, file, (Range){offset, offset}, text);
}

void repair_prefix(CompilerError *error, SourceToken token, Str text) {
  repair_insert(error, token.file, token.source->tokens[token.id].start, text);
}

static void repair_with(CompilerError *error, const PortedFile *file, const Fix *edits) {
  VEC_EACH (const Edit, edit, &edits->edits) repair_replace(error, file, edit->range, edit->text);
}

void repair_delete(CompilerError *error, SourceSpan span) {
  Fix edits = {0};
  fix_delete(error->unit->arena, &edits, span.file->text, span_range(span.source, span.span));
  repair_with(error, span.file, &edits);
}

void repair_surround(CompilerError *error, SourceSpan span, Str before, Str after) {
  Fix edits = {0};
  fix_surround(error->unit->arena, &edits, span.file->text, span_range(span.source, span.span),
               before, after);
  repair_with(error, span.file, &edits);
}

void repair_wrap(CompilerError *error, SourceSpan span, Str before, Str after) {
  Range range = span_range(span.source, span.span);
  if (before.len) repair_insert(error, span.file, range.start, before);
  if (after.len) repair_insert(error, span.file, range.end, after);
}

void repair_require(CompilerError *error, RequirementKind kind, Str name, uint32_t offset) {
  assert(error->repair);
  fix_require(error->unit->arena, error->repair, kind, name, offset);
}
