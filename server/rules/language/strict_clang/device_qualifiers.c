#include "rules/language/strict_clang/checks.h"

static const char *qualifiers(unsigned flags) {
  return flags & FUNCTION_HOST ? "__host__ __device__ " : "__device__ ";
}

/* Where qualifiers would go; 0 if a macro there may say them. */
static TokenId place_of_qualifiers(const Source *source, const Function *function) {
  TokenId first = function->tokens.first;
  while (token_keyword(source, first) == KW_TEMPLATE && template_skip(source, first + 1))
    first = template_skip(source, first + 1);
  for (TokenId at = first; at < function->name; at++)
    if (token_is_identifier(source, at) && is_all_capitals(token_text(source, at)) &&
        token_text(source, at).len > 2)
      return 0;
  return first;
}

static void report_qualifiers(RuleContext *cx, const Function *lacking, unsigned flags) {
  const Source *source = cx->source;
  TokenId first = place_of_qualifiers(source, lacking);
  if (!first) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(source, lacking->name),
             lacking->body ? "Clang wants a definition to repeat the %sof its declaration"
                           : "Clang wants a declaration to have the %sof its definition",
             qualifiers(flags));
  fix_insert(cx->arena, add_safe_fix(cx, finding, STR("Repeat the qualifiers")),
             source->tokens[first].start, str_from(qualifiers(flags)));
}

/* Of a method that is defined outside its class. */
static Str class_of(const Source *source, const Function *definition) {
  TokenId qualifier = qualifier_of(source, definition->name);
  TokenId less = template_start(source, qualifier);
  return token_text(source, less ? less - 1 : qualifier);
}

/* To the letter, from `name` to its `;`. */
static bool declares_method(const Source *source, TokenId name, const Function *definition) {
  const Scope *scope = &source->scopes.items[source_scope_of(source, name)];
  if (scope->kind != SCOPE_RECORD || !str_eq(scope->name, class_of(source, definition)))
    return false;
  TokenId other = definition->name;
  for (; token_kind(source, name) != TOK_SEMICOLON; name++, other++)
    if (other == definition->body || !str_eq(token_text(source, name), token_text(source, other)))
      return false;
  return other == definition->body || token_kind(source, other) == TOK_COLON;
}

/* A constructor with no qualifier looks like a call, so the parser lists no function for it. */
static Function declaration_at(const Source *source, TokenId name) {
  const Function *function = source_function_of(source, name);
  if (function) return function->name == name ? *function : (Function){0};
  TokenId first = name - token_is(source, name - 1, "explicit");
  return str_in(token_text(source, first - 1), "; : { }") ? (Function){{first, name}, name}
                                                          : (Function){0};
}

/* nvcc adds the __device__ of a method's definition to a declaration that lacks it. */
static void check_declaration(RuleContext *cx, const Function *definition) {
  enum { MOST_USES = 64 };
  const Source *source = cx->source;
  Function lacking = {0};
  int seen = 0;
  EACH_USE (use, source, token_text(source, definition->name)) {
    if (use >= definition->name) break;
    if (++seen > MOST_USES) return;
    if (!declares_method(source, use, definition)) continue;
    Function declaration = declaration_at(source, use);
    if (!declaration.name) continue;
    if (lacking.name || function_flags(cx->file, &declaration) & ~(unsigned)FUNCTION_TEMPLATE)
      return;
    lacking = declaration;
  }
  if (lacking.name &&
      source_branch_within(source, source_branch_at(source, source->tokens[lacking.name].start),
                           source_branch_at(source, source->tokens[definition->name].start)))
    report_qualifiers(cx, &lacking, definition->flags);
}

/* A definition that leaves out the __device__ of its declaration is another function to Clang. */
static void check_definition(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  if (function_flags(cx->file, function) & ~(unsigned)FUNCTION_TEMPLATE) return;
  Str scope = class_of(source, function);
  unsigned flags = 0;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, function->name));
  VEC_EACH (const Visible, seen, &declarations) {
    if (!seen->declared->is_member || !str_eq(seen->declared->scope, scope) ||
        (seen->is_here && seen->declared->token == function->name))
      continue;
    unsigned declared = seen->declared->function_flags & (FUNCTION_DEVICE | FUNCTION_HOST);
    if (!(declared & FUNCTION_DEVICE) || (flags && flags != declared)) return;
    flags = declared;
  }
  if (flags) report_qualifiers(cx, function, flags);
}

void check_qualifiers(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Function, function, &source->functions) {
    if (!function->body || !qualifier_of(source, function->name) ||
        function->scope != source_scope_of(source, function->tokens.first))
      continue;
    if (function->flags & FUNCTION_DEVICE)
      check_declaration(cx, function);
    else
      check_definition(cx, function);
  }
}
