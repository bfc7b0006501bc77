#include "edits/insertion_points.h"
#include "rules/context.h"

/* CUDA's headers whose HIP versions include hip_bf16.h. */
static bool needs_clang(const SummaryInclude *include) {
  return str_in(include->name, "cuda_bf16.h cuda_bf16.hpp cuda_fp8.h cuda_fp8.hpp");
}

static bool summary_needs_clang(const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (needs_clang(include)) return true;
  return false;
}

/* The first of the file's includes that leads to such a header; else their count. */
static size_t first_include(const FileModel *file) {
  size_t first = 0;
  while (first < file->summary->includes.len &&
         (file->resolved[first] || !needs_clang(&file->summary->includes.items[first])))
    first++;
  VEC_EACH (const Included, included, &file->included)
    if (included->through < first && summary_needs_clang(included->summary))
      first = included->through;
  return first;
}

static void check(RuleContext *cx) {
  if (cx->file->kind != FILE_HOST_UNIT || str_ends_with(cx->path, STR(".c"))) return;
  size_t include = first_include(cx->file);
  if (include == cx->file->summary->includes.len) return;
  const Directive *directive = include_directive(cx->file, include);
  Requirement piece = {REQUIRES_SUPPORT, STR("host_bfloat16"), directive->range.start};
  if (placement_has(cx->placement, &piece)) return;
  Finding *finding =
      report_text(cx, SEVERITY_ERROR, token_range(cx->source, directive->operands.first),
                  STR("This include leads to HIP's bfloat16 header, which only Clang can compile. "
                      "A host file that GCC compiles needs its own bfloat16 types"));
  Fix *fix = add_safe_fix(cx, finding, STR("Add bfloat16 types for GCC"));
  fix_require(cx->arena, fix, piece.kind, piece.name, piece.needed_at);
}

const Rule rule_host_bfloat16 = {
    .code = "host-bfloat16",
    .check = check,
};
