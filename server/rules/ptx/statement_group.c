#include "rules/ptx/statement_group.h"

typedef VEC(InlinePtx) InlinePtxVec;

static int compare_positions(const void *a, const void *b) {
  return compare_sizes(((const InlinePtx *)a)->statement.tokens.first,
                       ((const InlinePtx *)b)->statement.tokens.first);
}

static InlinePtxVec find_statements(RuleContext *cx, bool in_gpu_file) {
  static const Str KEYWORDS[] = {STR_INIT("asm"), STR_INIT("__asm"), STR_INIT("__asm__")};
  InlinePtxVec statements = {0};
  InlinePtx ptx;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    EACH_USE (keyword, cx->source, KEYWORDS[i])
      if (inline_ptx_at(cx, keyword, in_gpu_file, &ptx)) VEC_PUSH(cx->arena, &statements, ptx);
  VEC_SORT(&statements, compare_positions);
  return statements;
}

static bool uses_carry(const InlinePtx *ptx) {
  return ptx->translation.reads_carry || ptx->translation.writes_carry;
}

bool shares_with_group(const StatementGroup *group, const InlinePtx *ptx) {
  return group->shares_state && (uses_carry(ptx) || ptx->translation.uses_scope);
}

/* Whether a function or macro that may touch the carry is called among `tokens`. */
static bool calls_project(RuleContext *cx, Span tokens) {
  const Source *source = cx->source;
  for (TokenId at = tokens.first; at < tokens.end; at++) {
    if (!token_is_identifier(source, at) || !is_followed_by(source, at, TOK_LPAREN)) continue;
    if (is_member_access(source, at) || lookup_declared(cx->file, token_text(source, at)).len)
      return true;
  }
  return false;
}

/* Whether a carry may come from another function or macro, or be meant for one. */
static bool carry_crosses(RuleContext *cx, const StatementGroup *group) {
  const InlinePtx *last = NULL;
  for (const InlinePtx *ptx = group->first; ptx < group->end; ptx++) {
    if (!uses_carry(ptx)) continue;
    bool takes = ptx->translation.takes_carry, is_left = last && last->translation.leaves_carry;
    if (takes != is_left && !(takes && last)) return true;
    if (takes && calls_project(cx, (Span){last->statement.tokens.end, ptx->statement.tokens.first}))
      return true;
    last = ptx;
  }
  return last && last->translation.leaves_carry;
}

/* The optimiser passes the flag in a register where it inlines, and drops it if nothing reads it.
 */
static void move_carry_to_memory(RuleContext *cx, Translation *translation) {
  VEC_EACH (Str, line, &translation->lines)
    *line = str_replace_all(cx->arena, *line, STR(PTX_CARRY), STR("hipls_carry_flag()"));
  VEC_PUSH(cx->arena, &translation->supports, STR("ptx_carry_flag"));
}

static void refuse_sharing(const StatementGroup *group, const char *why) {
  for (InlinePtx *ptx = group->first; ptx < group->end; ptx++)
    if ((shares_with_group(group, ptx) || ptx->translation.uses_scope) &&
        !ptx->translation.problem.len)
      ptx->translation.problem = str_from(why);
}

/* Each statement was translated alone. If one depends on another, all are translated together. */
static void share_state(RuleContext *cx, StatementGroup *group) {
  bool shares = group->keeps_carry_in_memory, has_failed = false, uses_scope = false;
  for (const InlinePtx *ptx = group->first; ptx < group->end; ptx++)
    shares |= ptx->translation.takes_carry || ptx->translation.uses_scope ||
              ptx->translation.lacks_register;
  if (!shares) return;
  group->shares_state = true;
  for (InlinePtx *ptx = group->first; ptx < group->end; ptx++) {
    inline_ptx_translate(cx, ptx, &group->scope, true);
    if (group->keeps_carry_in_memory && uses_carry(ptx))
      move_carry_to_memory(cx, &ptx->translation);
    has_failed |= shares_with_group(group, ptx) && ptx->translation.problem.len;
    uses_scope |= ptx->translation.uses_scope;
  }
  if (group->scope.depth || (uses_scope && !group->first->body))
    refuse_sharing(group,
                   "Its braces or registers reach beyond this function or macro. Write it in C++");
  else if (has_failed)
    refuse_sharing(group, "It shares a carry or a register with a statement that has no "
                          "translation. Write both in C++");
}

StatementGroupVec statement_groups_find(RuleContext *cx) {
  bool in_gpu_file = is_gpu_code(cx);
  InlinePtxVec statements = find_statements(cx, in_gpu_file);
  /* PTX may be the only sign that a file is for the GPU. */
  if (statements.len && !in_gpu_file) statements = find_statements(cx, true);
  StatementGroupVec groups = {0};
  VEC_EACH (InlinePtx, ptx, &statements) {
    inline_ptx_translate(cx, ptx, &(PtxScope){0}, false);
    if (groups.len && ptx->body && ptx->body == ptx[-1].body)
      VEC_LAST(&groups)->end++;
    else
      VEC_PUSH(cx->arena, &groups, (StatementGroup){ptx, ptx + 1});
  }
  VEC_EACH (StatementGroup, group, &groups) {
    group->keeps_carry_in_memory = carry_crosses(cx, group);
    share_state(cx, group);
  }
  return groups;
}

StrVec group_declarations(Arena *arena, const StatementGroup *group) {
  StrVec lines = {0};
  bool has_carry = false;
  for (const InlinePtx *ptx = group->first; ptx < group->end; ptx++) has_carry |= uses_carry(ptx);
  if (has_carry && !group->keeps_carry_in_memory)
    VEC_PUSH(arena, &lines, STR("unsigned " PTX_CARRY " = 0"));
  VEC_EACH (const PtxRegister, shared, &group->scope.outliving)
    VEC_PUSH(arena, &lines, str_format(arena, "%s %s = 0", shared->type->cxx, shared->local.ptr));
  return lines;
}
