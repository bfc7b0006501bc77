/* A `case` label or a `goto` that jumps past the initialiser of a variable, which nvcc allows. */
#include "base/lines.h"
#include "compiler/repairs/language/language.h"

#define STANDARD_INTEGERS                                                                          \
  "size_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"

/* The statements between the labels before and after a variable; empty if either is not found. */
static Span case_around(const Source *source, TokenId variable) {
  Span block = span_inside(source, source->tokens[variable].parent), found = {0};
  for (TokenId at = block.first; at < block.end; at = token_skip(source, at)) {
    if (!is_case_label(source, at)) continue;
    if (at > variable) return found.first ? (Span){found.first, at} : found;
    while (at < block.end && token_kind(source, at) != TOK_COLON) at = token_skip(source, at);
    found.first = at + 1;
  }
  return (Span){0};
}

static bool ends_in_jump(const Source *source, Span statements) {
  TokenId last = statement_start(source, statements.end - 1);
  return token_kind(source, statements.end - 1) == TOK_SEMICOLON &&
         str_in(token_text(source, last), "break return continue goto") &&
         str_in(token_text(source, last - 1), "; }");
}

/* Whether braces would hide no name from a later case, and end no object that it may point at. */
static bool can_be_scoped(const Source *source, Span statements) {
  TokenId block = source->tokens[statements.first].parent;
  Span later = {statements.end, token_partner(source, block)};
  if (source_crosses_branches(source, span_range(source, statements))) return false;
  bool falls_through = !ends_in_jump(source, statements);
  for (TokenId at = statements.first; at < statements.end; at = token_skip(source, at)) {
    if (!token_is_identifier(source, at) || !declares_local(source, at)) continue;
    if (falls_through && is_followed_by(source, at, TOK_LBRACKET)) return false;
    EACH_USE (use, source, token_text(source, at))
      if ((span_has(later, use) && !is_member_access(source, use)) ||
          (falls_through && span_has(statements, use) && is_preceded_by(source, use, TOK_AMP)))
        return false;
  }
  return true;
}

/* `int count = …;`, with a type that can as well be assigned afterwards. */
static bool can_be_split(const Source *source, TokenId variable) {
  Span statement = statement_around(source, variable), value = assigned_value(source, variable);
  for (TokenId at = statement.first; at < variable; at++)
    if (token_is(source, at, "auto") ||
        (token_keyword(source, at) != KW_BUILTIN_TYPE && token_kind(source, at) != TOK_STAR &&
         !str_in(token_text(source, at), STANDARD_INTEGERS)))
      return false;
  return !span_is_empty(value) && token_kind(source, value.end) == TOK_SEMICOLON;
}

static void close_before(CompilerError *self, SourceToken label) {
  Str text = label.source->text;
  uint32_t start = label.source->tokens[label.id].start;
  Str indent = line_indent(text, start);
  bool begins_line =
      line_start(text, start) + indent.len == start && !token_in_directive(label.source, label.id);
  repair_prefix(self, label,
                begins_line ? str_concat(self->unit->arena, STR("}\n"), indent) : STR("} "));
}

static void scope_or_split(CompilerError *self, SourceToken variable, TokenId *last_scoped) {
  const Source *source = variable.source;
  Span statements =
      error_is(self, MESSAGE_JUMP_TO_CASE) ? case_around(source, variable.id) : (Span){0};
  bool is_scoped = !span_is_empty(statements) && can_be_scoped(source, statements);
  if (is_scoped ? *last_scoped == statements.first : !can_be_split(source, variable.id)) return;
  if (!self->repair)
    offer_repair(self, FIX_SAFE, STR("Keep the initialiser out of the jump's way"));
  if (is_scoped) {
    *last_scoped = statements.first;
    repair_insert(self, variable.file, source->tokens[statements.first - 1].end, STR(" {"));
    close_before(self, token_beside(variable, statements.end));
  } else {
    repair_insert(self, variable.file, source->tokens[variable.id].end,
                  str_concat(self->unit->arena, STR("; "), token_text(source, variable.id)));
  }
}

/* Each later label names the variable again, and gets the same edits, which then apply once. */
bool repair_case_jump(CompilerError *self) {
  if (!error_is(self, MESSAGE_JUMP_TO_CASE) && !error_is(self, MESSAGE_JUMP_TO_LABEL)) return false;
  TokenId last_scoped = 0;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    if (note->classification.kind != MESSAGE_BYPASSED) continue;
    SourceTokenVec tokens = message_tokens(self, note);
    VEC_EACH (const SourceToken, token, &tokens) {
      if (!declares_local(token->source, token->id)) continue;
      scope_or_split(self, *token, &last_scoped);
      break;
    }
  }
  return explain_strictness(self, "nvcc lets a jump pass an initialiser, and Clang does not. "
                                  "Put braces around the code that uses the variable.");
}
