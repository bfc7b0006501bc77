#include "model/cuda_names.h"

#include "model/lookup.h"
#include "model/name_owner.h"

/* `cub::`, `using namespace cub;` or `namespace cub {`, as opposed to a variable called cub. */
static bool is_used_as_namespace(const Source *source, TokenId name) {
  TokenId before = qualified_start(source, name) - 1;
  return token_kind(source, name + 1) == TOK_SCOPE ||
         token_keyword(source, before) == KW_NAMESPACE ||
         (token_kind(source, before) == TOK_ASSIGN && before > 1 &&
          token_keyword(source, before - 2) == KW_NAMESPACE);
}

/* A project's own `namespace cuda` may have members that the toolkit's has too. */
static bool declares_member(FileModel *file, Str namespace_name, Str member) {
  VisibleVec declarations = lookup_declared(file, member);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->kind == DECLARED_IN_SCOPE && seen->declared->scope.len &&
        str_ends_with(namespace_name, seen->declared->scope))
      return true;
  return false;
}

/* Adds the parts of `first::b::c` that have a row. */
static void add_members(FileModel *file, TokenId first, Str path) {
  enum { MOST_PARTS = 4 };
  const Source *source = file->source;
  for (TokenId at = first + 2;
       at <= first + 2 * MOST_PARTS && token_kind(source, at - 1) == TOK_SCOPE &&
       token_is_identifier(source, at);
       at += 2) {
    Str member = token_text(source, at), outer = path;
    path = str_format(file->arena, "%.*s::%.*s", STR_ARG(outer), STR_ARG(member));
    const Mapping *row = find_row(file->arena, file->options, path);
    if (!row) continue;
    if (declares_member(file, outer, member)) return;
    VEC_PUSH(file->arena, &file->names, (CudaName){at, row});
  }
}

static bool is_prose(const Source *source, TokenId name) {
  const Directive *directive = source_directive_of(source, name);
  return directive &&
         (directive->kind == DIRECTIVE_OTHER || name == directive->keyword ||
          (directive->kind == DIRECTIVE_PRAGMA &&
           str_in(token_text(source, directive->operands.first), "region endregion mark")));
}

static void add_symbol(FileModel *file, uint32_t symbol) {
  const Source *source = file->source;
  const Mapping *row = file->parsed.rows[symbol];
  if (row->kind == MAPPING_HEADER || row->kind == MAPPING_LINK) return;
  for (TokenId use = source->symbols.items[symbol].first_use; use; use = source->tokens[use].link) {
    if (row->kind == MAPPING_NAMESPACE && !is_used_as_namespace(source, use)) continue;
    if (is_prose(source, use) || !is_toolkit_name(file, use)) continue;
    VEC_PUSH(file->arena, &file->names, (CudaName){use, row});
  }
}

/* Members of the toolkit's namespaces, also where an alias names the namespace. */
static void add_qualified(FileModel *file) {
  const Source *source = file->source;
  VEC_EACH (const TokenId, scope, &source->scope_operators) {
    TokenId first = *scope - 1;
    if (!token_is_identifier(source, first)) continue;
    if (qualifier_of(source, first) || token_is(source, first, "std")) continue;
    Str path = namespace_named(file, first), rest = path;
    if (!str_in(str_cut(&rest, ':'), "cub thrust cuda nvcuda cooperative_groups nvtx3") &&
        !parsed_file_row(&file->parsed, first))
      continue;
    bool is_alias = !str_eq(path, token_text(source, first));
    if (!parsed_file_is_off_limits(&file->parsed, source->tokens[first].start) &&
        (is_alias || !is_own_name(file, first)))
      add_members(file, first, path);
  }
}

void find_cuda_names(FileModel *file) {
  VEC_EACH (const uint32_t, symbol, &file->parsed.mapped) add_symbol(file, *symbol);
  add_qualified(file);
  VEC_SORT_BY(&file->names, CudaName, token);
}
