#include "model/name_owner.h"

#include "model/lookup.h"
#include "model/macro_lists.h"
#include "model/macro_scope.h"
#include "model/scopes.h"

typedef struct {
  TokenId name;
  Span scope;
  uint32_t outer; /* one more than the index of the local whose scope holds this one, or 0 */
} Local;

typedef struct SymbolInfo {
  VisibleVec declarations;
  VEC(Local) locals;   /* in order */
  Map shadowed_macros; /* what is_shadowed_in_macro() has found, by the macro's name */
} SymbolInfo;

static const Visible *declared_by(const SymbolInfo *info, TokenId name) {
  VEC_EACH (const Visible, seen, &info->declarations) {
    if (!seen->is_here) break;
    if (seen->declared->kind == DECLARED_IN_SCOPE && seen->declared->token == name) return seen;
  }
  return NULL;
}

/* One more than the index of the innermost of the first `count` locals that `use` can see. */
static uint32_t visible_local(const SymbolInfo *info, uint32_t count, TokenId use) {
  while (count && !span_has(info->locals.items[count - 1].scope, use))
    count = info->locals.items[count - 1].outer;
  return count;
}

static SymbolInfo *symbol_info(FileModel *file, TokenId name) {
  const Source *source = file->source;
  assert(name < source->token_count);
  uint32_t index = source->tokens[name].symbol;
  if (file->symbol_infos[index]) return file->symbol_infos[index];
  SymbolInfo *info = file->symbol_infos[index] = ARENA_NEW(file->arena, SymbolInfo);
  const Symbol *symbol = &source->symbols.items[index];
  info->declarations = lookup_declared(file, symbol->name);
  for (TokenId use = symbol->first_use; use; use = source->tokens[use].link) {
    if (!declares_local(source, use) || declared_by(info, use)) continue;
    uint32_t outer = visible_local(info, (uint32_t)info->locals.len, use);
    VEC_PUSH(file->arena, &info->locals, (Local){use, local_scope(source, use), outer});
  }
  return info;
}

TokenId local_declaration_of(FileModel *file, TokenId name) {
  if (is_member_access(file->source, name) || token_kind(file->source, name - 1) == TOK_SCOPE)
    return 0;
  const SymbolInfo *info = symbol_info(file, name);
  uint32_t low = 0, high = (uint32_t)info->locals.len;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (info->locals.items[middle].name <= name)
      low = middle + 1;
    else
      high = middle;
  }
  uint32_t visible = visible_local(info, low, name);
  return visible ? info->locals.items[visible - 1].name : 0;
}

bool is_declaration(FileModel *file, TokenId name) {
  return declared_by(symbol_info(file, name), name) || local_declaration_of(file, name) == name;
}

static bool is_renamed(const FileModel *file, TokenId name) {
  const Mapping *row = parsed_file_row(&file->parsed, name);
  return row && row_renames(row);
}

static bool row_is_namespace(const FileModel *file, TokenId name) {
  const Mapping *row = parsed_file_row(&file->parsed, name);
  return row && row->kind == MAPPING_NAMESPACE;
}

/* That of a member counts only in the class that has it. */
static bool has_using_declaration(const Source *source, TokenId name, bool is_member) {
  enum { MOST_USES = 256 };
  int seen = 0;
  EACH_USE (use, source, token_text(source, name)) {
    if (use > name || ++seen > MOST_USES) break;
    if (qualifier_of(source, use) &&
        token_keyword(source, qualified_start(source, use) - 1) == KW_USING &&
        (!is_member || (source->tokens[use].parent &&
                        span_has(span_inside(source, source->tokens[use].parent), name))))
      return true;
  }
  return false;
}

/* A project may overload one of CUDA's functions, and still call the original. */
static bool call_fits(FileModel *file, const Visible *seen, TokenId use) {
  const Declared *declared = seen->declared;
  Call call = call_at(file->arena, file->source, use);
  if (!call.open) return true;
  const Function *around = source_function_of(file->source, use);
  bool is_in_own_body = seen->is_here && around && around->name == declared->token;
  return !is_in_own_body && call.arguments.len >= declared->least_arguments &&
         call.arguments.len <= declared->most_arguments;
}

/*
 * At file scope, a name of CUDA's that is declared under an #if replaces the real one in some
 * other build: without a GPU, or with an old toolkit. Its uses are CUDA's, and it follows them.
 */
static bool owns_at_file_scope(FileModel *file, const Visible *seen, TokenId use) {
  const Source *source = file->source;
  const Declared *declared = seen->declared;
  if (declared->is_redeclaration) return false;
  if (declared->declares == DECLARES_NAMESPACE) return !is_renamed(file, use);
  /* `namespace cub = hipcub;` is the project's own way to build on AMD. */
  if (declared->declares == DECLARES_ALIAS && row_is_namespace(file, use) &&
      (str_starts_with(declared->value, STR("::hip")) || looks_like_hip(declared->value)))
    return true;
  /* A loader's pointer to the function replaces nothing. */
  const Mapping *row = parsed_file_row(&file->parsed, use);
  if (declared->declares == DECLARES_VARIABLE && row && row->kind == MAPPING_FUNCTION &&
      seen->is_here)
    return true;
  if (seen->is_conditional &&
      (is_renamed(file, use) || !seen->is_here ||
       !source_branch_within(source, source_branch_at(source, source->tokens[use].start),
                             source_branch_at(source, source->tokens[declared->token].start))))
    return false;
  if (seen->is_here && declared->token == use) return true;
  if (declared->declares == DECLARES_FUNCTION) return call_fits(file, seen, use);
  if (declared->declares != DECLARES_MACRO || !seen->is_here) return true;
  const Directive *macro = source_directive_of(source, declared->token);
  return !span_has(macro->body, use); /* a macro never expands to itself */
}

/* `#define cudaFree hipFree`, or a fallback for old toolkits: renamed, it would hide HIP's. */
static bool defines_shim(const FileModel *file, TokenId name) {
  const Source *source = file->source;
  const Directive *macro = source_directive_of(source, name);
  if (macro->branch && vendor_branch_of(&file->parsed, name)->is_for_amd) return true;
  for (TokenId at = macro->body.first; at < macro->body.end; at++)
    if (looks_like_hip(token_text(source, at))) return true;
  const Branch *branch = &source->branches.items[macro->branch];
  const Directive *test =
      &source->directives.items[source->branches.items[branch->first_branch].directive];
  return macro->branch && str_contains(span_text(source, test->operands), STR("_VER"));
}

static bool owns_qualified(FileModel *file, const SymbolInfo *info, TokenId name) {
  const Mapping *row = parsed_file_row(&file->parsed, name);
  bool is_borrowed = false;
  VEC_EACH (const Visible, seen, &info->declarations) {
    if (seen->declared->kind == DECLARED_IN_SCOPE &&
        (seen->declared->scope.len || seen->declared->is_member))
      return true;
    is_borrowed |= seen->declared->kind == DECLARED_BY_USING;
  }
  /* As in `cudaMemcpyKind::cudaMemcpyDefault`. */
  bool names_enumerator = row && row->kind == MAPPING_ENUMERATOR &&
                          qualifier_of(file->source, name) &&
                          !lookup_declared(file, token_text(file->source, name)).len;
  return !is_borrowed && !names_enumerator;
}

/* Finding out may read other files, and many rules ask. */
static bool is_shadowed_in_macro(FileModel *file, TokenId name) {
  const Source *source = file->source;
  SymbolInfo *info = symbol_info(file, name);
  const Directive *macro = source_directive_of(source, name);
  if (macro->kind != DIRECTIVE_DEFINE || !span_has(macro->body, name) ||
      is_member_access(source, name) || token_kind(source, name - 1) == TOK_SCOPE ||
      (!info->locals.len && !info->declarations.len && !token_is(source, name, "warpSize")))
    return false;
  Str key = token_text(source, macro->operands.first);
  const bool *known = map_get(&info->shadowed_macros, key);
  if (known) return *known;
  bool *found = ARENA_NEW(file->arena, bool);
  *found = shadowing_in_macro(file, name) != SHADOWED_NEVER;
  map_put(file->arena, &info->shadowed_macros, key, found);
  return *found;
}

bool is_own_name(FileModel *file, TokenId name) {
  const Source *source = file->source;
  if (file->compiler_says_own && file->compiler_says_own[name]) return true;
  if (is_macro_parameter(source, source_directive_of(source, name), name)) return true;
  const SymbolInfo *info = symbol_info(file, name);
  if (is_member_access(source, name) || qualifier_of(source, name))
    return owns_qualified(file, info, name);
  if (info->locals.len && local_declaration_of(file, name)) return true;
  if (token_in_directive(source, name) && parsed_file_row(&file->parsed, name) &&
      (is_in_own_list(&file->parsed, name) || is_shadowed_in_macro(file, name)))
    return true;

  bool is_global = token_kind(source, name - 1) == TOK_SCOPE;
  VEC_EACH (const Visible, seen, &info->declarations) {
    const Declared *declared = seen->declared;
    if (declared->kind != DECLARED_IN_SCOPE) continue;
    bool is_this = seen->is_here && declared->token == name;
    if (declared->scope.len == 0 && !declared->is_member) {
      if (is_this && declared->declares == DECLARES_MACRO && defines_shim(file, name)) return true;
      /* Renamed, a typedef or wrapper that gives AMD a CUDA name would redefine HIP's. */
      if (is_this && declared->declares != DECLARES_NAMESPACE &&
          vendor_branch_of(&file->parsed, name)->is_for_amd)
        return true;
      if (owns_at_file_scope(file, seen, name)) return true;
    } else if (is_this) {
      return true;
    } else if (!is_global && (is_in_scope(file, name, declared->scope) ||
                              (!declared->is_member && uses_namespace(file, declared->scope)) ||
                              has_using_declaration(source, name, declared->is_member))) {
      /* A method hides CUDA's function, whatever the arguments. */
      if (declared->declares != DECLARES_FUNCTION || declared->is_member ||
          call_fits(file, seen, name))
        return true;
    }
  }
  return false;
}

bool is_toolkit_name(FileModel *file, TokenId name) {
  const Source *source = file->source;
  return token_kind(source, name - 1) != TOK_PASTE && token_kind(source, name + 1) != TOK_PASTE &&
         !parsed_file_is_off_limits(&file->parsed, source->tokens[name].start) &&
         !is_own_name(file, name);
}

Str namespace_named(FileModel *file, TokenId name) {
  const Source *source = file->source;
  Str text = token_text(source, name), meaning = text;
  VisibleVec declarations = lookup_declared(file, text);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares == DECLARES_ALIAS && seen->declared->value.len)
      meaning = seen->declared->value;
  TokenId local = declarations.len ? 0 : local_declaration_of(file, name);
  if (local && token_keyword(source, local - 1) == KW_NAMESPACE)
    meaning = span_text(source, (Span){local + 2, postfix_end(source, local + 2)});
  return str_starts_with(meaning, STR("::")) ? str_skip(meaning, 2) : meaning;
}
