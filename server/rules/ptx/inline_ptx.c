#include "rules/device_library/product_paths.h"
#include "rules/ptx/rewrite.h"
#include "rules/ptx/statement_group.h"

static Str first_instruction(const InlinePtx *ptx) {
  VEC_EACH (const PtxStatement, statement, &ptx->program)
    if (statement->kind == PTX_INSTRUCTION && !str_starts_with(statement->opcode, STR(".")))
      return statement->mnemonic;
  return STR("");
}

static Finding *report_statement(RuleContext *cx, const InlinePtx *ptx) {
  enum { LONGEST_NAME = 80 };
  Str problem = ptx->translation.problem;
  Str name = ptx->translation.failed_instruction.len ? ptx->translation.failed_instruction
                                                     : first_instruction(ptx);
  if (name.len > LONGEST_NAME) name.len = LONGEST_NAME;
  Span tokens = {ptx->statement.tokens.first, ptx->statement.text.first + 1};
  Range range = span_range(cx->source, tokens);
  if (ptx->is_readable && ptx->program.len == 0 && !problem.len)
    return report(cx, SEVERITY_ERROR, range,
                  "These register constraints exist only in PTX. Use the constraint \"v\" on AMD");
  Str advice = problem.len ? problem : STR("Translate it to C++");
  if (!problem.len && ptx->translation.multiplies_matrices)
    advice = str_format(cx->arena, "Translate it to C++. %s",
                        describe_product_paths(cx, ptx->translation.has_matrix_core_form).ptr);
  return report(cx, SEVERITY_ERROR, range, "Inline PTX%s%.*s%s does not assemble for AMD. %.*s",
                name.len ? " (" : "", STR_ARG(name), name.len ? ")" : "", STR_ARG(advice));
}

static void report_group(RuleContext *cx, const StatementGroup *group) {
  Str title = STR("Translate the PTX to C++ for AMD");
  uint32_t fix_group = 0;
  for (const InlinePtx *ptx = group->first; ptx < group->end; ptx++) {
    const Translation *translation = &ptx->translation;
    Finding *finding = report_statement(cx, ptx);
    if (translation->problem.len) continue;
    Fix *fix = translation->check.len ? add_review_fix(cx, finding, title, translation->check)
                                      : add_safe_fix(cx, finding, title);
    rewrite_statement(cx, fix, &ptx->statement, translation);
    if (!shares_with_group(group, ptx)) continue;
    if (!fix_group) {
      fix_group = new_group(cx);
      StrVec shared = group_declarations(cx->arena, group);
      if (shared.len) rewrite_declare(cx, fix, ptx->body, &shared);
    }
    fix->group = fix_group;
  }
}

static void check(RuleContext *cx) {
  StatementGroupVec groups = statement_groups_find(cx);
  VEC_EACH (const StatementGroup, group, &groups) report_group(cx, group);
}

const Rule rule_inline_ptx = {
    .code = "inline-ptx",
    .check = check,
    .trigger_words = "asm",
};
