#include "rules/ptx/rewrite.h"
#include "rules/ptx/statement_group.h"

static Str first_instruction(const InlinePtx *ptx) {
  VEC_EACH (const PtxStatement, statement, &ptx->program)
    if (statement->kind == PTX_INSTRUCTION && !str_starts_with(statement->opcode, STR(".")))
      return statement->spelling;
  return STR("");
}

static Finding *report_statement(RuleContext *cx, const InlinePtx *ptx) {
  enum { LONGEST_NAME = 80 };
  Str problem = ptx->translation.problem;
  Str name = ptx->translation.culprit.len ? ptx->translation.culprit : first_instruction(ptx);
  if (name.len > LONGEST_NAME) name.len = LONGEST_NAME;
  Span tokens = {ptx->statement.tokens.first, ptx->statement.text.first + 1};
  Range range = span_range(cx->source, tokens);
  if (ptx->is_readable && ptx->program.len == 0 && !problem.len)
    return report(cx, SEVERITY_ERROR, range, "AMD does not have these register constraints");
  return report(cx, SEVERITY_ERROR, range, "Inline PTX%s%.*s%s does not assemble for AMD%s%.*s",
                name.len ? " (" : "", STR_ARG(name), name.len ? ")" : "", problem.len ? ". " : "",
                STR_ARG(problem));
}

static void report_run(RuleContext *cx, const StatementGroup *run) {
  Str title = STR("Translate it to C++ for AMD");
  uint32_t group = 0;
  for (const InlinePtx *ptx = run->first; ptx < run->end; ptx++) {
    const Translation *translation = &ptx->translation;
    Finding *finding = report_statement(cx, ptx);
    if (translation->problem.len) continue;
    Fix *fix = translation->check.len ? add_review_fix(cx, finding, title, translation->check)
                                      : add_safe_fix(cx, finding, title);
    rewrite_statement(cx, fix, &ptx->statement, translation);
    if (!run_binds(run, ptx)) continue;
    if (!group) {
      group = new_group(cx);
      StrVec shared = run_declarations(cx->arena, run);
      if (shared.len) rewrite_declare(cx, fix, ptx->body, &shared);
    }
    fix->group = group;
  }
}

static void check(RuleContext *cx) {
  RunVec runs = runs_find(cx);
  VEC_EACH (const StatementGroup, run, &runs) report_run(cx, run);
}

const Rule rule_inline_ptx = {
    .code = "inline-ptx",
    .check = check,
    .trigger_words = "asm",
};
