#include "rules/conditionals/lost_work.h"

#include "model/directive_queries.h"
#include "rules/conditionals/host_and_device_pass.h"

/* `out[i] = …`, `*p += …` or `p->x++`, but no plain variable and no declaration. */
static bool is_store(const Source *source, TokenId operation) {
  Span target = operand_before(source, operation);
  if (span_is_empty(target)) return false;
  bool is_dereferenced = is_preceded_by(source, target.first, TOK_STAR) &&
                         token_kind(source, target.first - 2) != TOK_NAME;
  if (token_kind(source, target.first - 1) == TOK_NAME &&
      !follows_word(source, target.first, "else"))
    return false;
  return is_dereferenced || !sole_identifier(source, target);
}

/* A call that is a statement of its own, or an atomic function. */
static bool is_effective_call(const Source *source, TokenId name) {
  if (!token_is_identifier(source, name) || !call_open(source, name)) return false;
  Str text = token_text(source, name);
  if (str_in(text, "__syncthreads __syncwarp sync assert printf") ||
      str_contains(text, STR("UNUSED")))
    return false;
  return str_starts_with(text, STR("atomic")) ||
         statement_start(source, name) == postfix_start(source, name + 1);
}

static bool has_effect(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id);
  if (kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN || kind == TOK_STEP)
    return is_store(source, id);
  if (token_keyword(source, id) == KW_RETURN) return !is_followed_by(source, id, TOK_SEMICOLON);
  return token_keyword(source, id) == KW_ASM || is_effective_call(source, id);
}

bool does_all_the_work(const Source *source, uint32_t first_branch) {
  enum { MOST_OTHER_TOKENS = 1024 };
  TokenId first = branch_code(source, first_branch).first;
  const Function *function = source_function_of(source, first);
  if (!function || !function->body || function->body >= first) return false;
  uint32_t around = source->branches.items[first_branch].parent;
  Span body = span_inside(source, function->body);
  size_t seen = 0;
  for (TokenId id = body.first; id < body.end;) {
    uint32_t branch = source_branch_at(source, source->tokens[id].start);
    bool is_aside =
        !source_branch_within(source, around, branch) &&
        (source->branches.items[branch].first_branch == first_branch ||
         source_branch_within(source, branch, first_branch) || tests_arch(source, branch));
    if (++seen > MOST_OTHER_TOKENS || (!is_aside && has_effect(source, id))) return false;
    id = is_aside ? branch_code(source, branch).end : id + 1;
  }
  return true;
}

/* The directive after `at`, or the #endif of the #if that `at` is. */
static const Directive *next_outside(const Source *source, const Directive *at) {
  if (at->kind < DIRECTIVE_IF || at->kind == DIRECTIVE_ENDIF) return at + 1;
  return directives_in(source, at->branch).end;
}

/* Those of inner branches are left to the inner #if. */
#define EACH_OWN_DIRECTIVE(each, source, branch)                                                   \
  for (const Directive *(each) = directives_in(source, branch).first,                              \
                       *end = directives_in(source, branch).end;                                   \
       (each) < end; (each) = next_outside(source, each))

bool enables_all_the_work(const Source *source, uint32_t branch) {
  enum { MOST_TESTS = 64 };
  size_t tests = 0;
  EACH_OWN_DIRECTIVE (define, source, branch) {
    if (define->kind != DIRECTIVE_DEFINE) continue;
    EACH_USE (use, source, defined_name(source, define)) {
      const Directive *test = source_directive_of(source, use);
      if (++tests > MOST_TESTS) break;
      if (test && test->kind == DIRECTIVE_IF && !token_is(source, test->keyword, "ifndef") &&
          !source->branches.items[test->branch].next_branch &&
          does_all_the_work(source, test->branch))
        return true;
    }
  }
  return does_all_the_work(source, source->branches.items[branch].first_branch);
}

static bool lies_in(const Source *source, TokenId id, uint32_t branch) {
  return branch && range_contains(source->branches.items[branch].range, token_range(source, id));
}

static bool lies_in_chain(const Source *source, TokenId id, uint32_t any_branch) {
  const Branch *branches = source->branches.items;
  uint32_t first = branches[any_branch].first_branch;
  uint32_t branch = source_branch_at(source, source->tokens[id].start);
  while (branch && branches[branch].first_branch != first) branch = branches[branch].parent;
  return branch != 0;
}

/* A header serves files that are not at hand. There, only a switch for #if counts as optional. */
static bool is_needed(RuleContext *cx, const Declared *declared, Str name, uint32_t branch) {
  enum { MOST_USES = 64 };
  const Source *source = cx->source;
  size_t uses = 0;
  EACH_USE (use, source, name) {
    const Directive *directive = source_directive_of(source, use);
    if ((!directive || span_has(directive->body, use)) && !lies_in_chain(source, use, branch))
      return true;
    if (++uses == MOST_USES) break;
  }
  bool is_switch = declared->declares == DECLARES_MACRO && !declared->parameters.len &&
                   (declared->value.len == 0 || str_in(declared->value, "0 1"));
  return cx->file->kind >= FILE_DEVICE_HEADER && !is_switch;
}

static bool is_only_declared_here(RuleContext *cx, TokenId name, uint32_t branch,
                                  uint32_t instead) {
  enum { MOST_DECLARATIONS = 64 };
  const Source *source = cx->source;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, name));
  if (declarations.len > MOST_DECLARATIONS || parsed_file_row(&cx->file->parsed, name))
    return false;
  const Declared *here = NULL;
  VEC_EACH (const Visible, seen, &declarations) {
    TokenId token = seen->declared->token;
    if (!seen->is_here || lies_in(source, token, instead) || !lies_in_chain(source, token, branch))
      return false;
    if (token == name) here = seen->declared;
  }
  return here && is_needed(cx, here, token_text(source, name), branch);
}

bool declares_needed_name(RuleContext *cx, uint32_t branch, uint32_t instead) {
  const Source *source = cx->source;
  EACH_OWN_DIRECTIVE (define, source, branch)
    if (define->kind == DIRECTIVE_DEFINE &&
        is_only_declared_here(cx, define->operands.first, branch, instead))
      return true;
  Span code = branch_code(source, branch);
  if (!is_between_declarations(source, source->branches.items[branch].first_branch)) return false;
  for (TokenId id = code.first; id < code.end;) {
    uint32_t inner = source_branch_at(source, source->tokens[id].start);
    if (inner == branch && token_is_identifier(source, id) &&
        is_only_declared_here(cx, id, branch, instead))
      return true;
    id = inner == branch ? id + 1 : branch_code(source, inner).end;
  }
  return false;
}
