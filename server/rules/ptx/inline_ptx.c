#include "rules/ptx/rewrite.h"
#include "rules/ptx/statement_group.h"

static Str first_instruction(const InlinePtx *site) {
  VEC_EACH (const PtxStatement, statement, &site->program)
    if (statement->kind == PTX_INSTRUCTION && !str_starts_with(statement->opcode, STR(".")))
      return statement->spelling;
  return STR("");
}

static Finding *report_site(RuleContext *cx, const InlinePtx *site) {
  enum { LONGEST_NAME = 80 };
  Str problem = site->translation.problem;
  Str name = site->translation.culprit.len ? site->translation.culprit : first_instruction(site);
  if (name.len > LONGEST_NAME) name.len = LONGEST_NAME;
  Span tokens = {site->statement.tokens.first, site->statement.text.first + 1};
  Range range = span_range(cx->source, tokens);
  if (site->is_readable && site->program.len == 0 && !problem.len)
    return report(cx, SEVERITY_ERROR, range, "AMD does not have these register constraints");
  return report(cx, SEVERITY_ERROR, range, "Inline PTX%s%.*s%s does not assemble for AMD%s%.*s",
                name.len ? " (" : "", STR_ARG(name), name.len ? ")" : "", problem.len ? ". " : "",
                STR_ARG(problem));
}

static void report_run(RuleContext *cx, const Run *run) {
  Str title = STR("Translate it to C++ for AMD");
  uint32_t group = 0;
  for (const InlinePtx *site = run->first; site < run->end; site++) {
    const Translation *translation = &site->translation;
    Finding *finding = report_site(cx, site);
    if (translation->problem.len) continue;
    Fix *fix = translation->check.len ? add_review_fix(cx, finding, title, translation->check)
                                      : add_safe_fix(cx, finding, title);
    rewrite_statement(cx, fix, &site->statement, translation);
    if (!run_binds(run, site)) continue;
    if (!group) {
      group = new_group(cx);
      StrVec shared = run_declarations(cx->arena, run);
      if (shared.len) rewrite_declare(cx, fix, site->body, &shared);
    }
    fix->group = group;
  }
}

static void check(RuleContext *cx) {
  RunVec runs = runs_find(cx);
  VEC_EACH (const Run, run, &runs) report_run(cx, run);
}

const Rule rule_inline_ptx = {
    .code = "inline-ptx",
    .check = check,
};
