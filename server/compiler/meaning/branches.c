/* Which branch of an #if is live, where it tests a macro of CUDA's headers that no rule knows. */
#include "base/strbuf.h"
#include "compiler/meaning/comparison.h"
#include "edits/fix_builder.h"
#include "model/directive_queries.h"
#include "rules/conditionals/branch_contents.h"

#define ON_AMD "defined(__HIP_PLATFORM_AMD__)"

/* An #if that the port has read, and that may be read otherwise in CUDA. */
typedef struct {
  const PortedFile *file;
  const Source *source;
  uint32_t first_branch;
  TokenId macro;
} Test;

typedef VEC(Test) TestVec;

static bool starts_with_any(Str name, const char *prefixes) {
  for (Str rest = str_from(prefixes); rest.len;)
    if (str_starts_with(name, str_cut(&rest, ' '))) return true;
  return false;
}

/* CUFFT_H_ can only be defined where some header such as cufft.h is included. */
static bool includes_namesake(const UnitFiles *unit, Str macro) {
  enum { SHARED_LETTERS = 3 };
  if (str_starts_with(macro, STR("NV_"))) macro = str_skip(macro, 3);
  if (macro.len <= SHARED_LETTERS) return false;
  Str stem = str_slice(macro, 0, SHARED_LETTERS + (macro.ptr[0] == 'C'));
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names)
      if (use->row->kind == MAPPING_HEADER && use->row->cuda.len >= stem.len &&
          str_eq_ignoring_case(str_slice(use->row->cuda, 0, stem.len), stem))
        return true;
  return false;
}

/* The compiler's own macros are left out, as Clang cannot speak for nvcc. */
static bool may_be_of_toolkit(const UnitFiles *unit, Str name) {
  if (starts_with_any(name, "__CUDACC __NVCC __NVCOMPILER __CUDA_ARCH __CUDA__ __CUDA_NO_ __NVPTX "
                            "_NVHPC __CUDABE"))
    return false;
  if (starts_with_any(name, "__CU _CU __NV _NV _CG_ _CCCL _LIBCUDACXX __SM_ __DEVICE_"))
    return true;
  Str last = str_skip(name, str_find_last_char(name, '_') + 1);
  return mapping_find(NULL, name, &(Mapping){0}) ||
         (starts_with_any(name, "CU NV NPP THRUST") &&
          (str_in(last, "H VERSION MAJOR MINOR") || str_contains(name, STR("_H_"))) &&
          includes_namesake(unit, name));
}

static bool is_projects(const UnitFiles *unit, Str macro) {
  VEC_EACH (const Str, flag, &unit->flags.macros)
    if (str_starts_with(str_skip(*flag, 2), macro)) return true;
  return macro_definer(unit, macro) != NULL;
}

static const Directive *directive_of(const Source *source, uint32_t branch) {
  return &source->directives.items[source->branches.items[branch].directive];
}

/* A rule has chosen the branch, or has said why it cannot. A rename does neither. */
static bool is_known_to_rules(const PortedFile *file, Range condition) {
  VEC_EACH (Finding *const, finding, &file->analysis->findings)
    if (range_contains(condition, (*finding)->range) &&
        !str_is(str_from((*finding)->rule->code), "cuda-api"))
      return true;
  return false;
}

static TokenId toolkit_macro_of(const Comparer *self, const PortedFile *file,
                                uint32_t first_branch) {
  const Source *source = ported_file_source(file);
  TokenId macro = 0;
  bool is_inert = true;
  for (uint32_t branch = first_branch; branch;
       branch = source->branches.items[branch].next_branch) {
    Span condition = directive_of(source, branch)->operands;
    for (TokenId id = condition.first; id < condition.end && !macro; id++)
      if (token_is_identifier(source, id) &&
          may_be_of_toolkit(self->unit, token_text(source, id)) &&
          !is_projects(self->unit, token_text(source, id)))
        macro = id;
  }
  for (uint32_t branch = first_branch; macro && branch;
       branch = source->branches.items[branch].next_branch) {
    if (branch_mentions_hip(source, branch) ||
        is_known_to_rules(file, directive_of(source, branch)->range))
      return 0;
    is_inert &= branch_is_inert(source, branch);
  }
  return is_inert ? 0 : macro;
}

static TestVec find_tests(const Comparer *self) {
  TestVec tests = {0};
  VEC_EACH (SourceFile *const, each, &self->unit->files) {
    const PortedFile *file = (*each)->ported_file;
    const Source *source = ported_file_source(file);
    for (uint32_t i = 1; i < source->branches.len; i++) {
      const Branch *branch = &source->branches.items[i];
      TokenId macro = branch->first_branch == i ? toolkit_macro_of(self, file, i) : 0;
      if (macro && facts_took_branch(self->hip, file, branch->parent))
        VEC_PUSH(self->arena, &tests, (Test){file, source, i, macro});
    }
  }
  return tests;
}

bool branches_need_cuda(const Comparer *self) { return find_tests(self).len > 0; }

/* 0 if it takes none. */
static uint32_t live_branch(const Facts *facts, const Test *test) {
  uint32_t branch = test->first_branch;
  while (branch && !facts_took_branch(facts, test->file, branch))
    branch = test->source->branches.items[branch].next_branch;
  return branch;
}

static bool includes_library(const UnitFiles *unit, Str library) {
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names)
      if (use->row->kind == MAPPING_HEADER && str_eq(use->row->library, library)) return true;
  return false;
}

/* Sets `*branch` to CUDA's for an #ifdef of a name that the tables know as one of its macros. */
static void listed_branch(const Comparer *self, const Test *test, uint32_t *branch) {
  const Directive *directive = directive_of(test->source, test->first_branch);
  uint32_t next = test->source->branches.items[test->first_branch].next_branch;
  Mapping row;
  if (!is_ifdef(test->source, directive) || test->macro != directive->operands.first ||
      (next && directive_of(test->source, next)->kind != DIRECTIVE_ELSE) ||
      !mapping_find(NULL, token_text(test->source, test->macro), &row) ||
      row.kind != MAPPING_MACRO || !row_renames(&row) || !includes_library(self->unit, row.library))
    return;
  *branch = token_is(test->source, directive->keyword, "ifdef") ? test->first_branch : next;
}

static const char *describe(const Comparer *self, const Test *test, uint32_t branch) {
  if (!branch) return "takes no branch";
  const Directive *directive = directive_of(test->source, branch);
  if (span_has(directive->operands, test->macro)) return "takes this branch";
  if (directive->kind == DIRECTIVE_ELSE) return "takes the #else";
  return str_format(self->arena, "takes `%.*s`",
                    STR_ARG(str_range(test->source->text, directive->range)))
      .ptr;
}

static void extend_condition(Arena *arena, Fix *fix, const Source *source, uint32_t branch,
                             const char *ending) {
  const Directive *directive = directive_of(source, branch);
  Range condition = span_range(source, directive->operands);
  if (is_ifdef(source, directive)) {
    Str keyword = token_text(source, directive->keyword);
    fix_replace(arena, fix, (Range){source->tokens[directive->keyword].start, condition.start},
                str_format(arena, "%s %sdefined(", directive->kind == DIRECTIVE_IF ? "if" : "elif",
                           str_ends_with(keyword, STR("ndef")) ? "!" : ""));
  } else {
    fix_insert(arena, fix, condition.start, STR("("));
  }
  fix_insert(arena, fix, condition.end, str_format(arena, ") %s", ending));
}

static void report_test(const Comparer *self, const Test *test, uint32_t hip, uint32_t cuda) {
  Finding *finding = comparer_finding(
      self, "changed-branch", token_range(test->source, test->macro),
      str_format(self->arena,
                 "CUDA's headers and HIP's differ in %.*s, so CUDA %s, but HIP %s. Add a test for "
                 "HIP to the condition",
                 STR_ARG(token_text(test->source, test->macro)), describe(self, test, cuda),
                 describe(self, test, hip)));
  Fix *fix =
      offer_fix(self->arena, finding, FIX_REVIEW, STR("Make AMD take the branch that CUDA takes"));
  fix->check = STR("check that HIP has what this branch uses");
  for (uint32_t branch = test->first_branch; branch;
       branch = test->source->branches.items[branch].next_branch) {
    if (directive_of(test->source, branch)->kind == DIRECTIVE_ELSE) break;
    if (branch == cuda) {
      extend_condition(self->arena, fix, test->source, branch, "|| " ON_AMD);
      break;
    }
    if (hip && branch >= hip)
      extend_condition(self->arena, fix, test->source, branch, "&& !" ON_AMD);
  }
  comparer_add(self, test->file, finding, (SourceToken){0});
}

void compare_branches(const Comparer *self) {
  TestVec tests = find_tests(self);
  VEC_EACH (const Test, test, &tests) {
    uint32_t hip = live_branch(self->hip, test), cuda = hip;
    if (!self->cuda)
      listed_branch(self, test, &cuda);
    else if (facts_took_branch(self->cuda, test->file,
                               test->source->branches.items[test->first_branch].parent))
      cuda = live_branch(self->cuda, test);
    if (hip != cuda) report_test(self, test, hip, cuda);
  }
}
