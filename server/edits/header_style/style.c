#include "edits/header_style/style.h"

Str header_style_entry(Arena *arena, const HeaderStyle *self, const Edit *edit) {
  const Source *source = self->view->source;
  TokenId name = edit->kept.len || edit->path.len ? 0 : source_token_at(source, edit->range.start);
  if (!name || token_kind(source, name) != TOK_NAME) return STR("");
  Range range = token_range(source, name);
  const Mapping *row = self->rows[source->tokens[name].symbol];
  if (!row || range.start != edit->range.start || range.end != edit->range.end ||
      !str_eq(row->hip, edit->text))
    return STR("");
  /* Where the preprocessor takes a name as it is spelt, a macro for it does nothing. */
  const Directive *directive = source_directive_of(source, name);
  if (directive &&
      (directive->kind != DIRECTIVE_DEFINE || name < directive->body.first ||
       token_kind(source, name - 1) == TOK_PASTE || token_kind(source, name + 1) == TOK_PASTE))
    return STR("");
  return compat_entry(arena, row);
}

bool must_escape_header(const Mapping *row, const Declared *declared) {
  if (!row_renames(row) || declared->kind != DECLARED_IN_SCOPE || declared->scope.len ||
      declared->is_member || declared->is_redeclaration || declared->declares == DECLARES_MACRO ||
      declared->declares == DECLARES_NAMESPACE)
    return false;
  /* Under an #if it is a stand-in, unless it is a loader's pointer to the function. */
  if (declared->is_conditional)
    return declared->declares == DECLARES_VARIABLE && row->kind == MAPPING_FUNCTION;
  /* An overload of the runtime's function is renamed along with it. */
  bool is_overload = declared->declares == DECLARES_FUNCTION &&
                     ((declared->function_flags & FUNCTION_TEMPLATE) ||
                      str_in(declared->type.name, "cudaError_t cudaError"));
  return !is_overload;
}
