#include "engine/ptx/rewrite.h"
#include "engine/ptx/site.h"

typedef VEC(Site) SiteVec;

/* The statements of one function or macro, which may hand on a carry or a register. */
typedef struct {
  Site *first, *end;
  PtxScope scope;
  bool shares_state;
} Run;

typedef VEC(Run) RunVec;

static int compare_sites(const void *a, const void *b) {
  return compare_sizes(((const Site *)a)->statement.tokens.first,
                       ((const Site *)b)->statement.tokens.first);
}

static SiteVec find_sites(Context *cx) {
  static const Str KEYWORDS[] = {STR_INIT("asm"), STR_INIT("__asm"), STR_INIT("__asm__")};
  SiteVec sites = {0};
  Site site;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    EACH_USE (keyword, cx->source, KEYWORDS[i])
      if (site_at(cx, keyword, &site)) VEC_PUSH(cx->arena, &sites, site);
  VEC_SORT(&sites, compare_sites);
  return sites;
}

static bool uses_state(const Translation *translation) {
  return translation->reads_carry || translation->writes_carry || translation->uses_scope;
}

/* Each statement is first tried alone; one that does not stand alone makes them all share. */
static void translate_run(Context *cx, Run *run) {
  bool may_share = false;
  for (Site *site = run->first; site < run->end; site++) {
    site_translate(cx, site, &(PtxScope){0}, false);
    const Translation *alone = &site->translation;
    may_share |= alone->takes_carry || alone->uses_scope || alone->lacks_register;
  }
  run->shares_state = may_share && run->first->body;
  for (Site *site = run->first; site < run->end && run->shares_state; site++)
    site_translate(cx, site, &run->scope, true);
}

static bool takes_outer_carry(const Run *run) {
  for (const Site *site = run->first; site < run->end; site++)
    if (site->translation.reads_carry || site->translation.writes_carry)
      return site->translation.takes_carry;
  return false;
}

/* A last carry is idle in a chain of additions, but is the whole point of a lone `add.cc`. */
static bool leaves_carry(const Run *run, bool file_takes_carry) {
  bool leaves = false, reads = false;
  for (const Site *site = run->first; site < run->end; site++) {
    reads |= site->translation.reads_carry;
    if (site->translation.reads_carry || site->translation.writes_carry)
      leaves = site->translation.leaves_carry;
  }
  return leaves && (file_takes_carry || !reads);
}

/* Why the statements that share state cannot be ported; empty if they can. */
static Str shared_problem(const Run *run, bool file_takes_carry) {
  if (takes_outer_carry(run) || leaves_carry(run, file_takes_carry))
    return STR("Its carry flag passes between functions or macros, and AMD has no such flag: pass "
               "the carry as a variable, as __builtin_addc does");
  for (const Site *site = run->first; site < run->end; site++) {
    const Translation *translation = &site->translation;
    if (translation->uses_scope && (run->scope.depth || !run->shares_state))
      return STR("Its braces or registers reach beyond this function or macro: write it in C++");
    if (run->shares_state && uses_state(translation) && translation->problem.len)
      return STR("It shares a carry or a register with a statement that has no translation");
  }
  return STR("");
}

static Str first_instruction(const Site *site) {
  VEC_EACH (const PtxStatement, statement, &site->program)
    if (statement->kind == PTX_INSTRUCTION && !str_starts_with(statement->opcode, STR(".")))
      return statement->spelling;
  return STR("");
}

static Finding *report_site(Context *cx, const Site *site, Str problem) {
  enum { LONGEST_NAME = 80 };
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

static void declare_shared(Context *cx, Fix *fix, const Run *run) {
  StrVec lines = {0};
  bool has_carry = false;
  for (const Site *site = run->first; site < run->end; site++)
    has_carry |= site->translation.writes_carry;
  if (has_carry) VEC_PUSH(cx->arena, &lines, STR("unsigned " PTX_CARRY " = 0"));
  VEC_EACH (const PtxRegister, shared, &run->scope.outliving)
    VEC_PUSH(cx->arena, &lines,
             str_format(cx->arena, "%s %s = 0", shared->type->cxx, shared->local.ptr));
  if (lines.len) rewrite_declare(cx, fix, run->first->body, &lines);
}

static void report_run(Context *cx, const Run *run, bool file_takes_carry) {
  Str shared = shared_problem(run, file_takes_carry), title = STR("Translate it to C++ for AMD");
  uint32_t group = 0;
  for (const Site *site = run->first; site < run->end; site++) {
    const Translation *translation = &site->translation;
    Str problem =
        !translation->problem.len && uses_state(translation) ? shared : translation->problem;
    Finding *finding = report_site(cx, site, problem);
    if (problem.len) continue;
    Fix *fix = translation->check.len ? add_review_fix(cx, finding, title, translation->check)
                                      : add_safe_fix(cx, finding, title);
    rewrite_statement(cx, fix, &site->statement, translation);
    if (!run->shares_state || !uses_state(translation)) continue;
    if (!group) {
      group = new_group(cx);
      declare_shared(cx, fix, run);
    }
    fix->group = group;
  }
}

static void check(Context *cx) {
  SiteVec sites = find_sites(cx);
  RunVec runs = {0};
  VEC_EACH (Site, site, &sites) {
    if (runs.len && site->body && site->body == site[-1].body)
      VEC_LAST(&runs)->end++;
    else
      VEC_PUSH(cx->arena, &runs, (Run){site, site + 1});
  }
  bool file_takes_carry = false;
  VEC_EACH (Run, run, &runs) {
    translate_run(cx, run);
    file_takes_carry |= takes_outer_carry(run);
  }
  VEC_EACH (const Run, run, &runs) report_run(cx, run, file_takes_carry);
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
