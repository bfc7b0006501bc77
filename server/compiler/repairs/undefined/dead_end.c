#include "compiler/repairs/undefined/dead_end.h"

#include "rules/flow/control.h"

enum { DEEPEST = 4 };

static bool is_dead_end(const UnitFiles *unit, const Source *source, TokenId first, int depth);

static bool ends_in_dead_end(const UnitFiles *unit, const Source *source, TokenId end, int depth) {
  TokenId last = end - 1;
  if (last > 3 && match_sequence(source, last - 3, "while ( 0 )")) last -= 4;
  while (str_in(token_text(source, last), "} ; break")) last--;
  return token_kind(source, last) != TOK_END &&
         is_dead_end(unit, source, statement_start(source, last), depth);
}

static bool names_dead_end(const UnitFiles *unit, Str name, int depth) {
  MacroDefinitionVec macros = macro_definitions(unit, name);
  VEC_EACH (const MacroDefinition, macro, &macros)
    if (!span_is_empty(macro->directive->body) &&
        ends_in_dead_end(unit, macro->source, macro->directive->body.end, depth + 1))
      return true;
  bool is_declared = false;
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Function *function = source_function_of(source, use);
      if (!function || function->name != use) continue;
      if (function->body) return ends_in_dead_end(unit, source, function->tokens.end, depth + 1);
      is_declared |= follows_word(source, use, "void");
    }
  }
  return is_declared;
}

/* `exit` and its like count only inside a helper: where Clang sees them, it has another path in
 * mind. */
static bool is_dead_end(const UnitFiles *unit, const Source *source, TokenId first, int depth) {
  while (name_after_scope(source, first)) first = name_after_scope(source, first);
  Str name = token_text(source, first);
  if (str_is(name, "assert"))
    return str_in(token_text(source, first + 2), "0 false !") ||
           token_kind(source, first + 2) == TOK_LPAREN;
  /* A helper that checks a status exits only if that is bad. */
  if (depth && token_is(source, control_around(source, first), "if")) return false;
  return (depth && str_in(name, "exit _exit abort throw longjmp terminate __trap")) ||
         (depth < DEEPEST && token_is_identifier(source, first) &&
          names_dead_end(unit, name, depth));
}

bool follows_dead_end(const UnitFiles *unit, const Source *source, TokenId end) {
  return ends_in_dead_end(unit, source, end, 0);
}
