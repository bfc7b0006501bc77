/* The support code keeps the names of nvcuda::wmma, so a port changes only the #include. */
#include "rules/device_library/product_paths.h"

static void report_include(RuleContext *cx, const Directive *directive) {
  claim(cx, directive->operands.first);
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(cx->source, directive->operands.first),
             "HIP has no nvcuda::wmma. The fix adds it, with NVIDIA's layout of fragments. %s",
             describe_product_paths(cx, true).ptr);
  finding->subject = STR("nvcuda::wmma");
  Fix *fix = add_safe_fix(cx, finding, STR("Add nvcuda::wmma for AMD"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("tensor_wmma"), directive->range.start);
  fix_delete_directive(cx->arena, fix, cx->source, directive);
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (!cx->file->resolved[i] &&
        str_in(cx->file->summary->includes.items[i].name, "mma.h crt/mma.h"))
      report_include(cx, include_directive(cx->file, i));
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (str_is(name->row->library, "WMMA")) claim(cx, name->token);
}

const Rule rule_tensor_cores = {
    .code = "tensor-cores",
    .check = check,
};
