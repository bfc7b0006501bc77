#include "rules/conditionals/pass_overloads.h"

#include "model/directive_queries.h"

enum { MOST_INCLUDES = 256 }; /* keeps the search fast */

/* False unless the branch has only functions of that execution space. constexpr is for both. */
static bool list_functions(RuleContext *cx, uint32_t branch, unsigned space, Map *names) {
  const Source *source = cx->source;
  Span code = branch_code(source, branch);
  for (TokenId at = code.first; at < code.end; at++) {
    const Function *function = source_function_of(source, at);
    if (!function && token_kind(source, at) == TOK_SEMICOLON) continue;
    if (!function || function->tokens.first != at || function->tokens.end > code.end) return false;
    unsigned flags = function_flags(cx->file, function) & ~(unsigned)FUNCTION_TEMPLATE;
    if ((flags ? flags : FUNCTION_HOST) != space || qualifier_of(source, function->name) ||
        str_contains(span_text(source, (Span){at, function->name}), STR("constexpr")))
      return false;
    map_add(cx->arena, names, token_text(source, function->name));
    at = function->tokens.end - 1;
  }
  return !has_directives(source, branch);
}

/* The other pass may lack a header of the host's intrinsics, or what another #if declares. */
static bool is_self_contained(RuleContext *cx, uint32_t branch, const Map *own_names) {
  const Source *source = cx->source;
  Span code = branch_code(source, branch);
  for (TokenId id = code.first; id < code.end; id++) {
    if (token_keyword(source, id) == KW_ASM) return false;
    Str name = token_text(source, id);
    if (!token_is_identifier(source, id) || map_get(own_names, name)) continue;
    if (str_starts_with(name, STR("_m")) || str_starts_with(name, STR("__m"))) return false;
    VisibleVec declarations = lookup_declared(cx->file, name);
    if (declarations.len && declarations.items[0].declared->is_conditional &&
        !declarations.items[0].declared->is_member &&
        !macro_mentions(cx->file, name, "__device__ inline"))
      return false;
  }
  return true;
}

static bool includes_by_pass(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    uint32_t branch = include_directive(cx->file, i)->branch;
    if (i == MOST_INCLUDES || tests_arch(cx->source, branch) ||
        tests_arch(cx->source, cx->source->branches.items[branch].parent))
      return true;
  }
  return false;
}

static Str negation_of(RuleContext *cx, const Directive *test) {
  Str condition = span_text(cx->source, test->operands);
  if (!is_ifdef(cx->source, test)) return str_format(cx->arena, "!(%.*s)", STR_ARG(condition));
  return str_format(cx->arena, "%sdefined(%.*s)",
                    token_is(cx->source, test->keyword, "ifdef") ? "!" : "", STR_ARG(condition));
}

bool overload_by_execution_space(RuleContext *cx, PassBranches branches, Fix *fix) {
  const Source *source = cx->source;
  if (!branches.device || !branches.host) return false;
  const Branch *first = &source->branches.items[source->branches.items[branches.host].first_branch];
  const Directive *test = &source->directives.items[first->directive];
  const Directive *otherwise =
      &source->directives.items[source->branches.items[first->next_branch].directive];
  Map on_device = {0}, on_host = {0};
  if (otherwise->kind != DIRECTIVE_ELSE ||
      !list_functions(cx, branches.device, FUNCTION_DEVICE, &on_device) ||
      !list_functions(cx, branches.host, FUNCTION_HOST, &on_host))
    return false;
  bool has_both_versions = false;
  VEC_EACH (const MapEntry, name, &on_device)
    has_both_versions |= map_get(&on_host, name->key) != NULL;
  if (!has_both_versions || !is_self_contained(cx, branches.device, &on_device) ||
      !is_self_contained(cx, branches.host, &on_host) || includes_by_pass(cx))
    return false;

  bool is_conjunction = str_contains(span_text(source, test->operands), STR("&&"));
  fix_wrap_test(cx->arena, fix, source, test->operands,
                is_conjunction ? STR("($0) || defined(__HIPCC__)")
                               : STR("$0 || defined(__HIPCC__)"));
  fix_replace(
      cx->arena, fix, token_range(source, otherwise->keyword),
      str_format(cx->arena, "endif\n#if %s || defined(__HIPCC__)", negation_of(cx, test).ptr));
  return true;
}
