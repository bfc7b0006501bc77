/* A macro whose CUDA name is the project's own in some places. The compiler tier adds findings. */
#include "model/macro_scope.h"
#include "rules/context.h"

static void check_macro_bodies(RuleContext *cx, const Symbol *symbol) {
  const Source *source = cx->source;
  if (!token_in_directive(source, symbol->last_use)) return;
  for (TokenId use = symbol->first_use; use; use = source->tokens[use].link)
    if (token_in_directive(source, use) && is_own_name(cx->file, use) &&
        !local_declaration_of(cx->file, use) &&
        !is_macro_parameter(source, source_directive_of(source, use), use) &&
        shadowing_in_macro(cx->file, use) == SHADOWED_SOMETIMES)
      report(cx, SEVERITY_WARNING, token_range(source, use),
             "This %.*s is the project's own where some uses of the macro stand, and CUDA's at "
             "others, so it is not ported. Give the project's another name",
             STR_ARG(symbol->name));
}

static bool is_declared_inside(RuleContext *cx, const Symbol *symbol) {
  VisibleVec declarations = lookup_declared(cx->file, symbol->name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member) return true;
  for (TokenId use = symbol->first_use; use; use = cx->source->tokens[use].link)
    if (local_declaration_of(cx->file, use) == use) return true;
  return false;
}

/* The port of a header cannot know the locals and members of the files that use its macros. */
static void check_foreign_macros(RuleContext *cx, const Symbol *symbol, const Mapping *row) {
  const Source *source = cx->source;
  if (!row_renames(row) || row->kind != MAPPING_FUNCTION || !is_declared_inside(cx, symbol)) return;
  const char *names = str_format(cx->arena, "%.*s %.*s", STR_ARG(row->cuda), STR_ARG(row->hip)).ptr;
  VEC_EACH (const Symbol, other, &source->symbols) {
    VisibleVec declarations = lookup_declared(cx->file, other->name);
    if (!declarations.len || declarations.items[0].is_here ||
        !macro_mentions(cx->file, other->name, names))
      continue;
    for (TokenId use = other->first_use; use; use = source->tokens[use].link)
      if (!token_in_directive(source, use) && is_shadowed_at(cx->file, symbol->name, use))
        report(cx, SEVERITY_WARNING, token_range(source, use),
               "Under CUDA, a plain %.*s in this macro is the project's own here. The macro's port "
               "says %.*s, which is HIP's. Write the call out here, or rename the project's too",
               STR_ARG(row->cuda), STR_ARG(row->hip));
  }
}

static void check(RuleContext *cx) {
  VEC_EACH (const uint32_t, index, &cx->file->parsed.mapped) {
    const Symbol *symbol = &cx->source->symbols.items[*index];
    const Mapping *row = cx->file->parsed.rows[*index];
    if (!row_renames(row) && !str_is(symbol->name, "warpSize")) continue;
    check_macro_bodies(cx, symbol);
    check_foreign_macros(cx, symbol, row);
  }
}

const Rule rule_own_name = {
    .code = "own-name",
    .check = check,
};
