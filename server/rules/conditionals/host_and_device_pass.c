#include "rules/conditionals/host_and_device_pass.h"

#include "model/directive_queries.h"

enum { MOST_DECLARATIONS = 64 }; /* of one name; more are not looked through */

bool is_between_declarations(const Source *source, uint32_t first_branch) {
  TokenId first = branch_code(source, first_branch).first;
  const Function *function = source_function_of(source, first);
  return !function || function->tokens.first == first;
}

/* False if the branch has any other code. */
static bool list_device_functions(Arena *arena, const Source *source, uint32_t branch,
                                  StrVec *names) {
  Span code = branch_code(source, branch);
  for (TokenId at = code.first; at < code.end; at++) {
    const Function *function = source_function_of(source, at);
    if (!function && token_kind(source, at) == TOK_SEMICOLON) continue;
    if (!function || !runs_only_on_device(function->flags) || function->tokens.end > code.end)
      return false;
    if (names) VEC_PUSH(arena, names, token_text(source, function->name));
    at = function->tokens.end - 1;
  }
  return true;
}

static bool changes_names(const Directive *directive) {
  return directive->kind == DIRECTIVE_INCLUDE || directive->kind == DIRECTIVE_DEFINE ||
         directive->kind == DIRECTIVE_UNDEF;
}

bool host_can_leave(const Source *source, uint32_t branch) {
  Directives all = directives_in(source, branch);
  for (const Directive *directive = all.first; directive < all.end; directive++)
    if (changes_names(directive)) return false;
  return list_device_functions(NULL, source, branch, NULL);
}

static bool is_only_for_device(RuleContext *cx, const Directive *define, uint32_t branch) {
  const Source *source = cx->source;
  Str name = defined_name(source, define);
  if (lookup_declared(cx->file, name).len > 1) return false;
  bool is_used = false;
  EACH_USE (use, source, name) {
    if (use == define->operands.first) continue;
    const Directive *directive = source_directive_of(source, use);
    Range branch_range = source->branches.items[branch].range;
    uint32_t start = source->tokens[use].start;
    bool is_in_branch = branch_range.start <= start && start < branch_range.end;
    if (!is_in_branch && (directive || !runs_only_on_device(flags_around(cx->file, use))))
      return false;
    is_used = true;
  }
  return is_used || define->parameters;
}

/* Another #if may give the host pass its own version of what `name` declares. */
static bool has_other_version(RuleContext *cx, TokenId name, uint32_t branch) {
  const Source *source = cx->source;
  const Branch *branches = source->branches.items;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, name));
  if (declarations.len > MOST_DECLARATIONS) return true;
  bool is_declared = false, has_other = false;
  VEC_EACH (const Visible, seen, &declarations) {
    uint32_t other =
        seen->is_here ? source_branch_at(source, source->tokens[seen->declared->token].start) : 0;
    is_declared |= seen->is_here && seen->declared->token == name;
    has_other |= seen->is_conditional && !seen->declared->is_member &&
                 branches[other].first_branch != branches[branch].first_branch;
  }
  return is_declared && has_other;
}

static bool includes_own_header(const Source *source, const Directive *directive) {
  return directive->kind == DIRECTIVE_INCLUDE &&
         !str_starts_with(token_text(source, directive->operands.first), STR("<"));
}

bool host_can_enter(RuleContext *cx, uint32_t branch) {
  Span code = branch_code(cx->source, branch);
  TokenKind last = span_is_empty(code) ? TOK_SEMICOLON : token_kind(cx->source, code.end - 1);
  if (last != TOK_SEMICOLON && last != TOK_RBRACE) return false;
  for (TokenId id = code.first; id < code.end; id++)
    if (token_is_identifier(cx->source, id) && has_other_version(cx, id, branch)) return false;
  Directives all = directives_in(cx->source, branch);
  for (const Directive *directive = all.first; directive < all.end; directive++)
    if (directive->kind == DIRECTIVE_UNDEF || includes_own_header(cx->source, directive) ||
        (directive->kind == DIRECTIVE_DEFINE && !is_only_for_device(cx, directive, branch)))
      return false;
  return true;
}

static bool span_names(const Source *source, Span span, TokenId name) {
  for (TokenId id = span.first; id < span.end; id++)
    if (token_kind(source, id) == TOK_NAME &&
        source->tokens[id].symbol == source->tokens[name].symbol)
      return true;
  return false;
}

/* As a rotation or a byte swap is: it reads all its parameters, and changes nothing. */
static bool is_bit_arithmetic(RuleContext *cx, const Directive *define) {
  enum { LONGEST = 512 };
  const Source *source = cx->source;
  if (!define->parameters || define->body.end - define->parameters > LONGEST) return false;
  Span parameters = span_inside(source, define->parameters);
  for (TokenId id = parameters.first; id < parameters.end; id += 2)
    if (!span_names(source, define->body, id)) return false;
  bool works_on_bits = false;
  for (TokenId id = define->body.first; id < define->body.end; id++) {
    TokenKind kind = token_kind(source, id);
    Str text = token_text(source, id);
    if (kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN || kind == TOK_STEP ||
        (token_is_identifier(source, id) && !span_names(source, parameters, id) &&
         !str_ends_with(text, STR("_t")) && !is_all_capitals(text)))
      return false;
    works_on_bits |= kind == TOK_SHL || kind == TOK_SHR || kind == TOK_CARET || kind == TOK_PIPE;
  }
  return works_on_bits;
}

/* False if the branch holds more than macros and device functions. */
static bool list_definitions(RuleContext *cx, uint32_t branch, StrVec *names) {
  Directives all = directives_in(cx->source, branch);
  for (const Directive *directive = all.first; directive < all.end; directive++)
    if (directive->kind == DIRECTIVE_DEFINE)
      VEC_PUSH(cx->arena, names, defined_name(cx->source, directive));
    else if (changes_names(directive))
      return false;
  return list_device_functions(cx->arena, cx->source, branch, names);
}

bool has_portable_versions(RuleContext *cx, uint32_t fallback, bool is_for_gpus_too) {
  const Source *source = cx->source;
  if (!span_is_empty(branch_code(source, fallback))) return false;
  Map portable = {0};
  Directives all = directives_in(source, fallback);
  for (const Directive *directive = all.first; directive < all.end; directive++) {
    if (directive->kind != DIRECTIVE_DEFINE) return false;
    if (is_bit_arithmetic(cx, directive))
      map_add(cx->arena, &portable, defined_name(source, directive));
    else if (!is_for_gpus_too)
      return false;
  }

  StrVec names = {0};
  const Branch *branches = source->branches.items;
  for (uint32_t branch = branches[fallback].first_branch; branch;
       branch = branches[branch].next_branch)
    if (branch != fallback && (portable.len == 0 || !list_definitions(cx, branch, &names)))
      return false;
  VEC_EACH (const Str, name, &names)
    if (!map_get(&portable, *name)) return false;
  return names.len > 0;
}

void device_pass_add(RuleContext *cx, DevicePass *self, uint32_t branch) {
  if (!self->has_branch) self->has_branch = ARENA_ARRAY(cx->arena, bool, cx->source->branches.len);
  self->has_branch[branch] = true;
  Directives all = directives_in(cx->source, branch);
  for (const Directive *directive = all.first; directive < all.end; directive++)
    self->has_include |= directive->kind == DIRECTIVE_INCLUDE;
}

static bool is_only_in_device_pass(RuleContext *cx, const DevicePass *self, Str name) {
  const Source *source = cx->source;
  VisibleVec declarations = lookup_declared(cx->file, name);
  if (declarations.len > MOST_DECLARATIONS) return false;
  VEC_EACH (const Visible, seen, &declarations) {
    if (!seen->is_here) return false;
    uint32_t branch = source_branch_at(source, source->tokens[seen->declared->token].start);
    while (branch && !self->has_branch[branch]) branch = source->branches.items[branch].parent;
    if (!branch) return false;
  }
  return declarations.len > 0;
}

bool depends_on_device_pass(RuleContext *cx, const DevicePass *self, uint32_t branch) {
  Span code = branch_code(cx->source, branch);
  for (TokenId id = code.first; self->has_branch && id < code.end; id++)
    if (token_is_identifier(cx->source, id) &&
        (self->has_include || is_only_in_device_pass(cx, self, token_text(cx->source, id))))
      return true;
  return false;
}

bool has_directives(const Source *source, uint32_t branch) {
  Directives all = branch ? directives_in(source, branch) : (Directives){0};
  return all.first != all.end;
}
