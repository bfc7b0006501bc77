#include "model/macro_lists.h"

#include "syntax/match.h"

/* The first token of the argument at `index` of the call that `open` opens; else 0. */
static TokenId argument_at(const Source *source, TokenId open, int index) {
  Span inside = span_inside(source, open);
  TokenId at = inside.first;
  for (; at < inside.end && index; at = token_skip(source, at))
    index -= token_kind(source, at) == TOK_COMMA;
  return at < inside.end ? at : 0;
}

static bool has_foreign_entry(const ParsedFile *parsed, const Directive *list, TokenId callee,
                              int index) {
  const Source *source = parsed->source;
  for (TokenId at = list->body.first; at < list->body.end; at++) {
    if (!is_called(source, at) || source->tokens[at].symbol != source->tokens[callee].symbol)
      continue;
    TokenId entry = argument_at(source, at + 1, index);
    Str text = token_text(source, entry);
    if (token_is_identifier(source, entry) && !parsed_file_row(parsed, entry) &&
        !str_starts_with(text, STR("cu")) && !str_starts_with(text, STR("nv")) &&
        !looks_like_hip(text))
      return true;
  }
  return false;
}

static bool uses_as_value(const Source *source, const Directive *macro, int index) {
  for (TokenId at = macro->body.first; at < macro->body.end; at++)
    if (macro_parameter_index(source, macro, at) == index &&
        !is_preceded_by(source, at, TOK_HASH) && !is_preceded_by(source, at, TOK_PASTE) &&
        !is_followed_by(source, at, TOK_PASTE) && !is_member_access(source, at) &&
        !declares_local(source, at))
      return true;
  return false;
}

/* `passed` names the macro that the entries go to. Each of its definitions counts. */
static bool only_names_entries(const Source *source, TokenId passed, int index) {
  bool is_defined = false;
  EACH_USE (use, source, token_text(source, passed)) {
    const Directive *macro = source_directive_of(source, use);
    if (!macro || macro->kind != DIRECTIVE_DEFINE || macro->operands.first != use) continue;
    if (!macro->parameters || uses_as_value(source, macro, index)) return false;
    is_defined = true;
  }
  return is_defined;
}

bool is_in_own_list(const ParsedFile *parsed, TokenId name) {
  const Source *source = parsed->source;
  const Directive *list = source_directive_of(source, name);
  TokenId callee = list ? enclosing_callee(source, name) : 0;
  int place = callee ? macro_parameter_index(source, list, callee) : -1, index = 0;
  if (place < 0 || !is_whole_argument(source, span_of(name))) return false;
  for (TokenId at = callee + 2; at < name; at = token_skip(source, at))
    index += token_kind(source, at) == TOK_COMMA;
  if (!has_foreign_entry(parsed, list, callee, index)) return false;

  bool is_used = false;
  EACH_USE (use, source, token_text(source, list->operands.first)) {
    if (use == list->operands.first || !is_called(source, use)) continue;
    TokenId passed = argument_at(source, use + 1, place);
    if (!passed || !only_names_entries(source, passed, index)) return false;
    is_used = true;
  }
  return is_used;
}
