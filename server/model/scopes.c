#include "model/scopes.h"

#include "model/base_classes.h"
#include "model/lookup.h"
#include "syntax/match.h"

enum { MOST_BASES = 64 };

static bool is_or_derives(FileModel *file, Str name, Str ancestor, int *budget) {
  if (str_eq(name, ancestor)) return true;
  if (!name.len || --*budget < 0) return false;
  VisibleVec bases = lookup_declared(file, base_classes_key(file->arena, name));
  VEC_EACH (const Visible, base, &bases) {
    if (is_or_derives(file, base->declared->value, ancestor, budget)) return true;
    VisibleVec aliases = lookup_declared(file, base->declared->value);
    VEC_EACH (const Visible, alias, &aliases)
      if (alias->declared->declares == DECLARES_ALIAS &&
          is_or_derives(file, alias->declared->type.name, ancestor, budget))
        return true;
  }
  return false;
}

bool is_in_scope(FileModel *file, TokenId use, Str scope) {
  const Source *source = file->source;
  int budget = MOST_BASES;
  for (uint32_t at = source_scope_of(source, use); at; at = source->scopes.items[at].parent) {
    const Scope *around = &source->scopes.items[at];
    if (around->kind == SCOPE_RECORD ? is_or_derives(file, around->name, scope, &budget)
                                     : str_eq(around->name, scope))
      return true;
  }
  const Function *function = source_function_of(source, use);
  if (!function || use <= function->name) return false;
  TokenId name = function->name - (token_kind(source, function->name - 1) == TOK_TILDE);
  for (TokenId at = qualified_start(source, name); at < name; at++)
    if (token_is_identifier(source, at) &&
        is_or_derives(file, token_text(source, at), scope, &budget))
      return true;
  return false;
}
