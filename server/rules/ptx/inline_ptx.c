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
    .summary = "An `asm` statement holds PTX, which only NVIDIA's assembler reads.",
    .explanation =
        "A syntax check often passes, and the build fails only at the assembler. The fix writes "
        "the\n"
        "instructions as C++ for AMD, and keeps the original for NVIDIA. It is a review fix where\n"
        "the meaning can differ, as with approximations, clocks and asynchronous copies. For "
        "matrix\n"
        "instructions, bulk copies, clusters and partial barriers the finding names the way "
        "forward.",
    .before = "#include <cuda_runtime.h>\n"
              "__device__ unsigned lane() {\n"
              "  unsigned id;\n"
              "  asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(id));\n"
              "  return id;\n"
              "}\n",
    .after = "#include <hip/hip_runtime.h>\n"
             "__device__ unsigned lane() {\n"
             "  unsigned id;\n"
             "#ifdef __HIP_PLATFORM_AMD__\n"
             "  id = hipls_lane_id();\n"
             "#else\n"
             "  asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(id));\n"
             "#endif\n"
             "  return id;\n"
             "}\n",
    .check = check,
};
