#include "rules/rename_fix.h"

static void drop_unneeded(RuleContext *cx, const CudaName *name) {
  const Directive *directive = source_directive_of(cx->source, name->token);
  if (directive && (directive->kind != DIRECTIVE_DEFINE || name->token < directive->body.first))
    return;
  Finding *finding = report_name(cx, name, SEVERITY_INFORMATION,
                                 str_format(cx->arena, "HIP needs no %.*s. %.*s",
                                            STR_ARG(name->row->cuda), STR_ARG(name->row->note)));
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Remove "), name->row->cuda));
  fix_delete(cx->arena, fix, cx->source->text, finding->range);
}

static Str describe(RuleContext *cx, const Mapping *row) {
  StrBuf message = {cx->arena};
  strbuf_add(&message, row->cuda);
  strbuf_add(&message, STR(" is "));
  strbuf_add(&message, row->hip);
  strbuf_add(&message, STR(" in HIP"));
  return strbuf_str(&message);
}

static void check(RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names) {
    if (is_claimed(cx, name->token)) continue;
    if (name->row->fit == FIT_UNNEEDED) {
      drop_unneeded(cx, name);
    } else if (rename_changes(cx, name)) {
      Finding *finding = report_name(cx, name, SEVERITY_INFORMATION, describe(cx, name->row));
      fix_rename(cx, add_safe_fix(cx, finding, rename_title(cx, name->row)), name);
    }
  }
}

const Rule rule_cuda_api = {
    .code = "cuda-api",
    .check = check,
};
